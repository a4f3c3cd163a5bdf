"""Explanations are not signed. One that differs from its body is reported, and is no failure."""

import json

import pytest

from rollbook.verify.report import MOST_DIFFERENCES
from tests.support.audit import as_file, audited
from tests.support.cast import DRAGON, KARL, exchange, part
from tests.support.stack import ROOT
from tests.verify.failing_logs.table import Table
from tests.verify.forgery import changed, signed_again


def differing(lines):
    report = audited(lines)
    assert report.failure is None
    return {each.seq: each.fields for each in report.explanations.examples}


@pytest.fixture(scope="module")
def warned():
    """A typed, private part in entry 4, its exchange in 5, and the part's void in 6."""
    table = Table()
    typed = part("attacker", KARL, faces={"attacker": [1] * 8}, visibility="private")
    table.gm.roll(exchange(table.gm.roll(typed), DRAGON))
    table.correct(4, "void")
    table.gm.roll({"system": "notation", "expression": "20"})
    return table


def test_an_honest_export_has_none_whoever_made_it(evening, warned):
    for seat in (evening.gm, evening.ana, evening.ben, warned.gm, warned.ana):
        assert differing(seat.export()) == {}
    seen = (seat.export()[5]["explanation"].get("warnings", []) for seat in (warned.gm, warned.ana))
    assert list(map(len, seen)) == [2, 0]


@pytest.mark.parametrize(
    ("path", "value", "fields"),
    [
        ("explanation.summary", "Frolon wins.", ["summary"]),
        ("explanation.steps.1", "The dice show 6 6 6 6.", ["steps"]),
        ("explanation.marks.pool.0", ["crit"], ["marks"]),
        ("explanation.actor", "Bryn", ["actor"]),
        ("explanation.warnings", ["This roll does not count."], ["warnings"]),
        ("explanation.outcome", "success", ["other"]),
        ("explanation", "Frolon wins.", ["summary", "actor", "steps", "marks"]),
        ("explanation", [], ["summary", "actor", "steps", "marks"]),
    ],
)
def test_each_part_of_an_explanation(verify, evening, path, value, fields):
    seq, honest = evening.seqs.first, signed_again(evening.lines[:-1])
    given = (as_file(changed(honest, seq, path, value)).read(), "--jwks", honest[0]["jwks"])
    as_json, text = verify(*given, "--strict", "--json"), verify(*given, "--strict")
    found, served = json.loads(as_json.stdout), honest[seq]["explanation"]
    assert (as_json.exit_code, text.exit_code, found["verdict"]) == (0, 0, "passed")
    assert found["explanations"]["entries"] == [
        {"seq": seq, "fields": fields, "explanation": served}
    ]
    assert "The explanation of 1 entry differs" in text.stdout.splitlines()[0]
    assert all(sentence in text.stdout for sentence in (served["summary"], *served["steps"]))


@pytest.mark.parametrize("seq", [5, 6, 7])
def test_a_warning_taken_away(warned, seq):
    lines = warned.gm.export()
    del lines[seq]["explanation"]["warnings"]
    assert differing(lines) == {seq: ["warnings"]}


def test_one_that_is_left_out_misleads_nobody(evening):
    assert differing(changed(evening.lines, evening.seqs.first, "explanation", None)) == {}


def test_one_put_on_a_sealed_entry(verify, evening):
    seq = evening.seqs.private
    lines = changed(evening.ben.export(), seq, "explanation", {"summary": "Frolon falls."})
    assert differing(lines) == {seq: ["summary"]}
    assert "Nothing bears that out" in verify(as_file(lines).read()).stdout


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("kind", "weather_changed"),
        ("body.request.luck", 1),
        ("body.request", {"system": "tarot", "overrides": 1}),
    ],
)
def test_one_put_on_an_entry_that_this_version_does_not_know(evening, path, value):
    seq = evening.seqs.first
    assert "summary" in differing(signed_again(changed(evening.lines, seq, path, value)))[seq]


def test_rewritten_text_stays_text(verify, evening):
    lie = "\x1b[2J[red]\nFAILED\u202e" + "x" * 5000
    said = verify(as_file(changed(evening.lines, 8, "explanation.summary", lie)).read()).stdout
    assert "The export says: \\x1b[2J[red] FAILED\\u202exxx" in said
    assert "x" * 1000 not in said


def test_reworded_steps_cannot_crowd_out_a_false_summary(evening):
    lines, last = evening.lines, evening.seqs.last
    for seq in range(1, last):
        lines = changed(lines, seq, "explanation.steps", ["In other words."])
    found = audited(changed(lines, last, "explanation.summary", "Frolon wins.")).explanations
    assert (found.count, found.by_field) == (last, {"steps": last - 1, "summary": 1})
    assert [each.seq for each in found.examples] == [last, *range(1, MOST_DIFFERENCES)]


def test_those_before_a_failure_are_still_reported(evening):
    lines = changed(changed(evening.lines, 8, "explanation.actor", "Bryn"), 9, "body.salt", "")
    report = audited(signed_again(lines))
    assert (report.failure.seq, report.explanations.count) == (9, 1)


def test_the_first_release_told_its_settings_in_fewer_words():
    lines = (ROOT / "tests/golden/format-1/export.jsonl").read_bytes().splitlines()
    assert differing(list(map(json.loads, lines))) == {seq: ["steps"] for seq in (1, 16, 46)}
