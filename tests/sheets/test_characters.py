"""Keeping characters."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rollbook.ledger.character_requests import NewCharacter
from rollbook.refusals import Invalid
from rollbook.rules.notation.request import NotationRequest
from tests.support.api import admin_of, make_app
from tests.support.audit import verified
from tests.support.cast import DRAGONS_SHEET, KARLS_SHEET, fight, trait_roll
from tests.support.party import change, mistake, seat_the_party, settle


def head(seat):
    return seat.read()["head"]["seq"]


def put(seat, character, sheet, **options):
    return seat.send("PUT", f"characters/{character}", sheet, **options)


def test_a_character_is_made_replaced_changed_and_retired_on_both_stores(store):
    party = seat_the_party(admin_of(make_app(store)))
    gm, ana = party.gm, party.ana
    made = put(gm, "Frolon", {"name": "Frolon", "values": {"Climbing": 4, "Lore": 1}}).expect(201)
    assert made == {
        "id": "frolon",
        "name": "Frolon",
        "player": None,
        "secret": False,
        "can_defend": False,
        "sheet": head(gm),
        "values": {"Climbing": 4, "Lore": 1},
        "defends_with": None,
        "retired_at": None,
    }
    assert ana.read("characters/FROLON") == made
    replaced = put(gm, "frolon", {"name": "Frolon", "values": {"Climbing": 3, "Luck": 2}})
    assert replaced.expect(200)["values"] == {"Climbing": 3, "Luck": 2}
    assert gm.read(f"entries/{head(gm)}")["body"]["previous"] == made["sheet"]

    changes = {"CLIMBING": "5", "luck": None, "Hit Dice": 2, "never there": None}
    changed = change(gm, "frolon", values=changes, defends_with="climbing", player=ana.id)
    assert changed.expect(200)["values"] == {"Climbing": 5, "hit_dice": 2}
    assert (changed.json["defends_with"], changed.json["player"]) == ("Climbing", ana.id)
    cleared = change(gm, "frolon", defends_with=None, player="", name=None).expect(200)
    assert (cleared["defends_with"], cleared["player"], cleared["name"]) == (None, None, "Frolon")

    retired = gm.send("DELETE", "characters/frolon").expect(200)
    assert retired["retired_at"] == gm.read(f"entries/{head(gm)}")["at"]
    assert [it["id"] for it in ana.read_all("characters?limit=2")] == [
        "bryn",
        "dragon",
        "karl",
        "ogre",
    ]
    for answer in (gm.get("characters/frolon"), gm.post("rolls", trait_roll("frolon", "Climbing"))):
        assert "retired" in answer.expect(404, "no_such_character")["detail"]
    put(gm, "frolon", {"name": "Frolon"}).expect(201)
    verified(gm)


def test_what_changes_nothing_records_nothing(gm, ana):
    gm.send("DELETE", "characters/ogre").expect(200)
    before = head(gm)
    put(gm, "karl", KARLS_SHEET | {"player": ana.id}).expect(200)
    put(gm, "dragon", DRAGONS_SHEET | {"secret": True}).expect(200)
    change(gm, "karl", values={"prowess": 3}).expect(200)
    gm.send("PATCH", "characters/karl").expect(200)
    gm.send("DELETE", "characters/ogre").expect(200)
    assert head(gm) == before


def test_a_late_retry_does_not_undo_a_later_change(gm):
    first = put(gm, "imp", {"name": "Imp", "secret": True, "values": {"Guile": 2}}, key="k")
    change(gm, "imp", values={"Guile": 3}).expect(200)
    again = put(gm, "imp", {"name": "Imp", "secret": True, "values": {"Guile": 2}}, key="k")
    assert (again.expect(200), again.headers["Idempotent-Replayed"]) == (first.expect(201), "true")
    assert gm.read("characters/imp")["values"] == {"Guile": 3}
    put(gm, "imp2", {"name": "Imp"}, key="k").expect(422, "idempotency_key_reused")


@pytest.mark.parametrize("character", ["ogre", "dragon"])
def test_a_late_retry_does_not_retire_a_character_that_has_come_back(gm, character):
    first = gm.send("DELETE", f"characters/{character}", key="k").expect(200)
    back = gm.keep(character, KARLS_SHEET)
    assert gm.send("DELETE", f"characters/{character}", key="k").expect(200) == first
    assert (first["values"], gm.read(f"characters/{character}")) == (DRAGONS_SHEET["values"], back)


def test_a_late_retry_of_what_changed_nothing_changes_nothing_either(gm, ana):
    ogre = gm.read("characters/ogre")
    assert put(gm, "ogre", ogre, key="k").expect(200) == ogre
    change(gm, "ogre", secret=True).expect(200)
    assert put(gm, "ogre", ogre, key="k").headers["Idempotent-Replayed"]
    assert ana.read("characters/ogre")["values"] is None


_AWKWARD_NAMES = st.text(
    "aA eE\u0301\xe9\xc9_-\xdf\u017fs\u0130i\u2000\u212a", min_size=1, max_size=3
)


@given(st.dictionaries(_AWKWARD_NAMES, st.just(1), max_size=6))
def test_values_that_are_accepted_are_accepted_again_as_recorded(values):
    roll = {"system": "notation", "character": "karl", "expression": "1d6"}
    for model, document in [(NewCharacter, {"name": "Imp"}), (NotationRequest, roll)]:
        try:
            recorded = model.read(document | {"values": values}).normalised()
        except Invalid:
            continue
        assert len(recorded.get("values", {})) == len(values)
        assert model.read(recorded).normalised() == recorded


def test_a_secret_sheet_is_for_gms_and_auditors(gm, ana):
    dragon = gm.read("characters/dragon")
    assert dragon["values"] == DRAGONS_SHEET["values"]
    assert gm.invite("Aud", "auditor").read("characters/dragon") == dragon
    assert ana.read("characters/dragon") == dragon | {"values": None, "defends_with": None}
    hidden, beside = ana.read(f"entries?after={dragon['sheet'] - 1}")["items"][:2]
    assert (hidden["sealed"], hidden["body"]) == (True, None)
    told = {name: it for name, it in beside["body"].items() if name not in ("salt", "by")}
    assert told == {
        "id": "dragon",
        "name": "Dragon",
        "secret": True,
        "can_defend": True,
        "sheet": hidden["seq"],
    }
    change(gm, "dragon", values={"hit_dice": 7}).expect(200)
    assert ana.read("characters/dragon")["values"] is None
    change(gm, "dragon", secret=False).expect(200)
    assert ana.read("characters/dragon")["values"]["hit_dice"] == 7


@pytest.mark.parametrize(
    ("sheet", "pointer", "words"),
    [
        ({"values": {"Luck": 1, "LUCK": 2}}, "/values", "twice"),
        ({"values": {"Spot Hidden": 1, "spot_hidden": 2}}, "/values", "twice"),
        ({"values": {" " * 300 + "luck": 1, "Luck": 2}}, "/values", "twice"),
        ({"values": {"E\u0301lan": 1, "\xe9lan": 2}}, "/values", "twice"),
        ({"values": {"hit_dice": -1}}, "/values/hit_dice", "0 or more"),
        ({"values": {"Luck": 1.5}}, "/values/Luck", "whole number"),
        ({"values": {"Luck": 10**9 + 1}}, "/values/Luck", "at most 1000000000"),
        ({"values": {"x" * 61: 1}}, "/values/" + "x" * 61, "60 characters"),
        ({"values": {f"v{n}": 1 for n in range(101)}}, "/values", "limit of 100"),
        ({"values": [1]}, "/values", "object"),
        ({"values": {"Luck": 1}, "defends_with": "Lck"}, "/defends_with", "did you mean 'Luck'"),
        ({"values": {"armor": 1}, "defends_with": "armor"}, "/defends_with", "unknown trait"),
        ({"player": "nobody"}, "/player", "not the id"),
        ({"player": "admin"}, "/player", "not the id"),
        ({"secret": True, "values": {"hit_dice": 97}}, "/values", "pool of 101"),
        ({"secret": True, "values": {"blocking_dice": 98}}, "/values", "pool of 101"),
        ({"secret": True, "values": {"armor": -1}}, "/values/armor", "0 or more"),
        (
            {"secret": True, "values": {"Luck": 7}, "defends_with": "Luck"},
            "/defends_with",
            "1 to 6",
        ),
    ],
)
def test_a_bad_sheet_is_refused_with_its_cause(gm, sheet, pointer, words):
    at, detail = mistake(put(gm, "imp", {"name": "Imp"} | sheet))
    assert (at, words in detail) == (pointer, True), detail


def test_the_largest_secret_sheet_can_always_be_rolled(gm, ana):
    values = {"Prowess": 6, "hit_dice": 96, "blocking_dice": 1}
    gm.keep("titan", {"name": "Titan", "secret": True, "values": values, "defends_with": "Prowess"})
    attack = ana.roll(fight("karl", "titan"))["seq"]
    assert gm.read(f"entries/{attack - 1}")["body"]["result"]["defender"]["pool"] == 100


def test_a_bad_id_is_named(gm):
    assert "character id" in mistake(put(gm, "two%20words", {"name": "Imp"}))[1]


def test_who_can_be_a_player(gm, ana, ben):
    assert "viewer" in mistake(change(gm, "karl", player=gm.invite("V", "viewer").id))[1]
    assert "not both" in mistake(change(gm, "karl", secret=True))[1]
    gm.send("DELETE", f"keys/{ana.id}").expect(200)
    assert "revoked" in mistake(change(gm, "ogre", player=ana.id))[1]
    change(gm, "karl", values={"hit_dice": 0}).expect(200)  # She is still its player.
    for number in range(49):
        gm.keep(f"rat-{number}", {"name": "Rat", "player": ben.id})
    assert "limit" in mistake(change(gm, "ogre", player=ben.id))[1]
    gm.send("DELETE", "characters/rat-0").expect(200)
    change(gm, "ogre", player=ben.id).expect(200)
    assert [len(page["items"]) for page in gm.pages("characters?limit=500")] == [49, 3]


def test_a_player_keeps_her_own_sheet_and_no_more(gm, ana, ben):
    assert (
        change(ana, "karl", values={"Prowess": 4}, name="Karl II").expect(200)["name"] == "Karl II"
    )
    assert put(ana, "karl", KARLS_SHEET).expect(200)["player"] == ana.id
    for refused in (
        change(ana, "karl", player=ben.id),
        change(ana, "karl", player=None),
        change(ana, "karl", secret=True),
        change(ana, "bryn", name="Fool"),
        change(ana, "dragon", defends_with="Nothing"),
        put(ana, "imp", {"name": "Imp"}),
        put(ana, "ogre", {"name": "Ogre", "player": ana.id}),
        ana.send("DELETE", "characters/bryn"),
    ):
        refused.expect(403, "forbidden")
    ana.send("DELETE", "characters/karl").expect(200)
    put(ana, "karl", KARLS_SHEET).expect(403)


@pytest.mark.parametrize("rule", ["own_characters", "when_called"])
def test_the_gm_alone_keeps_the_sheets_under_a_stricter_rule(gm, ana, rule):
    settle(gm, players_roll=rule)
    assert rule in change(ana, "karl", values={"Prowess": 6}).expect(403)["detail"]
    put(ana, "karl", KARLS_SHEET).expect(403)
    ana.send("DELETE", "characters/karl").expect(403)
