"""A service that cheats with sheets and calls. Every hash and signature is good."""

from contextlib import contextmanager

import pytest

from rollbook.ledger import plan
from rollbook.proof.stream import Nonce
from rollbook.rules.registry import read_roll_request
from rollbook.service import rolls as service_rolls
from tests.support.api import admin_of, make_app
from tests.support.cast import DRAGON, FROLON, KARL, exchange, fight, part, trait_roll
from tests.support.party import change, defended, seat_the_party, settle
from tests.support.stores import MemoryStore
from tests.verify.forgery import assert_caught, changed


@pytest.fixture
def party():
    return seat_the_party(admin_of(make_app(MemoryStore())), players_enter_faces=True)


@contextmanager
def patched(**replacements):
    """Each name is a path under `rollbook`, with `__` for its dots. `None` skips a check."""
    with pytest.MonkeyPatch.context() as patch:
        for name, replacement in replacements.items():
            patch.setattr("rollbook." + name.replace("__", "."), replacement or (lambda *_: None))
        yield


def any_player_may():
    return patched(ledger__plan__check_may_ask=None, ledger__plan__check_may_answer=None)


@pytest.mark.parametrize("rule", ["own_characters", "when_called"])
@pytest.mark.parametrize("cheat", ["part", "cited part", "own dragon", "any pips", "counter"])
def test_a_cheat_let_through_shows_even_to_another_player(party, rule, cheat):
    karl = {"character": "karl", "trait": "Prowess"}
    best = party.ana.roll(part("attacker", karl, visibility="private"))
    request = {
        "part": part("attacker", karl),
        "cited part": exchange(best, {"character": "ogre"}),
        "own dragon": exchange(karl, DRAGON),
        "any pips": exchange(karl | {"pips": 6}, {"character": "dragon"}),
        "counter": exchange(DRAGON | {"pips": 1}, KARL, counter_to=defended(party.ana)),
    }[cheat]
    settle(party.gm, players_roll=rule)
    with any_player_may():
        seq = party.ana.roll(request)["seq"]
    assert_caught(party.gm.export(), seq, rule)
    assert_caught(party.ben.export(), seq, rule)


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        (trait_roll("bryn", "Prowess"), "own characters"),
        (exchange(KARL, {"character": "dragon", "modifiers": [-9]}), "as the sheet says"),
    ],
)
def test_what_no_rule_lets_a_player_do(party, request_, words):
    with any_player_may():
        seq = party.ana.roll(request_)["seq"]
    assert_caught(party.gm.export(), seq, words)


def test_a_player_who_was_let_keep_a_sheet(party):
    settle(party.gm, players_roll="own_characters")
    with patched(
        service__characters__check_keeps_sheet=None,
        ledger__kinds__characters__check_keeps_sheet=None,
    ):
        seq = change(party.ana, "karl", values={"Prowess": 6}).expect(200)["sheet"]
    assert_caught(party.ben.export(), seq, "Only a gm keeps")


@pytest.mark.parametrize("named", ["the old sheet", "the sheet in force"])
@pytest.mark.parametrize("character", ["karl", "dragon"])
def test_another_sheet_than_the_one_in_force(party, character, named):
    old = party.gm.read(f"characters/{character}")
    change(party.gm, character, values={"hit_dice": 0}).expect(200)
    stale = {"values": old["values"]} | ({"sheet": old["sheet"]} if "old" in named else {})

    def find(state, character_id, honest=plan.find_character):
        found = honest(state, character_id)
        return found._replace(**stale) if character_id == character else found

    with patched(ledger__plan__find_character=find, ledger__filling__find_character=find):
        seq = party.ana.roll(fight("karl", "dragon"))["seq"]
    assert_caught(party.gm.export(), seq - (character == "dragon"), "sheets in force")
    if character == "karl":
        assert_caught(party.ben.export(), seq, "sheets in force")


def test_a_secret_side_without_its_exchange_or_in_the_open(party):
    seq = party.ana.roll(fight("karl", "dragon"))["seq"]
    party.ana.roll(FROLON)
    lines = party.gm.export()
    assert_caught([*lines[:seq], lines[-1]], seq, "open half")
    for exchange_seq in (seq - 1, seq + 1):
        lie = changed(lines, seq - 1, "body.request.exchange", exchange_seq)
        assert_caught(lie, seq, "open half")
    assert_caught(changed(lines, seq - 1, "body.request.label", "x"), seq, "request.label")
    with patched(ledger__plan___hide=lambda game, request, *_: [plan.Planned(game, request, {})]):
        seq = party.ana.roll(fight("karl", "dragon"))["seq"]
    assert_caught(party.ben.export(), seq, "secret sides")


def test_a_secret_side_under_a_nonce_of_the_services_choosing(party):
    def add_rolls(writer, rolls, honest=service_rolls.add_rolls):
        hers, writer.nonce = writer.nonce, Nonce("service", "lucky")
        honest(writer, rolls[:1])
        writer.nonce = hers
        honest(writer, rolls[1:])

    with patched(service__rolls__add_rolls=add_rolls):
        seq = party.ana.roll(fight("karl", "dragon"), key="hers")["seq"]
    assert_caught(party.ben.export(), seq, "position should be 1")


def answered_anyway(party, seat, call):
    body = party.gm.read(f"entries/{call}")["body"]
    with patched(service__calls__call_to_answer=lambda *_: body):
        return seat.answer(call, key="anyway").expect(201)["seq"]


@pytest.mark.parametrize("request_", [FROLON, fight("dragon", "karl")], ids=["plain", "secret"])
@pytest.mark.parametrize("cheat", ["answered", "cancelled", "Only the key"])
def test_a_call_answered_twice_or_late_or_by_the_wrong_key(party, request_, cheat):
    call = party.gm.call(request_, party.ana)
    if cheat == "answered":
        party.ana.answer(call).expect(201)
    if cheat == "cancelled":
        party.gm.post(f"entries/{call}/cancel", {"reason": "No"}).expect(201)
    seq = answered_anyway(party, party.ben if "key" in cheat else party.ana, call)
    assert_caught(party.ben.export(), seq, cheat)


@pytest.mark.parametrize(
    ("called", "rolled"),
    [
        (FROLON, FROLON | {"gimmick": 9}),
        (FROLON, FROLON | {"stakes": {"failure": "Nothing"}}),
        (FROLON | {"label": "Cliff"}, FROLON),
        (trait_roll("karl", "Coordination"), trait_roll("karl", "Prowess")),
        (trait_roll("karl", "Prowess"), trait_roll("karl", "Prowess", modifiers=[3])),
        (fight("karl", "dragon"), fight("karl", "dragon", "bryn")),
    ],
)
def test_a_call_answered_with_another_request(party, called, rolled):
    call = party.gm.call(called, party.ana)
    with patched(service__calls__called_for=lambda _: read_roll_request(rolled)):
        seq = party.ana.answer(call).expect(201)["seq"]
    assert_caught(party.ben.export(), seq, "its call")


def test_an_answer_whose_dice_were_not_hers_to_choose(party):
    seq = party.ana.answer(party.gm.call(FROLON, party.ana)).expect(201)["seq"]
    assert_caught(changed(party.ben.export(), seq, "body.draw.nonce_by", "service"), seq, "nonce")


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        ("body.sheet", 1, "open half"),
        ("body.can_defend", False, "can_defend"),
        ("body.name", "Kitten", "name"),
        ("body.player", "admin", "player"),
        ("body.values", {"Prowess": 1}, "values"),
    ],
)
def test_a_secret_characters_open_entry_is_held_to_its_sheet(party, path, value, words):
    seq = party.gm.read("characters/dragon")["sheet"] + 1
    assert_caught(changed(party.gm.export(), seq, path, value), seq, words)


def test_a_call_made_open_for_a_hidden_roll_or_to_a_stranger(party):
    seq = party.gm.call(FROLON, party.ana)
    lines = party.gm.export()
    assert_caught(changed(lines, seq, "body.request.visibility", "blind"), seq, "visibility")
    assert_caught(changed(lines, seq, "body.player", "nobody"), seq, "not the id")
    assert_caught(changed(lines, seq, "author", party.ana.id), seq, "Only a gm")


def test_a_roll_cannot_escape_its_checks_by_posing_as_a_secret_side(party):
    seq = party.ana.roll(FROLON)["seq"]
    assert_caught(
        changed(party.gm.export(), seq, "body.request.exchange", seq + 1), seq, "ends there"
    )


def test_a_secret_sheet_that_never_came_into_force(party):
    seq = change(party.gm, "dragon", values={"hit_dice": 1}).expect(200)["sheet"]
    party.gm.roll(FROLON)
    for lines in (party.gm.export(), party.ben.export()):
        assert_caught([*lines[: seq + 1], lines[-1]], seq + 1, "open half")
        assert_caught(lines[: seq + 1], seq, "ends there")
