"""What `players_roll` lets a player do."""

import pytest

from tests.support.cast import ATTACK, BRYN, DRAGON, FROLON, KARL, exchange, fight, part, trait_roll
from tests.support.party import change, defended, settle

KARL_ATTACKS = {"character": "karl", "trait": "Prowess"}
D20 = {"system": "notation", "expression": "1d20"}


def attack(defender=None, **more):
    return exchange(KARL_ATTACKS | more, defender or {"character": "ogre"})


NEVER = {
    "another's trait": trait_roll("bryn", "Prowess"),
    "another's notation": D20 | {"character": "bryn"},
    "a monster's attack": fight("ogre", "karl"),
    "a secret monster's attack": fight("dragon", "karl"),
    "another's part": part("defender", {"character": "ogre"}),
    "the defender's pips": attack({"character": "ogre", "pips": 1}),
    "the defender's trait": attack({"character": "dragon", "trait": "Prowess"}),
    "the defender's modifiers": attack({"character": "dragon", "modifiers": [-9]}),
    "the defender's name": attack({"character": "ogre", "name": "Dragon"}),
    "the defender's helpers": attack({"character": "ogre", "helpers": [BRYN]}),
    "a helper's dice": attack(helpers=[{"character": "bryn", "trait": "Prowess", "hit_dice": 9}]),
}
UNLESS_HELD_TO_SHEETS = {
    "a typed Gimmick": FROLON | {"actor": None},
    "a typed attack": ATTACK,
    "a dragon of her own invention": attack(DRAGON),
    "a typed attacker": exchange(KARL, {"character": "dragon"}),
    "a typed helper": attack(helpers=[BRYN]),
    "any pips": attack(pips=6),
    "another name": attack(name="Bryn"),
    "any Gimmick": trait_roll("karl", "Prowess", gimmick=20),
    "any values": D20 | {"character": "karl", "expression": "1d20+@X", "values": {"X": 9}},
    "a part": part("attacker", KARL_ATTACKS, visibility="private"),
    "helping herself": fight("karl", "ogre", "karl"),
    "one helper twice": fight("karl", "ogre", "bryn", "bryn"),
    "the defender as a helper": fight("karl", "ogre", "ogre"),
    "another's name": D20 | {"actor": "Bryn"},
    "a name like hers": trait_roll("karl", "Prowess", actor="K\N{CYRILLIC SMALL LETTER A}rl"),
}
UNLESS_ONLY_CALLED = {
    "her trait": trait_roll("karl", "Prowess", modifiers=[2], visibility="private"),
    "her attack": attack(modifiers=[1], helpers=[{"character": "bryn", "trait": "Prowess"}]),
    "an attack on a friend": fight("karl", "bryn"),
    "notation": D20,
    "notation as herself": D20 | {"actor": "ANA"},
    "notation as her character": D20 | {"actor": "karl"},
    "notation from her sheet": D20 | {"character": "karl", "actor": "Ana"},
}
EVERYTHING = NEVER | UNLESS_HELD_TO_SHEETS | UNLESS_ONLY_CALLED


@pytest.mark.parametrize(
    ("rule", "allowed"),
    [
        ("anything", UNLESS_HELD_TO_SHEETS | UNLESS_ONLY_CALLED),
        ("own_characters", UNLESS_ONLY_CALLED),
        ("when_called", {}),
    ],
)
def test_each_rule_binds_players_alone_and_in_batches_too(gm, ana, rule, allowed):
    settle(gm, players_roll=rule)
    for name, request in EVERYTHING.items():
        assert ana.post("rolls", request).status == (201 if name in allowed else 403), name
        if name not in allowed:
            assert ana.post("rolls/batch", {"rolls": [request]}).status == 403, name
        gm.roll(request)


@pytest.mark.parametrize("rule", ["own_characters", "when_called"])
def test_she_cannot_cite_the_best_of_the_parts_that_she_rolled_before(gm, ana, rule):
    best = ana.roll(part("attacker", KARL_ATTACKS, visibility="private"))
    settle(gm, players_roll=rule)
    ana.post("rolls", exchange(best, {"character": "dragon"})).expect(403)


@pytest.mark.parametrize("rule", ["anything", "own_characters", "when_called"])
def test_she_cannot_spend_the_gms_counterattack(gm, ana, rule):
    seq = defended(ana)
    change(gm, "karl", name="Dragon").expect(200)
    settle(gm, players_roll=rule)
    feeble = DRAGON | {"pips": 1, "hit_dice": 0}
    for request in (
        exchange(feeble, KARL),
        part("attacker", feeble),
        fight("dragon", "karl"),
        fight("karl", "bryn"),
    ):
        ana.post("rolls", request | {"counter_to": seq}).expect(403)
    gm.roll(fight("dragon", "karl", counter_to=seq))


def test_she_counterattacks_as_her_own_character(gm, ana, ben):
    settle(gm, players_roll="own_characters")
    seq = gm.roll(fight("ogre", "karl", faces={"attacker": [6] * 11, "defender": [6] * 3 + [1]}))[
        "seq"
    ]
    ben.post("rolls", fight("bryn", "ogre", counter_to=seq)).expect(403)
    reply = ana.roll(fight("karl", "ogre", counter_to=seq))
    assert reply["body"]["result"]["attacker"]["pool"] == 3 + 1 + 3 + 1


def test_her_names_follow_her_characters(gm, ana, ben):
    def may_be(seat):
        names = ("Karl", "Carl", "Bryn")
        return [it for it in names if seat.post("rolls", D20 | {"actor": it}).status == 201]

    settle(gm, players_roll="own_characters")
    change(gm, "karl", name="Carl").expect(200)
    assert (may_be(ana), may_be(ben)) == (["Carl"], ["Bryn"])
    change(gm, "karl", player=ben.id).expect(200)
    assert (may_be(ana), may_be(ben)) == ([], ["Carl", "Bryn"])
    gm.send("DELETE", "characters/bryn").expect(200)
    assert may_be(ben) == ["Carl"]


def test_the_setting_is_recorded_only_while_it_is_not_the_default(gm):
    def recorded():
        return gm.read_all("entries")[-1]["body"].get("players_roll")

    assert gm.read()["players_roll"] == "anything"
    assert settle(gm, players_roll="Own Characters")["players_roll"] == "own_characters"
    assert settle(gm, name="Rheged")["players_roll"] == recorded() == "own_characters"
    assert "Players roll: own_characters." in gm.read_all("entries")[-1]["explanation"]["steps"]
    assert (settle(gm, players_roll="anything")["players_roll"], recorded()) == ("anything", None)
