"""The characters of the rules' own examples, and their rolls."""

KARL = {
    "name": "Karl",
    "trait": "Prowess",
    "pips": 3,
    "hit_dice": 1,
    "combat_dice": 3,
    "modifiers": [1],
}
DRAGON = {"name": "Dragon", "trait": "Coordination", "pips": 4, "hit_dice": 8, "armor": 2}
BRYN = {"name": "Bryn", "pips": 2, "hit_dice": 2}

FROLON = {"system": "three-rule", "actor": "Frolon", "gimmick": 4}
ATTACK = {"system": "pip-combat", "attacker": KARL, "defender": DRAGON}
DEFENDED = ATTACK | {
    "faces": {"attacker": [1, 2, 3, 4, 4, 4, 6, 1], "defender": [4, 4, 2, 6, 2, 5, 2, 3, 4]}
}


def counter(seq, **more):
    return {"system": "pip-combat", "attacker": DRAGON, "defender": KARL, "counter_to": seq} | more


def part(role, sheet, **more):
    return {"system": "pip-combat", "part": role, role: sheet} | more


def exchange(attacker, defender, **more):
    """Of sides that are sheets, or the entries of parts."""

    def side(given):
        return {"rolled": given["seq"]} if given and "seq" in given else given

    return {"system": "pip-combat", "attacker": side(attacker), "defender": side(defender)} | more


KARLS_SHEET = {
    "name": "Karl",
    "defends_with": "Coordination",
    "values": {"Prowess": 3, "Coordination": 2, "hit_dice": 1, "attacking_dice": 3},
}
BRYNS_SHEET = {
    "name": "Bryn",
    "defends_with": "Prowess",
    "values": {"Prowess": 2, "Spot Hidden": 4, "hit_dice": 2, "blocking_dice": 2, "armor": 1},
}
DRAGONS_SHEET = {
    "name": "Dragon",
    "defends_with": "Coordination",
    "values": {"Prowess": 5, "Coordination": 4, "hit_dice": 8, "armor": 2},
}


def fight(attacker, defender, *helpers, **more):
    """Of characters, by id. The attacker and the helpers roll Prowess."""
    side = {"character": attacker, "trait": "Prowess"}
    if helpers:
        side["helpers"] = [{"character": each, "trait": "Prowess"} for each in helpers]
    return {"system": "pip-combat", "attacker": side, "defender": {"character": defender}} | more


def trait_roll(character, trait=None, **more):
    return {"system": "three-rule", "character": character, "trait": trait} | more
