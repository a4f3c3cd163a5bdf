"""Two players with a character each, and a secret dragon."""

KARL = {
    "name": "Karl",
    "defends_with": "Coordination",
    "values": {"Prowess": 3, "Coordination": 2, "hit_dice": 1, "attacking_dice": 3},
}
FROLON = {
    "name": "Frolon the Bold",
    "defends_with": "Prowess",
    "values": {"Prowess": 2, "Climbing": 4, "Spot Hidden": 5, "hit_dice": 2},
}
DRAGON = {
    "name": "Dragon",
    "secret": True,
    "defends_with": "Coordination",
    "values": {"Prowess": 5, "Coordination": 4, "hit_dice": 8, "armor": 2},
}

CLIMB = {"system": "three-rule", "character": "frolon", "trait": "Climbing"}
STRIKE = {
    "system": "pip-combat",
    "attacker": {"character": "karl", "trait": "Prowess"},
    "defender": {"character": "dragon"},
}


def put(gm, character_id, character):
    return gm.send("PUT", f"characters/{character_id}", character).expect(201)


def gather(gm, ana):
    """Ana plays Karl. Returns Ben, who plays Frolon. The next entry is the 9th."""
    ben = gm.invite("Ben")
    put(gm, "karl", KARL | {"player": ana.id})
    put(gm, "frolon", FROLON | {"player": ben.id})
    put(gm, "dragon", DRAGON)
    return ben


def parried(seat, request=STRIKE):
    """Karl's attack on the dragon, which has earned a counterattack."""
    for _ in range(20):  # A secret side's faces cannot be entered, and it nearly always defends.
        attack = seat.roll(request | {"faces": {"attacker": [4, 4, 5, 5, 6, 6, 4]}})
        if attack["body"]["result"]["may_counter"]:
            return attack
    raise AssertionError("the dragon never defended")
