import pickle

import pytest

from rollbook import client
from tests.client.wire import Notebook, answer_lost, answering
from tests.support.api import Seat
from tests.support.cast import FROLON


@pytest.fixture(params=["without a memory", "with a memory"])
def client_of(request, wire):
    alarms = []
    memory = Notebook() if request.param == "with a memory" else None
    yield lambda seat: wire.client(seat, memory=memory, on_alarm=alarms.append)
    assert alarms == []


@pytest.fixture
def no_one(wire):
    return Seat(wire.app)


def test_lost_answers_cost_no_invite_and_no_seat(wire, client_of, gm, no_one):
    referee = client_of(gm)
    wire.fates = [answer_lost]
    invite = referee.invite("viewer", uses=2, hours=1)
    wire.fates = [answer_lost]
    key = client_of(no_one).join(invite["code"], "Bryn")
    you = client_of(Seat(wire.app, key["token"])).campaign()["you"]
    assert (you["name"], you["role"]) == ("Bryn", "viewer")
    (listed,) = referee.invites()
    assert (listed["uses"], listed["used"]) == (2, 1)
    assert listed["expires_at"].startswith("2026-03-01T20:00")
    assert referee.withdraw_invite(invite["id"])["state"] == "withdrawn"
    assert refusal_of(client_of(no_one).join, invite["code"], "Cai").reason == "invite_withdrawn"


def test_an_invite_back_replaces_a_token_once(wire, client_of, gm, ana, no_one):
    code = client_of(gm).invite_back(ana.id)["code"]
    assert client_of(no_one).join(code)["id"] == ana.id
    assert refusal_of(client_of(ana).campaign).reason == "token_replaced"
    assert refusal_of(client_of(no_one).join, code).reason == "invite_spent"
    assert refusal_of(client_of(no_one).join, code + "x").reason is None


def refusal_of(call, *arguments):
    with pytest.raises(client.Unauthenticated) as raised:
        call(*arguments)
    return raised.value


def test_a_link_is_taken_as_pasted_and_no_token_goes_with_it(wire, admin, gm):
    code = wire.client(gm).invite(name="Bryn")["code"]
    elsewhere = wire.client(admin.open_campaign("gododdin"))
    pasted = [f" {code}\n", f"https://dice.test/#invite={code}", f"<http://a/%23invite%3D{code}>."]
    keys = [elsewhere.join(text, idempotency_key="a-random-one") for text in pasted]
    assert keys == [keys[0]] * 3
    assert keys[0]["token"].startswith(f"rbk.{gm.campaign}.")
    assert "Authorization" not in wire.requests[-1].headers
    for text in ("", code[:-9] + "…", gm.token):
        with pytest.raises(ValueError, match="not a whole invite"):
            elsewhere.join(text)


def test_deleting_outlasts_a_lost_answer_and_may_be_repeated(wire, client_of, admin, gm):
    group = client_of(admin).in_campaign(gm.campaign)
    last = group.roll(FROLON)["seq"]
    with pytest.raises(client.Invalid):
        group.delete_campaign("another")
    with pytest.raises(client.Conflict):
        group.delete_campaign(gm.campaign, last=last - 1)

    def if_deleting(request, deliver):
        if request.method == "DELETE":
            answer_lost(request, deliver)
        wire.fates = [if_deleting]
        return deliver()

    wire.fates = [if_deleting]
    entry = group.delete_campaign(gm.campaign, last=last)
    assert (entry["kind"], entry["seq"], len(wire.pauses)) == ("campaign_deleted", last + 1, 1)
    assert group.delete_campaign(gm.campaign) == entry
    for call in (group.campaign, lambda: group.roll(FROLON), lambda: list(group.entries())):
        with pytest.raises(client.CampaignDeleted) as raised:
            call()
        assert pickle.loads(pickle.dumps(raised.value)).entry == entry


def test_following_ends_with_the_campaign(client_of, admin, gm):
    group = client_of(admin).in_campaign(gm.campaign)
    feed = group.follow(after=1)
    assert next(feed)["seq"] == 2
    group.delete_campaign(gm.campaign)
    with pytest.raises(client.CampaignDeleted):
        next(feed)


def test_a_gateways_410_is_no_deletion(wire, gm):
    wire.fates = [answering(410, '{"message": "Gone"}')]
    with pytest.raises(client.RollbookError) as raised:
        wire.client(gm).delete_campaign(gm.campaign)
    assert type(raised.value) is client.RollbookError
