"""The play that makes the logs which these checks read.

A change that lets the server record anything new adds a scene that records it, and lists the scene
under "today" in `SCENES`. A scene that is listed under a release stays as it is.
"""

from dataclasses import replace

from tests.support.cast import ATTACK, BRYN, DEFENDED, DRAGON, FROLON, KARL, counter, exchange, part

DAMAGE = {"system": "notation", "actor": "Frolon", "expression": "4d6kh3x + 4dF + 3", "target": 9}


def open_rolls(table):
    stakes = dict.fromkeys(("critical_failure", "failure", "success", "critical_success"), "Ŵ 🎲")
    about = {"label": " Dringo'r mur ", "tags": ["wall"], "metadata": {"a": "1"}, "stakes": stakes}
    table.roll(table.ana, FROLON | about | {"modifiers": [2, {"dice": -1, "reason": "darkness"}]})
    table.roll(table.ben, ATTACK | {"attacker": KARL | {"id": "k", "helpers": [BRYN]}})
    table.roll(table.gm, ATTACK | {"allow_counter": False})
    table.roll(replace(table.admin, acting_as=table.ben.id), DAMAGE)
    table.roll(table.admin, {"system": "Three_Rule", "gimmick": "2"})
    table.write(table.ana, "rolls/batch", {"rolls": [FROLON, DAMAGE, ATTACK]})


def hidden_rolls(table):
    private = table.roll(table.ana, FROLON | {"visibility": "private"})
    table.write(table.gm, f"entries/{private['seq']}/void", {"reason": "Out of turn"})
    table.roll(table.ben, DAMAGE | {"visibility": "blind"})
    shown = table.roll(table.gm, DAMAGE | {"visibility": "blind"})
    table.write(table.gm, f"entries/{shown['seq']}/unseal")


def house_rules_and_physical_dice(table):
    house_rules = {"three-rule": {"doubles": "once_per_face"}}
    table.change_settings(name="Yr Hen Ogledd", house_rules=house_rules, players_enter_faces=True)
    # With no idempotency key, so that the service chooses the nonce.
    table.ana.roll(FROLON | {"faces": {"pool": [3, 3, 3, 3]}})


def counterattacks(table):
    attack = table.roll(table.gm, DEFENDED)["seq"]
    hasty = table.roll(table.gm, counter(attack))
    table.write(table.gm, f"entries/{hasty['seq']}/void", {"reason": "Too soon"})
    table.roll(table.gm, counter(attack))


def exchanges_in_parts(table):
    helpers = [{"rolled": table.roll(table.ben, part("helper", BRYN))["seq"]}]
    attack = table.roll(table.ana, part("attacker", KARL | {"helpers": helpers}))
    defence = table.roll(table.gm, part("defender", DRAGON, visibility="blind"))
    table.roll(table.gm, exchange(attack, defence))

    defended = table.roll(table.gm, DEFENDED)["seq"]
    answer = table.roll(table.gm, part("attacker", DRAGON, counter_to=defended))
    table.roll(table.gm, exchange(answer, KARL))


def a_guest_comes_and_goes(table):
    key = table.write(table.gm, "keys", {"name": "Cai", "role": "player"})
    replaced = table.write(table.gm, f"keys/{key['id']}/token")
    table.gm.send("DELETE", f"keys/{key['id']}").expect(200)
    table.former += [replace(table.gm, id=it["id"], token=it["token"]) for it in (key, replaced)]


SCENES = {
    "c4d8788": [
        open_rolls,
        hidden_rolls,
        house_rules_and_physical_dice,
        counterattacks,
        exchanges_in_parts,
        a_guest_comes_and_goes,
    ],
    "today": [],
}
"""By the version that could first play them, oldest first."""


def play(table, version):
    """Plays every scene that this version knows."""
    names = list(SCENES)
    for name in names[: names.index(version.name) + 1]:
        for scene in SCENES[name]:
            scene(table)
