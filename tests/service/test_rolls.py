import pytest

from tests.support import reference
from tests.support.audit import verified
from tests.support.cast import ATTACK, BRYN, FROLON, KARL, counter
from tests.support.evening import play_evening


def test_a_roll_is_answered_with_its_entry(ana):
    stakes = dict.fromkeys(("critical_failure", "failure", "success", "critical_success"), "Falls")
    answer = ana.post("rolls", FROLON | {"stakes": stakes, "label": "", "tags": []}, key="first")
    entry = answer.expect(201)
    body = entry["body"]

    assert ana.read(answer.headers["Location"]) == entry
    assert (entry["seq"], entry["kind"], entry["author"]) == (4, "roll", ana.id)
    assert (entry["at"], entry["sealed"]) == ("2026-03-01T19:00:00.000Z", False)
    assert list(body) == ["salt", "by", "request", "rules", "draw", "dice", "result"]
    assert body["by"] == {"name": "Ana", "role": "player"}
    assert body["request"] == FROLON | {"stakes": stakes}
    commitment = ana.read()["commitments"]["public"]
    assert body["draw"] == {
        "commitment": commitment,
        "nonce": "first",
        "nonce_by": "client",
        "position": 0,
    }
    assert body["result"]["consequence"] == "Falls"
    assert entry["explanation"]["steps"][-1] == "The stake: Falls"


def test_an_independent_implementation_accepts_every_kind_of_entry(admin):
    first, *entries = play_evening(admin).gm.export()
    assert len({entry["kind"] for entry in entries}) == 14
    rolls_before_rotation = sum(entry["kind"] == "roll" for entry in entries) - 1
    assert reference.check_log(entries, first["jwks"]) == rolls_before_rotation


def test_the_actor_is_the_attacker_or_else_the_key(ana):
    requests = [ATTACK | {"actor": "Karl's ghost"}, ATTACK, FROLON | {"actor": None}]
    actors = [ana.roll(request)["explanation"]["actor"] for request in requests]
    assert actors == ["Karl's ghost", "Karl", "Ana"]


def test_time_never_goes_back(ana, clock):
    first = ana.roll(FROLON)
    clock.sleep(-3600)
    assert ana.roll(FROLON)["at"] == first["at"]


def test_a_retry_gets_the_first_answer_however_it_is_spelled(gm, ana):
    first = ana.roll(FROLON | {"modifiers": [2]}, key="k")
    gm.post("seeds/rotate").expect(201)
    respelled = {
        "modifiers": [{"dice": "+2", "reason": None}],
        "gimmick": 4.0,
        "actor": " Frolon",
        "system": "Three_Rule",
        "visibility": "public",
    }
    replay = ana.post("rolls", respelled, key="k")
    assert replay.expect(200) == first
    assert replay.headers["Idempotent-Replayed"] == "true"
    assert len(ana.read_all("rolls")) == 1


def test_a_key_is_for_one_request_on_one_route_by_one_caller(gm, ana):
    seq = gm.roll(FROLON, key="k")["seq"]
    for path, body in [
        ("rolls", FROLON | {"gimmick": 5}),
        ("rolls/batch", {"rolls": [FROLON]}),
        (f"entries/{seq}/void", {"reason": "No"}),
        ("seeds/rotate", None),
    ]:
        gm.post(path, body, key="k").expect(422, "idempotency_key_reused")
    assert ana.roll(FROLON, key="k")["seq"] == seq + 1


def test_a_refused_request_does_not_use_up_its_key(ana):
    ana.post("rolls", FROLON | {"gimmick": 101}, key="k").expect(422)
    ana.roll(FROLON, key="k")


def test_a_clients_key_cannot_replay_a_roll_whose_nonce_was_the_services(ana):
    first = ana.roll(FROLON)
    assert first["body"]["draw"]["nonce_by"] == "service"
    assert ana.roll(FROLON, key=first["body"]["draw"]["nonce"])["seq"] == first["seq"] + 1
    verified(ana)


def test_a_batch_is_consecutive_entries_with_dice_of_their_own(ana):
    batch = {"rolls": [FROLON | {"gimmick": 30}] * 3}
    items = ana.post("rolls/batch", batch, key="k").expect(201)["items"]
    assert [(each["seq"], each["body"]["draw"]["position"]) for each in items] == [
        (4, 0),
        (5, 1),
        (6, 2),
    ]
    assert len({str(each["body"]["dice"]) for each in items}) == 3
    assert ana.post("rolls/batch", batch, key="k").expect(200)["items"] == items


@pytest.mark.parametrize(
    ("bad", "pointer"),
    [
        (FROLON | {"gimmick": "many"}, "/rolls/1/gimmick"),
        (FROLON | {"faces": {"pool": [1]}}, "/rolls/1/faces/pool"),
        (counter(1), "/rolls/1/counter_to"),
    ],
)
def test_a_batch_is_all_or_none(gm, bad, pointer):
    problem = gm.post("rolls/batch", {"rolls": [FROLON, bad, FROLON]}).expect(422)
    assert [error["pointer"] for error in problem["errors"]] == [pointer]
    assert gm.read()["head"]["seq"] == 2


def test_the_batch_that_needs_the_most_items_fits_one_transaction(ana):
    def fight(n):
        sides = {"attacker": KARL | {"name": f"A{n}"}, "defender": BRYN | {"name": f"D{n}"}}
        return ATTACK | sides | {"visibility": "private"}

    items = ana.post("rolls/batch", {"rolls": list(map(fight, range(25)))}).expect(201)["items"]
    assert ana.read_all("rolls?actor=d7") == [items[7]]


def test_odds_name_their_system_in_its_usual_spelling(ana):
    answer = ana.post("odds", FROLON | {"system": "Three_Rule"}).expect(200)
    assert answer["system"] == "three-rule"


def test_odds_follow_the_house_rules_and_record_nothing(gm, ana):
    def critical_failure():
        answer = ana.post("odds", FROLON | {"gimmick": 0}).expect(200)
        return answer["outcomes"]["critical_failure"]["fraction"]

    assert critical_failure() == "1/6"
    change = {"house_rules": {"three-rule": {"empty_pool": "critical_failure"}}}
    head = gm.send("PATCH", "", change).expect(200)["head"]
    assert critical_failure() == "1/1"
    assert gm.read()["head"] == head
