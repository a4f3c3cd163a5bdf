"""Sheets that were changed, or got round."""

import pytest

from tests.review.table import answer, dice, reviewed, roll
from tests.support.cast import (
    ATTACK,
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

CLIMB = trait_roll("karl", "Climbing")
FEEBLE = DRAGON | {"pips": 1, "hit_dice": 0}


@pytest.mark.parametrize(
    ("values", "request_", "told"),
    [
        ({"Climbing": 6}, CLIMB, '"Climbing" from 4 to 6'),
        ({"Flying": 6}, trait_roll("karl", "flying"), '"Flying" from nothing to 6'),
        ({"Climbing": 0}, dice("1d20-@climbing", character="karl"), '"Climbing" from 4 to 0'),
        ({"hit_dice": 9}, fight("karl", "dragon"), '"hit_dice" from 2 to 9'),
        ({"attacking_dice": 4}, fight("karl", "dragon"), '"attacking_dice" from 3 to 4'),
    ],
)
def test_a_change_to_what_a_roll_then_reads(table, values, request_, told):
    table.give_sheets()
    changed = table.change(table.ana, "karl", values=values)
    table.change(table.ana, "karl", values={"Gold": 12})  # It does not hide the first.
    table.wait(minutes=10)
    rolled = roll(table.ana, request_)
    assert table.findings() == [("Ana", "sheet_changed", [changed, rolled])]
    assert table.texts("sheet_changed") == [
        f'Changed the sheet of "Karl" shortly before it was rolled: {told}.'
    ]


def test_a_change_before_anothers_roll_or_an_answer_is_hers_too(table):
    table.give_sheets()
    call = table.gm.call(fight("dragon", "karl"))
    changed = table.change(table.ana, "karl", defends_with="Climbing")
    rolls = [answer(table.ana, call)["seq"], roll(table.gm, fight("dragon", "karl"))]
    assert table.findings() == [("Ana", "sheet_changed", [changed, *rolls])]


def test_ordinary_bookkeeping_is_not_listed(table):
    table.give_sheets()
    table.change(table.ana, "karl", values={"Prowess": 4})
    table.wait(minutes=10, seconds=1)
    for values in (
        {"hit_dice": 1},
        {"attacking_dice": 1, "blocking_dice": 2},
        {"Climbing": 5},  # No attack reads it.
        {"Coordination": 6},
        {"Coordination": 2},  # A slip, put right.
    ):
        table.change(table.ana, "karl", values=values)
    table.change(table.gm, "karl", values={"armor": 1})
    roll(table.ana, fight("karl", "dragon"))
    roll(table.gm, fight("dragon", "karl"))
    assert table.findings() == []


@pytest.mark.parametrize(
    ("request_", "text"),
    [
        (exchange(KARL | {"pips": 6}, DRAGON), '"Karl" with pips 6, where the sheet allows 3'),
        (
            exchange(KARL | {"hit_dice": 3}, DRAGON),
            '"Karl" with hit dice 3, where the sheet allows 2',
        ),
        (exchange(KARL, FEEBLE), '"Dragon" with pips 1, where the sheet allows 4'),
        (exchange(KARL, FEEBLE | {"name": "dragon!", "trait": "Nap"}), '"dragon!" with pips 1, '),
        (exchange(KARL, DRAGON | {"armor": 9}), '"Dragon" with armor 9, where the sheet allows 2'),
        (part("defender", KARL | {"trait": None}), '"Karl" with pips 3, where the sheet allows 2'),
        (
            FROLON | {"actor": "Karl", "gimmick": 5},
            '"Karl" with Gimmick 5, where the sheet allows 4',
        ),
        (CLIMB | {"gimmick": 9}, '"Karl" with Gimmick 9, where the sheet allows 4'),
        (
            exchange({"character": "karl", "trait": "Prowess", "pips": 6}, {"character": "dragon"}),
            '"Karl" with pips 6, where the sheet allows 3',
        ),
    ],
)
def test_typed_numbers_that_are_better_than_the_sheet(table, request_, text):
    table.give_sheets()
    rolled = roll(table.ana, request_)
    ((name, (_, seq)),) = table.findings("other_numbers")
    assert (name, seq) == ("Ana", rolled)
    assert text in table.texts("other_numbers")[0]


def test_typed_numbers_that_are_no_better_are_not_listed(table):
    table.give_sheets()
    roll(table.ana, exchange(KARL | {"pips": 2}, DRAGON | {"hit_dice": 9}))
    roll(table.gm, exchange(KARL | {"pips": 6}, FEEBLE))
    answer(table.ana, table.gm.call(exchange(KARL | {"pips": 6}, FEEBLE), table.ana))
    assert table.findings() == []


@pytest.mark.parametrize("change", [{"pips": 3}, {"hit_dice": 7}])
def test_with_no_sheet_a_monster_is_held_to_the_gms_roll(table, change):
    stated = roll(table.gm, DEFENDED)
    rolled = roll(table.ana, exchange(KARL, DRAGON | change))
    assert table.findings() == [("Ana", "other_numbers", [stated, rolled])]


def test_a_monster_may_lose_hit_dice_to_a_hit_and_be_another_next_week(table):
    faces = {"attacker": [1, 2, 3, 6, 6, 6, 6, 1], "defender": DEFENDED["faces"]["defender"]}
    roll(table.gm, ATTACK, faces=faces)  # The rules' own example of a critical hit.
    roll(table.ana, exchange(KARL, DRAGON | {"hit_dice": 7}))
    table.wait(minutes=361)
    roll(table.ana, exchange(KARL, FEEBLE))
    assert table.findings() == []


def test_a_players_export_allows_for_a_hit_that_it_cannot_see(table):
    roll(table.gm, DEFENDED)
    roll(table.gm, ATTACK, visibility="blind")
    roll(table.ana, exchange(KARL, DRAGON | {"hit_dice": 7}))
    assert reviewed(table.ben.export()).findings() == []


def test_with_no_sheet_a_trait_is_held_to_her_earlier_roll(table):
    seqs = []
    for side in ({}, {"trait": "Luck", "pips": 5}, {"pips": 6}, {"pips": 6}):
        seqs.append(roll(table.ana, exchange(KARL | side, DRAGON)))
        table.wait(minutes=30)
    assert table.findings() == [("Ana", "other_numbers", [seqs[0], *seqs[2:]])]


@pytest.mark.parametrize(
    ("attacker", "listed"),
    [
        (DRAGON | {"pips": 3}, True),
        (DRAGON | {"hit_dice": 7}, True),
        (DRAGON | {"modifiers": [-9]}, True),
        (DRAGON | {"trait": "Prowess", "pips": 5}, False),
    ],
)
def test_countering_her_own_attack_with_a_weaker_monster(table, attacker, listed):
    table.allow_faces()
    missed = roll(table.ana, DEFENDED)
    spent = roll(table.ana, counter(missed, attacker=attacker))
    assert table.findings("counter_for_another") == ([("Ana", [missed, spent])] if listed else [])


def test_countering_for_a_side_that_somebody_else_rolled(table):
    table.allow_faces()
    guard = roll(
        table.gm, part("defender", DRAGON, faces={"defender": DEFENDED["faces"]["defender"]})
    )
    faces = {"attacker": DEFENDED["faces"]["attacker"]}
    missed = roll(table.ana, exchange(KARL, {"rolled": guard}, faces=faces))
    spent = roll(table.ben, counter(missed))
    assert table.findings("counter_for_another") == [("Ben", [missed, spent])]


def test_a_player_may_counter_another_players_attack_on_her_with_a_weaker_trait(table):
    table.allow_faces()
    missed = roll(table.ana, DEFENDED)
    roll(table.ben, counter(missed, attacker=FEEBLE))
    assert table.findings("counter_for_another") == []


def test_her_own_counterattack_may_use_a_weaker_trait(table):
    missed = roll(table.gm, DEFENDED)
    roll(table.ana, counter(missed, attacker=FEEBLE))
    assert table.findings() == []
