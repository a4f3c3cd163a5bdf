"""The examples in the pages on notation are true."""

import json
import re
from pathlib import Path

import pytest

from tests.rules import table
from tests.rules.notation.rolling import fair, odds, refusal, request, roll

DOCS = Path(__file__).parents[3] / "docs"
PAGE, PASTED, DOUBTFUL, ODDS = (
    (DOCS / f"reference/{name}.md").read_text(encoding="utf-8")
    for name in ("notation", "pasted-notation", "doubtful-notation", "notation-odds")
)


def found(pattern, page=PAGE):
    matches = re.findall(pattern, page, re.MULTILINE)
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
    attack, result, explanation, physical = blocks
    played = table.play({**attack, "faces": {"0": [7, 12]}})
    assert (played.result, played.explanation) == (result, explanation)
    assert table.play(physical, draw=table.ones).result["total"] == 6 + 3 + 2 + 1


def test_the_odds_that_are_shown():
    asked, answer = map(json.loads, found(r"^```json\n([^`]+)", ODDS))
    assert {"system": "notation", **table.odds(asked)} == answer


def quoted(cell):
    return re.findall("`(.+?)`", cell)


def rows_under(heading, page):
    """The cells of the table that follows the heading."""
    section = page.partition(f"## {heading}\n")[2].partition("\n## ")[0]
    return [row.split("|") for row in found(r"^\| (.+)\|$", section)[1:]]


@pytest.mark.parametrize("row", rows_under("Forms", PASTED), ids=lambda row: row[0].strip())
def test_pasted_forms(row):
    (clean,) = quoted(row[2])
    for typed in quoted(row[1]):
        played = roll(typed, draw=fair(1))
        assert (played.result, played.version) == (roll(clean, draw=fair(1)).result, 2)


@pytest.mark.parametrize(
    "row", rows_under("Trailing words", PASTED), ids=lambda row: row[0].strip()
)
def test_words_that_are_refused(row):
    for words in quoted(row[0]):
        assert quoted(row[1])[0] in refusal(roll, f"1d20 {words}").detail


@pytest.mark.parametrize(
    "row", rows_under("Expressions that get a warning", DOUBTFUL), ids=lambda row: row[0].strip()
)
def test_doubtful_forms(row):
    typed, _, meant, literal = map(quoted, row)
    assert all(table.warnings(request(each)) for each in typed)
    for form in [meant[0], *literal]:
        assert f"write '{form}'" in table.warnings(request(typed[0]))[0]


def test_the_warning_that_is_shown_and_what_has_none():
    (shown,) = found(r"^```json\n([^`]+)", DOUBTFUL)
    assert json.loads(shown) == {"warnings": table.warnings(request("3d6x10"))}
    for row in rows_under("Expressions that get no warning", DOUBTFUL):
        assert not any(table.warnings(request(each)) for each in quoted(row[0]))


def test_which_odds_are_answered():
    (answered,) = found(r"^\| Answered \|(.+)", ODDS)
    (refused,) = found(r"^\| Refused \|(.+)", ODDS)
    for expression in re.findall("`(.+?)`", answered):
        assert odds(expression)["distribution"]
    for expression in re.findall("`(.+?)`", refused):
        assert refusal(odds, expression).code == "odds_too_large"
