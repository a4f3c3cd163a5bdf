"""The log is read a run of entries at a time, and a fault is still found in its turn."""

import io

import pytest

from rollbook.verify import files
from rollbook.verify.audit import audit
from rollbook.verify.report import Unreadable
from tests.support.audit import as_file, audited
from tests.verify.forgery import changed, nudged


@pytest.fixture(autouse=True)
def _in_short_runs(monkeypatch):
    monkeypatch.setattr(files, "RUN_ENTRIES", 7)


@pytest.mark.parametrize("seq", [1, 7, 8, 10])
def test_a_false_signature_anywhere_in_a_run(evening, seq):
    report = audited(changed(evening.lines, seq, "signature", nudged))
    assert (report.failure.seq, report.entries) == (seq, seq - 1)


def test_of_a_false_signature_and_a_damaged_line_the_earlier_is_reported(evening):
    def with_damage_at(place):
        lines = as_file(changed(evening.lines, 10, "signature", nudged)).readlines()
        lines[place] = b"{\n"
        return audit(io.BytesIO(b"".join(lines)))

    assert with_damage_at(12).failure.seq == 10
    with pytest.raises(Unreadable, match="line 10"):
        with_damage_at(9)
