"""The console's reading of an expression, held to the service's own parser."""

import itertools

from rollbook.refusals import Invalid
from rollbook.rules.notation.parsing import parse
from tests.web.console import in_node

MODULE = "roll/dice-terms.js"
VALUES = (("Level", 2), ("Hit d6", 4))
TERMS = [
    *("d20", "1d(2*3)", "(1+1)d6", "floor(5/2)D(3+(1))", "round (1d4*0.5)", "0d6", "d%", "7"),
    *("4d6d1", "4d6kh3d1", "2d6x", "4dF", "4dfdf", "4dFr=-1d1", "3dFmin-1d1", "4d10cs>=7df=1"),
    *("{1d8, 2d6d1}d1", "{1d4}kh", "1d8[2d4 fire]", "@Level", "@{Hit d6}", "@{Level}d6"),
    *("1d@Level", "2d@{Hit d6}d1", "\N{FULLWIDTH DIGIT TWO}\N{FULLWIDTH LATIN SMALL LETTER D}6"),
]
JOINS = ["+", "-", " \N{MINUS SIGN} ", "*"]


def test_it_finds_the_same_dice_as_the_service():
    expected = {}
    for one, join, other in itertools.product(TERMS, JOINS, TERMS):
        text = f"{one}{join}{other} # 1d12"
        try:
            expected[text] = [[*dice.span, dice.fate] for dice in parse(text, VALUES).dice]
        except Invalid:
            continue
    assert len(expected) > 2000
    scans = in_node(MODULE, "scanDice", [[text] for text in expected])
    for text, scan in zip(expected, scans, strict=True):
        found = [[term["start"], term["end"], term["isFate"]] for term in scan["terms"]]
        assert found == expected[text], text


def test_a_tap_adds_one_die_and_changes_nothing_else():
    with_a_d6 = {
        "": "1d6",
        "d6": "2d6",
        "2d6+3": "3d6+3",
        "1d8 + 2D6 - 1": "1d8 + 3d6 - 1",
        "1d60": "1d60 + 1d6",
        "4d6kh3": "4d6kh3 + 1d6",
        "10-1d6": "10-1d6 + 1d6",
        "2*1d6": "2*1d6 + 1d6",
        "1d6*2": "1d6*2 + 1d6",
        "(1+1d6)/2": "(1+1d6)/2 + 1d6",
        "1d6[fire]": "1d6[fire] + 1d6",
        "1d20 # or 1d6": "1d20 + 1d6 # or 1d6",
        "1d20 -": "1d20 - 1d6",
    }
    assert in_node(MODULE, "withDie", [[text, 6] for text in with_a_d6]) == list(with_a_d6.values())
