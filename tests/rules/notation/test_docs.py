"""The examples in docs/notation.md are true."""

import json
import re
from pathlib import Path

import pytest

from tests.rules import table
from tests.rules.notation.rolling import odds, refusal, roll

PAGE = (Path(__file__).parents[3] / "docs" / "notation.md").read_text(encoding="utf-8")


def found(pattern):
    matches = re.findall(pattern, PAGE, re.MULTILINE)
    assert matches, f"the page has nothing like {pattern}"
    return matches


@pytest.mark.parametrize(
    ("expression", "faces", "total"), found(r"^\| `(.+?)` \| ([-\d; ]+) \| (\d+) \|")
)
def test_totals(expression, faces, total):
    groups = [group.split() for group in faces.split(";")]
    assert roll(expression, *groups).result["total"] == int(total)


@pytest.mark.parametrize(("expression", "detail"), found(r"^\| `(.+?)` \| (at character .+) \|$"))
def test_refusals(expression, detail):
    assert refusal(roll, expression).mistakes[0].detail == detail


def test_requests_and_their_answers():
    blocks = map(json.loads, found(r"^```json\n([^`]+)"))
    attack, result, explanation, physical, asked, answer = blocks
    played = table.play({**attack, "faces": {"0": [7, 12]}})
    assert (played.result, played.explanation) == (result, explanation)
    assert table.play(physical, draw=table.ones).result["total"] == 6 + 3 + 2 + 1
    assert {"system": "notation", **table.odds(asked)} == answer


def test_which_odds_are_answered():
    (answered,), (refused,) = found(r"^\| Answered \|(.+)"), found(r"^\| Refused \|(.+)")
    for expression in re.findall("`(.+?)`", answered):
        assert odds(expression)["distribution"]
    for expression in re.findall("`(.+?)`", refused):
        assert refusal(odds, expression).code == "odds_too_large"
