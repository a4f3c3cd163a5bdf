import pickle
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import product

import pytest

from rollbook.client import Conflict, Invalid, RateLimited, RollbookError, Unavailable
from tests.client.wire import answer_lost, answering, delivered, request_lost
from tests.support.api import Seat
from tests.support.cast import FROLON

CLIMB = {"system": "three-rule", "character": "frolon"}
FAULTS = [request_lost, answer_lost, answering(503), answering(504)]


def kinds(seat, after=2):
    return [entry["kind"] for entry in seat.read_all(f"entries?after={after}")]


def test_a_roll_lands_once_through_any_two_faults(wire, gm):
    client = wire.client(gm)
    rolled = []
    for faults in product(FAULTS, repeat=2):
        wire.fates = list(faults)
        rolled.append(client.roll(FROLON))
    assert rolled == gm.read_all("rolls?order=asc")
    assert {entry["body"]["draw"]["nonce_by"] for entry in rolled} == {"client"}


@pytest.mark.parametrize(
    ("call", "written"),
    [
        (lambda client: client.roll_batch([FROLON] * 2), ["roll"] * 2),
        (lambda client: client.void(4, "Cocked die"), ["roll_voided"]),
        (lambda client: client.unseal(4), ["entry_unsealed"]),
        (lambda client: client.rotate_seeds(), ["seed_revealed"] * 2),
        (lambda client: client.change_settings(name="New"), ["settings_changed"]),
    ],
)
def test_every_write_lands_once_when_its_answer_is_lost(wire, gm, ana, call, written):
    ana.roll(FROLON | {"visibility": "private"})
    wire.fates = [answer_lost]
    call(wire.client(gm))
    assert kinds(gm, after=4) == written


@pytest.mark.parametrize(
    ("call", "written"),
    [
        (lambda gm, ana: gm.put_character("karl", {"name": "Karl"}), ["character_set"]),
        (lambda gm, ana: gm.retire_character("frolon"), ["character_retired"]),
        (lambda gm, ana: gm.call([{"request": CLIMB}] * 2), ["roll_called"] * 2),
        (lambda gm, ana: gm.cancel(5, "Never mind"), ["call_cancelled"]),
        (lambda gm, ana: ana.answer(5, trait="Climbing"), ["roll"]),
    ],
)
def test_so_does_every_write_about_a_character_or_a_call(wire, gm, ana, call, written):
    referee = wire.client(gm)
    referee.put_character("frolon", {"name": "Frolon", "player": ana.id, "values": {"Climbing": 4}})
    referee.call([{"request": CLIMB}])
    wire.fates = [answer_lost]
    call(referee, wire.client(ana))
    assert kinds(gm, after=5) == written


def test_a_late_retry_does_not_undo_a_later_change_to_a_sheet(wire, gm):
    client = wire.client(gm)
    client.put_character("karl", {"name": "Karl", "values": {"hit_dice": 3}})

    def overtaken(request, deliver):
        deliver()
        gm.send("PATCH", "characters/karl", {"values": {"hit_dice": 1}}).expect(200)
        request_lost(request, deliver)

    wire.fates = [overtaken]
    client.change_character("karl", {"values": {"hit_dice": 2}})
    assert client.character("karl")["values"] == {"hit_dice": 1}


def test_when_retries_run_out_the_error_has_the_key_that_settles_it(wire, gm):
    client = wire.client(gm, retries=2)
    wire.fates = [answer_lost, request_lost, request_lost]
    with pytest.raises(Unavailable, match=r"rollbook\.test: Connection refused") as raised:
        client.roll(FROLON)
    assert len(wire.requests) == 3
    error = pickle.loads(pickle.dumps(raised.value))  # As a job queue would pass it on.
    assert client.roll(FROLON, idempotency_key=error.idempotency_key)["seq"] == 3
    assert kinds(gm) == ["roll"]


def test_pauses_double(wire, gm):
    wire.fates = [request_lost] * 4
    wire.client(gm).campaign()
    for pause, longest in zip(wire.pauses, (0.25, 0.5, 1, 2), strict=True):
        assert longest / 2 <= pause <= longest


def test_a_rate_limit_is_waited_out(wire, ana):
    client = wire.client(ana)
    for _ in range(12):
        client.roll_batch([{"system": "notation", "expression": "1"}] * 25)
    with pytest.raises(RateLimited) as raised:
        wire.client(ana, retries=0).roll(FROLON)
    assert (raised.value.retry_after, wire.pauses) == (60, [])
    assert client.roll(FROLON)["seq"] == 304
    assert wire.pauses == [pytest.approx(60.2, abs=0.1)]


def test_retry_after_may_be_a_date_or_nonsense(wire, gm):
    soon = format_datetime(datetime.now(UTC) + timedelta(seconds=50), usegmt=True)
    wire.fates = [answering(503, retry_after=soon), answering(503, retry_after="-inf")]
    wire.client(gm).campaign()
    assert 30 < wire.pauses[0] < 51
    assert wire.pauses[1] <= 0.5


def test_a_wait_of_an_hour_is_left_to_the_caller(wire, gm):
    wire.fates = [answering(503, retry_after="3600")]
    with pytest.raises(Unavailable) as raised:
        wire.client(gm).campaign()
    assert (raised.value.retry_after, wire.pauses) == (3600, [])


def test_a_refusal_is_not_retried(wire, gm):
    with pytest.raises(Invalid):
        wire.client(gm).roll({"system": "three-rule"})
    assert len(wire.requests) == 1


@pytest.mark.parametrize(
    "fate", [answering(200, "<html>"), answering(200, "[]"), answering(302, location="/elsewhere")]
)
def test_some_other_site_is_named_as_such(wire, gm, fate):
    wire.fates = [fate]
    with pytest.raises(RollbookError, match="not as Rollbook does"):
        wire.client(gm).campaign()
    assert len(wire.requests) == 1


def test_a_token_that_was_lost_on_the_way_is_replaced(wire, gm):
    wire.fates = [answer_lost, delivered, answer_lost]
    key = wire.client(gm).issue_key("Bryn", "player")
    assert Seat(wire.app, key["token"], gm.campaign).read()["you"]["name"] == "Bryn"
    assert kinds(gm) == ["key_issued", "token_replaced", "token_replaced"]


def test_tokens_are_not_replaced_for_ever(wire, gm):
    wire.fates = [answer_lost, delivered] * 10
    with pytest.raises(Unavailable, match="token was lost"):
        wire.client(gm).issue_key("Bryn", "player")
    assert len(kinds(gm)) == 3


def test_a_token_that_may_be_in_use_is_left_alone(wire, gm):
    client = wire.client(gm)
    first = client.issue_key("Bryn", "player", idempotency_key="bryn")
    assert client.issue_key("Bryn", "player", idempotency_key="bryn") == first | {"token": None}
    assert kinds(gm) == ["key_issued"]


def test_a_campaign_is_opened_once_and_its_gm_gets_a_token(wire, admin):
    wire.fates = [answer_lost]
    opened = wire.client(admin).open_campaign("Hen Ogledd")
    (listed,) = admin.read_all("/v1/campaigns")
    assert opened["campaign"]["id"] == listed["id"]
    assert Seat(wire.app, opened["key"]["token"], listed["id"]).read()["you"]["role"] == "gm"


def test_a_retry_never_takes_over_another_groups_campaign(wire, admin, gm):
    wire.fates = [answer_lost]
    with pytest.raises(Conflict):
        wire.client(admin).open_campaign("Ours", id=gm.campaign)
    assert kinds(gm) == []
