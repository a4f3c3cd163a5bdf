"""Rolls that the GM calls for."""

import pytest

from tests.support.api import admin_of, make_app
from tests.support.audit import verified
from tests.support.cast import DRAGON, FROLON, exchange, fight, part, trait_roll
from tests.support.party import change, defended, mistake, seat_the_party, settle


def open_calls(seat, query=""):
    return [each["seq"] for each in seat.read_all(f"calls{query}")]


def cancel(gm, seq):
    return gm.post(f"entries/{seq}/cancel", {"reason": "Never mind"})


def call(gm, *requests, player=None):
    return gm.post("calls", {"calls": [{"request": it, "player": player} for it in requests]})


def test_the_party_is_called_on_and_answers_on_both_stores(store):
    party = seat_the_party(admin_of(make_app(store)), players_roll="when_called")
    gm, ana, ben = party.gm, party.ana, party.ben
    climb = trait_roll("karl", modifiers=[-1], label="The cliff")
    hers, his = call(gm, climb, trait_roll("bryn", "Spot Hidden")).expect(201)["items"]
    assert [it["body"]["player"] for it in (hers, his)] == [ana.id, ben.id]
    assert hers["explanation"]["summary"] == "GM calls on Ana to roll three-rule: The cliff."
    assert "gimmick" not in his["body"]["request"]
    assert open_calls(ana, "?limit=1") == [hers["seq"], his["seq"]]

    change(gm, "karl", values={"Prowess": 6}).expect(200)
    roll = ana.answer(hers["seq"], key="her-nonce", trait="prowess").expect(201)
    body = roll["body"]
    assert (roll["kind"], roll["author"], body["request"]["call"]) == ("roll", ana.id, hers["seq"])
    assert (body["draw"]["nonce"], body["result"]["pool"]) == ("her-nonce", 6 - 1)
    assert ana.answer(hers["seq"], key="her-nonce", trait="prowess").expect(200) == roll
    assert ben.read(f"entries/{hers['seq']}")["answered_by"] == roll["seq"]
    cancelled = cancel(gm, his["seq"]).expect(201)
    assert ben.read(f"entries/{his['seq']}")["cancelled_by"] == cancelled["seq"]
    assert open_calls(gm) == []
    verified(ben)


def test_a_call_is_answered_once_by_its_own_key_with_its_own_nonce(gm, ana, ben):
    seq = gm.call(FROLON, ana)
    ben.answer(seq).expect(403, "forbidden")
    gm.answer(seq).expect(403, "forbidden")
    ana.post(f"entries/{seq}/answer").expect(422, "invalid_idempotency_key")
    ana.answer(1).expect(409, "not_a_call")
    ana.answer(10**14).expect(404, "no_such_entry")
    roll = ana.answer(seq).expect(201)
    gm.post(f"entries/{roll['seq']}/void", {"reason": "Cocked"}).expect(201)
    ana.answer(seq, key="again").expect(409, "already_answered")
    cancel(gm, seq).expect(409, "already_answered")

    cancel(gm, other := gm.call(FROLON, ana)).expect(201)
    ana.answer(other).expect(409, "cancelled")
    cancel(gm, other).expect(409, "cancelled")
    cancel(gm, roll["seq"]).expect(409, "not_a_call")
    gm.post(f"entries/{other}/void", {"reason": "Cocked"}).expect(409, "not_a_roll")


def test_the_dragons_attack_is_rolled_with_its_victims_nonce(gm, ana):
    settle(gm, players_roll="when_called")
    seq = gm.call(fight("dragon", "karl", allow_counter=False))
    assert ana.read(f"entries/{seq}")["body"]["player"] == ana.id
    roll = ana.answer(seq, key="hers").expect(201)
    hidden = gm.read(f"entries/{roll['seq'] - 1}")["body"]
    assert (hidden["draw"]["nonce"], hidden["result"]["attacker"]["pool"]) == ("hers", 3 + 8)
    assert roll["body"]["request"]["defender"]["trait"] == "Coordination"
    assert ana.read(f"entries/{seq}")["answered_by"] == roll["seq"]


def test_a_call_says_what_it_asks_for(gm, ana):
    bite = fight("dragon", "karl", counter_to=defended(ana), stakes={"hit": "Karl burns."})
    bite["attacker"]["modifiers"] = [2, {"dice": -1, "reason": "smoke"}]
    assert ana.read(f"entries/{gm.call(bite)}")["explanation"] == {
        "summary": "GM calls on Ana to roll pip-combat: dragon against karl.",
        "steps": [
            "The character dragon acts with Prowess.",
            "The pool is modified by +2 and -1 (smoke).",
            "The character karl defends.",
            f"It is the counterattack to entry {bite['counter_to']}.",
            "At stake on hit: Karl burns.",
        ],
        "marks": {},
    }


def test_she_picks_her_characters_trait_unless_the_call_names_one(gm, ana):
    to_pick, named = gm.call(trait_roll("karl")), gm.call(trait_roll("karl", "Coordination"))
    assert mistake(ana.answer(to_pick))[0] == "/trait"
    assert "did you mean 'Prowess'" in mistake(ana.answer(to_pick, trait="Prowes"))[1]
    for seq in (named, gm.call(FROLON, ana), gm.call(trait_roll("karl", gimmick=1))):
        assert "no trait to choose" in mistake(ana.answer(seq, trait="Prowess"))[1]
        ana.answer(seq).expect(201)

    attack = gm.call(exchange({"character": "karl"}, {"character": "dragon"}))
    assert mistake(ana.answer(attack))[0] == "/trait"
    assert (
        ana.answer(attack, trait="Prowess").expect(201)["body"]["request"]["attacker"]["pips"] == 3
    )
    defence = ana.answer(gm.call(fight("dragon", "karl")), trait="Prowess").expect(201)["body"]
    assert defence["request"]["overrides"] == ["/defender/trait"]


def test_her_faces_are_hers_to_get_wrong_and_need_the_setting(gm, ana):
    seq = gm.call(trait_roll("karl", "Prowess"))
    assert mistake(ana.answer(seq, faces={"pool": [6]}))[0] == "/faces/pool"
    settle(gm, players_enter_faces=False)
    ana.answer(seq, faces={"pool": [6, 6, 6]}).expect(403)
    settle(gm, players_enter_faces=True)
    assert (
        ana.answer(seq, faces={"pool": [6, 6, 6]}).expect(201)["body"]["result"]["successes"] == 3
    )


def test_faces_cannot_measure_what_a_call_hides(gm, ana):
    defence = gm.roll(part("defender", DRAGON, visibility="blind"))
    cited = gm.call(exchange({"character": "karl", "trait": "Prowess"}, defence))
    for seq, faces in [
        (gm.call(trait_roll("dragon", "Prowess"), ana), {"pool": [1] * 5}),
        (gm.call(fight("dragon", "karl")), {"attacker": [1] * 11}),
        (cited, {"attacker": [1] * 7, "damage": []}),
    ]:
        assert "beside hidden dice" in mistake(ana.answer(seq, faces=faces))[1]
    ana.answer(cited, faces={"attacker": [1] * 7}).expect(201)


@pytest.mark.parametrize(
    "request_",
    [
        trait_roll("karl", "Prowess", visibility="private"),
        trait_roll("karl", "Prowess", visibility="blind"),
        trait_roll("dragon", "Prowess"),
    ],
)
def test_a_call_for_a_hidden_roll_is_read_by_its_player(gm, ana, ben, request_):
    seq, other = gm.call(request_, ana), gm.call(request_, ana)
    assert (open_calls(ana), open_calls(gm), open_calls(ben)) == ([seq, other], [seq, other], [])
    ben.answer(seq).expect(403, "sealed")
    roll, cancelled = ana.answer(seq).expect(201), cancel(gm, other).expect(201)
    assert (roll["body"] is None) == (request_.get("visibility") != "private")
    assert ana.read(f"entries/{seq}")["answered_by"] == roll["seq"]
    assert ana.read(f"entries/{cancelled['seq']}")["body"] == cancelled["body"]
    for entry in ben.read(f"entries?after={seq - 1}")["items"]:
        assert (entry["body"], entry["answered_by"], entry["cancelled_by"]) == (None, None, None)
    verified(ana)


def test_a_call_that_can_no_longer_be_answered_stays_open(gm, ana):
    climb, bite = gm.call(trait_roll("karl", "Prowess")), gm.call(fight("dragon", "karl"))
    attack = defended(ana)
    reprisal = gm.call(fight("dragon", "karl", counter_to=attack))
    gm.roll(fight("dragon", "karl", counter_to=attack))
    ana.answer(reprisal).expect(409, "cannot_answer")
    for character in ("karl", "dragon"):
        change(gm, character, values={"Prowess": None}).expect(200)
    assert "Prowess" in ana.answer(climb).expect(409, "cannot_answer")["detail"]
    assert "only the GM" in ana.answer(bite).expect(409, "cannot_answer")["detail"]
    gm.send("DELETE", "characters/karl").expect(200)
    assert "retired" in ana.answer(climb).expect(409, "cannot_answer")["detail"]
    assert open_calls(ana) == [climb, bite, reprisal]


def test_a_trait_that_is_no_longer_hers_to_choose_is_not_her_mistake(gm, ana, ben):
    seq = gm.call(trait_roll("karl"))
    change(gm, "karl", player=ben.id).expect(200)
    ana.answer(seq, trait="Prowess").expect(409, "cannot_answer")
    gm.send("DELETE", "characters/karl").expect(200)
    ana.answer(seq, trait="Prowess").expect(409, "cannot_answer")


@pytest.mark.parametrize(
    ("request_", "pointer", "words"),
    [
        (FROLON, "player", "is required"),
        (fight("ogre", "dragon", "karl"), "player", "is required"),
        (trait_roll("karl", "Luck"), "request/trait", "unknown trait"),
        (trait_roll("karl", modifiers=[100]), "request/gimmick", "limit is 100"),
        (trait_roll("karl", faces={"pool": [1]}), "request/faces", "in the answer"),
        (trait_roll("karl", gimick=1), "request/gimick", "did you mean"),
        (
            exchange({"character": "ogre"}, {"character": "karl"}),
            "request/attacker/trait",
            "is required",
        ),
    ],
)
def test_calls_are_all_or_none(gm, request_, pointer, words):
    at, detail = mistake(call(gm, trait_roll("karl"), request_))
    assert (at, words in detail) == (f"/calls/1/{pointer}", True), detail
    assert open_calls(gm) == []


def test_what_else_a_call_is_refused_for(gm, ana):
    viewer = gm.invite("V", "viewer")
    assert mistake(call(gm, FROLON, player=viewer.id))[0] == "/calls/0/player"
    in_public = trait_roll("dragon", "Prowess", visibility="public")
    assert mistake(call(gm, in_public, player=ana.id))[0] == "/calls/0/request/visibility"
    call(gm, trait_roll("nobody")).expect(404, "no_such_character")
    call(gm, fight("dragon", "karl", counter_to=1)).expect(409, "not_a_roll")


def test_the_limits_on_calls(gm, ana, monkeypatch):
    assert "limit of 25" in mistake(call(gm, *[trait_roll("karl")] * 26))[1]
    rats = [gm.keep(f"rat-{it}", {"name": "Rat", "values": {"Luck": 1}})["id"] for it in range(25)]
    requests = [trait_roll(rat, "Luck") for rat in rats]
    assert "26 keys and characters" in mistake(call(gm, *requests, player=ana.id))[1]
    parts = gm.post("rolls/batch", {"rolls": [part("defender", DRAGON)] * 11}).expect(201)["items"]
    citing = [exchange({"character": rats[0], "trait": "Luck"}, each) for each in parts]
    assert "11 earlier entries" in mistake(call(gm, *citing, player=ana.id))[1]
    call(gm, *citing[:10], *requests[:15], player=ana.id).expect(201)

    monkeypatch.setattr("rollbook.service.calls.MAX_OPEN_CALLS", 26)
    call(gm, *requests[:2], player=ana.id).expect(409, "too_many_calls")
    ana.answer(open_calls(ana)[-1]).expect(201)
    call(gm, *requests[:2], player=ana.id).expect(201)
