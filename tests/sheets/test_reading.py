"""Finding and counting rolls by character, and what an entry warns of."""

import pytest

from rollbook.service import layout
from rollbook.service.transaction import Transaction
from tests.support.cast import ATTACK, BRYN, DRAGON, FROLON, KARL, exchange, fight, part, trait_roll
from tests.support.party import change

HELPED = ATTACK | {"attacker": KARL | {"helpers": [BRYN]}}


def found(seat, query):
    return [each["seq"] for each in seat.read_all(f"rolls?order=asc&{query}")]


def move_on(gm):
    """A search reads the latest 25 entries whatever its index says."""
    gm.post("rolls/batch", {"rolls": [FROLON] * 25}).expect(201)


def warnings(seat, entry):
    return seat.read(f"entries/{entry['seq']}")["explanation"].get("warnings", [])


def test_a_character_is_found_in_every_role_and_under_any_name(gm, ana, ben):
    helped = ana.roll(fight("karl", "dragon", "bryn"))["seq"]
    change(gm, "bryn", name="Bryn the Bold").expect(200)
    acted = ben.roll(trait_roll("bryn", "Prowess", visibility="private"))["seq"]
    defended = gm.roll(fight("ogre", "bryn"))["seq"]
    typed = gm.roll(HELPED)["seq"]
    move_on(gm)
    assert found(ben, "character=Bryn") == found(gm, "character=bryn") == [helped, acted, defended]
    assert found(ana, "character=bryn") == [helped, defended]
    assert found(ana, "actor=bryn") == [helped, typed]
    assert found(ana, "character=bryn&actor=ogre") == [defended]
    assert found(ana, "character=dragon") == [helped]
    assert found(gm, "character=dragon") == [helped - 1, helped]


@pytest.mark.parametrize("visibility", ["public", "private"])
def test_a_crowd_is_found_though_its_batch_has_no_room_to_index_it(gm, ana, ben, visibility):
    batch = {"rolls": [fight("karl", "ogre", "bryn", visibility=visibility)] * 25}
    seqs = [each["seq"] for each in ana.post("rolls/batch", batch).expect(201)["items"]]
    move_on(gm)
    for query in ("character=bryn", "actor=ogre"):
        assert found(ana, query) == found(gm, query) == seqs
        assert found(ben, query) == (seqs if visibility == "public" else [])
    assert found(gm, "character=dragon") == []


def test_the_most_that_one_roll_can_cite_fits_in_a_commit(gm, ana):
    def side(role):
        helpers = [part("helper", BRYN | {"name": f"{role} {it}"}) for it in range(10)]
        rolls = {"rolls": [part(role, KARL), *helpers]}
        leader, *others = gm.post("rolls/batch", rolls).expect(201)["items"]
        return {"rolled": leader["seq"], "helpers": [{"rolled": it["seq"]} for it in others]}

    seq = gm.roll(exchange(side("attacker"), side("defender"), actor="Ana"))["seq"]
    move_on(gm)
    assert found(ana, "actor=defender+9")[-1] == seq


def test_a_helper_is_found_in_entries_from_before_helpers_were_indexed(gm, monkeypatch):
    with monkeypatch.context() as released:
        released.setattr("rollbook.service.index._point_at", lambda *_, **__: None)
        old = gm.roll(HELPED)["seq"]
        move_on(gm)
    transaction, head = Transaction(gm.app.app.service.store), layout.head(gm.campaign)
    transaction.write(
        head, {k: it for k, it in transaction.read(head).items() if k != "indexed_from"}
    )
    transaction.commit()
    assert found(gm, "actor=bryn") == [old]
    new = gm.roll(HELPED)["seq"]
    move_on(gm)
    assert found(gm, "actor=bryn") == [old, new]
    assert [each["seq"] for each in gm.read_all("rolls?actor=bryn&limit=1")] == [new, old]


def test_stats_count_a_characters_own_dice_and_one_evenings(gm, ana, ben):
    def counted(query):
        stats = ana.read(f"stats?{query}")
        return stats["rolls"], sum(die["rolled"] for die in stats["dice"])

    ana.roll(fight("karl", "dragon", "bryn"))
    ben.roll(trait_roll("bryn", "Spot Hidden", tags=["Evening-2"]))
    gm.roll(fight("ogre", "bryn"))
    assert counted("character=bryn") == counted("actor=bryn") == (1, 2 + 4 + 6)
    assert counted("character=dragon") == (0, 0)
    assert counted("tag=evening-2") == (1, 4)


def test_an_exchange_warns_of_its_parts_as_far_as_its_reader_may_know(gm, ana):
    typed = ana.roll(part("attacker", KARL, faces={"attacker": [1, 2] * 4}))
    blind = gm.roll(part("defender", DRAGON, visibility="blind", faces={"defender": [5] * 9}))
    both = gm.roll(exchange(typed, blind))
    hers, his = (f"Its part in entry {it['seq']} used typed faces." for it in (typed, blind))
    assert (warnings(ana, both), both["explanation"]["warnings"]) == ([hers], [hers, his])

    voids = [
        gm.post(f"entries/{it['seq']}/void", {"reason": "Cocked"}).expect(201)
        for it in (typed, blind)
    ]
    used = f"Entry {typed['seq']} was used in entry {both['seq']}, which this does not void."
    assert voids[0]["explanation"]["warnings"] == [used]
    voided = f"Its part in entry {typed['seq']} was voided, by entry {voids[0]['seq']}."
    assert warnings(ana, both) == [voided, hers]
    assert len(warnings(gm, both)) == 4
    assert warnings(gm, gm.roll(fight("karl", "dragon"))) == []


@pytest.mark.parametrize("expression", ["19+5 # 1d20+5", "0d20+24", "24[1d20+5]"])
def test_a_roll_with_no_dice_says_so(ana, expression):
    told = ana.roll({"system": "notation", "expression": expression})["explanation"]
    assert told["summary"].startswith("Ana rolls no dice")
    assert told["warnings"] == ["No dice were rolled."]
