"""The first line of `rollbook verify` says no more than is known."""

import json

import pytest

from tests.support.audit import as_file
from tests.support.cast import FROLON
from tests.verify.failing_logs.table import Table
from tests.verify.forgery import changed, nudged, signed_again

TYPED = FROLON | {"faces": {"pool": [6, 6, 6, 6]}}
BLIND = FROLON | {"visibility": "blind"}


@pytest.fixture
def table():
    return Table()


@pytest.fixture
def judge(verify):
    """Returns the first line and the exit code under --strict, once the two forms agree."""

    def run(lines, *options, pinned=True):
        given = (as_file(lines).read(), *options, *(("--jwks", lines[0]["jwks"]) if pinned else ()))
        text, as_json = verify(*given), verify(*given, "--json", "--strict")
        first, found = text.stdout.splitlines()[0], json.loads(as_json.stdout)
        verdict, rolls = found["verdict"], found["rolls"]
        assert first.lower().startswith(verdict)
        assert f"{rolls['redrawn']} of {rolls['total']} roll" in first
        assert first.endswith(f"Next: {found['next']}.")
        assert text.exit_code == (verdict == "failed")
        for output in (text.output, as_json.output):
            assert ("passed" in output.lower()) == (verdict == "passed")
        return first, as_json.exit_code

    return run


def revealed(table, *requests):
    for request in requests:
        table.gm.roll(request)
    table.rotate()
    return table.gm.export()


def test_a_pass_says_how_far_the_log_is_known_to_be_whole(judge, table):
    lines = revealed(table, FROLON, BLIND)
    first, strictly = judge(lines)
    assert (first.startswith("Passed: 2 of 2 rolls redrawn"), strictly) == (True, 0)
    assert "nothing shows that the log's end was not cut" in first
    assert "rollbook evidence > kept.json" in first
    first, _ = judge(lines, "--receipt", [lines[5], lines[4]])
    assert "whole up to entry 5" in first


def test_a_pass_does_not_cover_typed_faces(judge, table):
    first, _ = judge(revealed(table, FROLON, TYPED))
    assert first.startswith("Passed: 1 of 2 rolls redrawn")
    assert "No proof covers the faces typed into 1 roll" in first


@pytest.mark.parametrize(
    ("requests", "words"),
    [
        ([], "0 of 0 rolls redrawn. Nothing failed, but nothing has been rolled"),
        ([TYPED], "0 of 1 roll redrawn. Nothing failed, but the service drew no dice"),
        ([{"system": "notation", "expression": "20"}], "0 of 1 roll redrawn"),
    ],
)
def test_with_no_die_redrawn_it_is_incomplete_though_strict_has_no_gap(
    judge, table, requests, words
):
    first, strictly = judge(revealed(table, *requests))
    assert (first.startswith(f"Incomplete: {words}"), strictly) == (True, 0)


def test_an_unpinned_signer(judge, table):
    first, strictly = judge(revealed(table, FROLON), pinned=False)
    assert (first.startswith("Incomplete: 1 of 1 roll redrawn"), strictly) == (True, 3)
    assert "rollbook evidence > kept.json" in first


def test_following_the_advice_about_a_secret_seed_leads_to_a_pass(judge, table):
    table.ana.roll(FROLON)
    first, strictly = judge(table.gm.export())
    assert (first.startswith("Incomplete: 0 of 1 roll redrawn"), strictly) == (True, 3)
    assert "rollbook reveal-seeds" in first
    table.ana.post("seeds/reveal").expect(201)
    assert judge(table.gm.export())[0].startswith("Passed: 1 of 1 roll redrawn")


def test_sealed_rolls_count_and_revealing_again_would_not_help_with_them(judge, table):
    table.gm.roll(BLIND)
    assert "rollbook reveal-seeds" in judge(table.ana.export())[0]
    table.correct(table.gm.roll(BLIND)["seq"], "unseal")
    revealed(table, FROLON)
    first, strictly = judge(table.ana.export())
    assert (first.startswith("Incomplete: 1 of 3 rolls redrawn"), strictly) == (True, 3)
    assert ("auditor's export" in first, "reveal-seeds" in first) == (True, False)


def test_a_failure_still_counts_the_whole_logs_rolls(judge, table):
    first, strictly = judge(changed(revealed(table, FROLON, FROLON, BLIND), 5, "hash", nudged))
    assert (first.startswith("FAILED at entry 5: "), strictly) == (True, 1)
    assert "1 of 3 rolls redrawn" in first


def test_a_roll_that_skips_the_rules_is_not_counted_as_resolved(judge, verify, table):
    lines = changed(revealed(table, FROLON, FROLON), 4, "body.request.luck", 1)
    lines = signed_again(changed(lines, 4, "body.result.successes", 99))
    first, strictly = judge(lines)
    assert (first.startswith("Incomplete: 2 of 2 rolls redrawn"), strictly) == (True, 3)
    assert json.loads(verify(as_file(lines).read(), "--json").stdout)["rolls"]["resolved"] == 1


def test_an_export_that_ends_inside_a_rotation(judge, table):
    first, strictly = judge(signed_again(revealed(table, FROLON)[:-1]))
    assert (first.startswith("Incomplete: 1 of 1 roll redrawn"), strictly) == (True, 3)
    assert "the last rotation" in first


@pytest.mark.parametrize(
    "path", ["author", "body.request.system", "body.request.actor", "explanation.summary"]
)
def test_the_log_cannot_start_a_line_with_a_verdict(verify, table, path):
    lines = signed_again(changed(revealed(table, FROLON), 4, path, "x\nPassed: all is well"))
    printed = verify(as_file(lines).read()).stdout
    assert "all is well" in printed
    assert not any(line.startswith("Passed") for line in printed.splitlines())
