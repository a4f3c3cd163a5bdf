"""A short campaign that uses every kind of entry and every system, and a long one for scale."""

import random
from dataclasses import replace
from types import SimpleNamespace

from tests.support.cast import (
    ATTACK,
    BRYN,
    BRYNS_SHEET,
    DEFENDED,
    DRAGON,
    DRAGONS_SHEET,
    FROLON,
    KARL,
    KARLS_SHEET,
    counter,
    exchange,
    fight,
    part,
    trait_roll,
)

DAMAGE = {"system": "notation", "actor": "Frolon", "expression": "2d6x + 4dF + 3", "target": 9}
SIDES = (4, 6, 8, 10, 12, 20)


def play_evening(admin):
    """Returns the seats, and the `seq` of the entries that tests look at."""
    clock = admin.app.service.clock
    gm = admin.open_campaign(house_rules={"pip-combat": {"bonus_damage": "per_triple"}})
    ana, ben, cai = gm.invite("Ana"), gm.invite("Ben"), gm.invite("Cai")
    auditor, viewer = gm.invite("Auditor", "auditor"), gm.invite("Viewer", "viewer")
    rolls = {}

    def roll(name, seat, request):
        clock.sleep(60.5)
        rolls[name] = seat.roll(request, key=name)
        return rolls[name]

    stakes = dict.fromkeys(("critical_failure", "failure", "success", "critical_success"), "Ŵ 🎲")
    roll("first", ana, FROLON | {"label": "Dringo'r mur", "tags": ["wall"], "stakes": stakes})
    roll("attack", ben, ATTACK | {"attacker": KARL | {"helpers": [BRYN]}, "metadata": {"a": "1"}})
    roll("notation", replace(admin, acting_as=cai.id), DAMAGE)
    roll("private", ana, FROLON | {"visibility": "private"})
    roll("blind", ben, DAMAGE | {"visibility": "blind"})
    ana.post("rolls/batch", {"rolls": [FROLON, DAMAGE, FROLON]}, key="batch").expect(201)
    gm.send("PATCH", "", {"house_rules": {"three-rule": {"doubles": "once_per_face"}}}).expect(200)

    defended = roll("defended", gm, DEFENDED)["seq"]
    gm.post(f"entries/{roll('voided', gm, counter(defended))['seq']}/void", {"reason": "Too soon"})
    roll("counter", gm, counter(defended))
    helpers = [{"rolled": roll("help", ben, part("helper", BRYN))["seq"]}]
    attack = roll("attack_part", ana, part("attacker", KARL | {"helpers": helpers}))
    defence = roll("defence_part", gm, part("defender", DRAGON, visibility="blind"))
    roll("exchange", gm, exchange(attack, defence))

    gm.keep("karl", KARLS_SHEET, player=ana.id)
    gm.keep("bryn", BRYNS_SHEET, player=ben.id)
    gm.keep("dragon", DRAGONS_SHEET, secret=True)
    roll("against_secret", ana, fight("karl", "dragon", "bryn"))
    roll(
        "from_sheet",
        ben,
        DAMAGE | {"actor": None, "character": "bryn", "expression": "1d20+@armor"},
    )
    rolls["answer"] = ana.answer(gm.call(trait_roll("karl")), trait="Prowess").expect(201)
    gm.post(f"entries/{gm.call(fight('dragon', 'bryn'))}/cancel", {"reason": "It flies off"})
    gm.send("DELETE", "characters/dragon").expect(200)

    gm.post(f"entries/{rolls['blind']['seq']}/unseal").expect(201)
    gm.post(f"keys/{viewer.id}/token").expect(201)
    gm.send("DELETE", f"keys/{cai.id}").expect(200)
    gm.post("seeds/rotate").expect(201)
    roll("last", ana, FROLON)
    seqs = SimpleNamespace(**{name: entry["seq"] for name, entry in rolls.items()})
    return SimpleNamespace(gm=gm, ana=ana, ben=ben, cai=cai, auditor=auditor, seqs=seqs)


def play_on(gm, until_seq, seed=0):
    """Add rolls of all three systems, by 20 actors, a second apart, until the log is that long."""
    chance = random.Random(seed)
    last = gm.read()["head"]["seq"]
    while last < until_seq:
        gm.app.service.clock.sleep(1)
        request = chance.choice((FROLON, ATTACK, DAMAGE)) | {
            "actor": f"Actor {chance.randrange(20)}"
        }
        request["label"] = f"Roll number {last}"
        if "expression" in request:
            request["expression"] = f"{chance.randint(1, 6)}d{chance.choice(SIDES)}+{last % 10}"
        if chance.random() < 0.1:
            request["visibility"] = "blind"
        last = gm.roll(request, key=f"roll-{last}")["seq"]
