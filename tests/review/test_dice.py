from itertools import product

import pytest

from rollbook.review.expressions import gist_of
from rollbook.review.shapes import Request
from rollbook.rules.dice import Tray
from rollbook.rules.notation.evaluation import evaluate
from rollbook.rules.notation.parsing import parse
from tests.review.table import Table, answer, dice, roll
from tests.support.cast import FROLON


@pytest.mark.parametrize(
    "expression",
    [
        "19+5 # 1d20+5",
        "19[1d20]+5",
        "0d20+24",
        "1d1+23 # 1d20+5",
        "1d1xo+22",
        "1d20*0+24",
        "1d20min20+4",
        "1d20rr<20+4",
        "1d20kh0+24",
        "{1d20,20}kh+4",
        "1d20cs>0+23",
        "floor(1d20/21)+24",
        "@Climbing+20",
    ],
)
def test_a_total_that_no_die_could_change(table, expression):
    table.give_sheets()
    seq = roll(table.ana, dice(expression, character="karl"))
    assert table.findings() == [("Ana", "no_dice", [seq])]


@pytest.mark.parametrize("expression", ["1d20-1d20", "1d100cs=37", "1d20min19", "1d20r<20", "4dF"])
def test_a_total_that_a_die_could_change(table, expression):
    roll(table.ana, dice(expression))
    assert table.findings() == []


def test_no_total_that_brute_force_can_change_is_called_fixed():
    modifiers = [
        "",
        "min3",
        "max1",
        "min2",
        "cs=2",
        "cs>0",
        "cf<4",
        "df=1",
        "kh0",
        "kl",
        "r<3",
        "xo",
    ]
    fixed = 0
    for first, second in product(modifiers, repeat=2):
        text = f"2d3{first}{second}"
        gist = gist_of(Request(system="notation", expression=text))
        if gist and gist.is_fixed:
            fixed += 1
            trays = (
                Tray(lambda sides, faces=iter(each * 2): next(faces), {})  # noqa: B008
                for each in product((1, 2, 3), repeat=4)
            )
            assert len({evaluate(parse(text), tray, ()).value for tray in trays}) == 1, text
    assert fixed > 50


def test_an_empty_pool_is_no_finding():
    table = Table(house_rules={"three-rule": {"empty_pool": "critical_failure"}})
    assert table.ana.roll(FROLON | {"gimmick": 0})["body"]["dice"] == []
    assert table.findings() == []


def test_a_players_typed_faces_are_one_finding_answers_included(table):
    table.allow_faces()
    faces = {"pool": [6, 6, 6, 6]}
    roll(table.gm, FROLON, faces=faces)
    table.void(roll(table.ana, FROLON, faces=faces))
    typed = roll(table.ana, FROLON, faces=faces)
    answered = answer(table.ana, table.gm.call(FROLON, table.ana), faces=faces)["seq"]
    assert table.findings() == [("Ana", "typed_faces", [typed, answered])]
