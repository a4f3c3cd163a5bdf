"""docs/failing-logs.jsonl, and the forgeries that it is made from."""

import json
import re

import pytest

from tests.support.audit import audited
from tests.support.stack import ROOT
from tests.verify.failing_logs.table import Table
from tests.verify.failing_logs.write import FILE, FORGERIES, make_vector

PUBLISHED = {each["name"]: each for each in map(json.loads, FILE.read_bytes().splitlines())}


def assert_fails_for_its_own_reason(vector):
    failure = audited(vector["log"], receipts=vector.get("receipts", [])).failure
    assert failure, "it got away with it"
    assert failure.seq == vector["seq"], failure.reason
    assert FORGERIES[vector["name"]].words in failure.reason


@pytest.mark.parametrize("name", FORGERIES)
def test_the_forgery_fails_and_the_log_that_it_was_made_from_does_not(name):
    table = Table()
    fresh, published = make_vector(name, table), PUBLISHED[name]
    assert audited(table.export()).failure is None
    assert_fails_for_its_own_reason(fresh)
    assert_fails_for_its_own_reason(published)
    # Salts and ids may come out otherwise as the service changes.
    for field in ("check", "seq", "reason", "needs_rules"):
        assert published[field] == fresh[field]


def test_every_check_in_the_format_has_a_vector():
    page = (ROOT / "docs/reference/format.md").read_text(encoding="utf-8")
    section = page.partition("## What a verifier checks")[2].partition("\n#")[0]
    checks = set(re.findall(r"^\| `(\w+)` \|", section, re.MULTILINE))
    assert {vector["check"] for vector in PUBLISHED.values()} == checks
    assert PUBLISHED.keys() == FORGERIES.keys()
