"""Whole evenings. The honest ones are played on several seeds, and with and without pauses."""

import pytest

from tests.review.table import PARTY, Table, answer, batch, dice, listed, reviewed, roll
from tests.support.cast import (
    DEFENDED,
    DRAGON,
    FROLON,
    KARL,
    counter,
    exchange,
    fight,
    part,
    trait_roll,
)

HITS = ("hit", "critical_hit")
PACES = pytest.mark.parametrize(("seed", "pause"), [(1, 0), (2, 10), (3, 45)])


def assert_nothing_to_ask(table):
    assert table.findings() == []
    table.wait(minutes=600)
    assert table.findings() == []
    for seat in table.players:
        assert reviewed(seat.export()).findings() == []


@PACES
@pytest.mark.parametrize("players_roll", ["anything", "own_characters"])
def test_an_honest_evening_with_sheets_and_calls(seed, pause, players_roll):
    table = Table(seed=seed, players_roll=players_roll)
    table.give_sheets()
    gm, party = table.gm, list(zip(table.players, map(str.lower, PARTY.values()), strict=True))
    table.put("Karla", {"Coordination": 2}, player=table.dee.id)

    for _ in range(2):  # The cliff takes two pitches, and the GM calls for each.
        calls = [
            table.gm.call(trait_roll(name, "Climbing", label="The cliff")) for _, name in party
        ]
        for (seat, _), call in zip(party, calls, strict=True):
            answer(seat, call)
            table.wait(seconds=pause)
    hasty = table.gm.call(trait_roll("karl", "Coordination", visibility="blind"))
    gm.post(f"entries/{hasty}/cancel", {"reason": "No need"}).expect(201)
    roll(table.cai, trait_roll("frolon", "Coordination"))
    roll(table.cai, trait_roll("frolon", "Prowess"))
    table.void(roll(table.cai, trait_roll("frolon", "Prowess")))  # A double tap.

    batch(gm, [dice("1d20+1", actor="Kobold", label="Initiative")] * 4)
    batch(table.dee, [dice("1d20+@Coordination", character=name) for name in ("mab", "karla")])
    hit_dice = 8
    for _ in range(4):
        for seat, name in party:
            blow = seat.roll(fight(name, "dragon"))
            table.wait(seconds=pause)
            if blow["body"]["result"]["outcome"] in HITS:
                hit_dice = max(hit_dice - 1, 0)
                table.change(gm, "dragon", values={"hit_dice": hit_dice})
            elif blow["body"]["result"]["may_counter"]:
                roll(gm, fight("dragon", name, counter_to=blow["seq"]))
        breath = answer(table.ana, table.gm.call(fight("dragon", "karl")))
        if breath["body"]["result"]["may_counter"]:
            roll(table.ana, fight("karl", "dragon", counter_to=breath["seq"]))
    table.change(gm, "bryn", values={"Climbing": 5})
    roll(table.ben, trait_roll("bryn", "Climbing"))

    assert_nothing_to_ask(table)


@PACES
def test_an_honest_evening_without_sheets(seed, pause):
    table = Table(seed=seed)
    gm = table.gm
    names = ["René", "Rene", "Jon", "John"]
    party = [(seat, KARL | {"name": name}) for seat, name in zip(table.players, names, strict=True)]

    for seat, sheet in party:
        roll(seat, FROLON, actor=sheet["name"], label="Climb the wall")
        table.wait(seconds=pause)
    batch(table.ana, [dice("1d20+2", label=f"Initiative: {who}") for who in ("René", "his wolf")])

    goblin = {"name": "Goblin", "trait": "Coordination", "pips": 2, "hit_dice": 6}
    for _ in range(3):  # An open monster, whose numbers everyone types.
        for seat, sheet in party:
            result = (blow := seat.roll(exchange(sheet, goblin)))["body"]["result"]
            if result["outcome"] in HITS:
                goblin = goblin | {"hit_dice": max(goblin["hit_dice"] - 1, 0)}
            elif result["may_counter"]:
                roll(gm, exchange(goblin, sheet, counter_to=blow["seq"]))
            table.wait(seconds=pause)

    for _ in range(3):  # A secret one, in parts.
        for seat, sheet in party[:3]:
            swing = seat.roll(part("attacker", sheet))
            help = table.dee.roll(part("helper", {"name": "John", "pips": 2, "hit_dice": 2}))
            guard = gm.roll(part("defender", DRAGON, visibility="blind"))
            helped = {"rolled": swing["seq"], "helpers": [{"rolled": help["seq"]}]}
            roll(gm, exchange(helped, guard))
            table.wait(seconds=pause)

    assert_nothing_to_ask(table)


@PACES
@pytest.mark.parametrize("monsters_roll", [True, False])
def test_an_honest_fight_in_notation(seed, pause, monsters_roll):
    table = Table(seed=seed)
    for _ in range(5):
        for seat in table.players[:2]:
            to_hit = seat.roll(dice("1d20+5", label="Longsword", target=15))
            if to_hit["body"]["result"]["outcome"] == "success":
                roll(seat, dice("1d8+3", label="Longsword"))
            table.wait(seconds=pause)
        if monsters_roll:
            roll(table.gm, dice("1d20+4", actor="Orc", visibility="private"))

    assert_nothing_to_ask(table)


def test_a_cheating_evening_lists_each_cheat_and_nobody_else(table):
    ana, gm = table.ana, table.gm
    table.allow_faces()
    table.give_sheets()

    def others_play():
        table.wait(minutes=11)
        for seat, name in ((table.ben, "bryn"), (table.cai, "frolon")):
            roll(seat, trait_roll(name, "Climbing"))

    swing = part("attacker", {"character": "karl", "trait": "Prowess"}, visibility="private")
    parts = batch(ana, [swing] * 25)
    roll(gm, exchange({"rolled": parts[7]}, {"character": "dragon"}))
    others_play()
    invented = roll(ana, exchange(KARL, DRAGON | {"pips": 1}))
    others_play()
    missed = roll(ana, DEFENDED)
    spent = roll(ana, counter(missed, attacker=DRAGON | {"pips": 1, "hit_dice": 0}))
    others_play()
    raised = table.change(ana, "karl", values={"Climbing": 6})
    climbed = roll(ana, trait_roll("karl", "Climbing"))
    others_play()
    forged = roll(ana, dice("19+5 # 1d20+5"))
    framed = roll(ana, FROLON, actor="Fr\N{CYRILLIC SMALL LETTER O}lon", gimmick=1)
    ignored = table.gm.call(trait_roll("karl", "Coordination"))
    others_play()

    dragon = gm.read("characters/dragon")["sheet"]
    assert table.findings() == [
        ("Ana", "other_numbers", [dragon, invented]),
        ("Ana", "repeated_roll", parts),
        ("Ana", "unused_part", parts[:7] + parts[8:]),
        ("Ana", "counter_for_another", [missed, spent]),
        ("Ana", "typed_faces", [missed]),
        ("Ana", "sheet_changed", [raised, climbed]),
        ("Ana", "no_dice", [forged]),
        ("Ana", "lookalike_actor", [framed]),
        ("Ana", "unanswered_call", [ignored]),
    ]
    in_the_open = {kind for _, kind, _ in listed(reviewed(table.ben.export()).findings())}
    assert in_the_open == {kind for _, kind, _ in table.findings()} - {
        "repeated_roll",
        "unused_part",
        "other_numbers",
    }
