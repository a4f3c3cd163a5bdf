"""A long log's signatures are checked by a second process."""

import multiprocessing
import os
import signal
import subprocess
import sys

import pytest

from rollbook.verify import audit, files, parallel
from tests.support.audit import audited
from tests.verify.forgery import changed, nudged

# Both processes hold standard output, so it reaches its end only when both have gone.
WAITING = """
import sys
from rollbook.verify.parallel import WORTH_A_PROCESS, signature_checker
with signature_checker({}, WORTH_A_PROCESS) as start:
    start([])()
    print("started", flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def _in_short_runs(monkeypatch):
    monkeypatch.setattr(parallel, "WORTH_A_PROCESS", 0)
    monkeypatch.setattr(files, "RUN_ENTRIES", 7)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)


@pytest.mark.usefixtures("_in_short_runs")
def test_it_finds_what_one_process_does(evening):
    assert audited(evening.lines).entries == evening.seqs.last
    for seq in (8, evening.seqs.last):
        assert audited(changed(evening.lines, seq, "signature", nudged)).failure.seq == seq
    assert multiprocessing.active_children() == []


@pytest.mark.usefixtures("_in_short_runs")
def test_its_death_neither_fails_a_log_nor_excuses_a_signature(evening, monkeypatch):
    killed = []

    def kill_it(done, total):
        for child in multiprocessing.active_children():
            child.kill()
            child.join()
            killed.append(done)

    monkeypatch.setattr(audit, "_PROGRESS_EVERY", 1)
    forged = changed(evening.lines, evening.seqs.last, "signature", nudged)
    assert audited(forged, progress=kill_it).failure.seq == evening.seqs.last
    assert killed == [1]


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_it_does_not_outlive_the_first(ending):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", WAITING], **pipes) as first:
        assert first.stdout.readline() == b"started\n"
        first.send_signal(ending)
        assert first.wait() == -ending
        assert first.communicate(timeout=60) == (b"", b"")
