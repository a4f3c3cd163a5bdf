"""Real commands in processes of their own, told to stop in the middle of their work."""

import resource
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from rollbook.operations.scratch import PREFIX
from tests.operations.deployments import Sites, rollbook
from tests.support.audit import verified
from tests.support.cast import FROLON
from tests.support.server import listening

STOPPING = [signal.SIGTERM, signal.SIGHUP, signal.SIGINT]
PAUSING = """
import pkgutil, signal, sys
for each in (signal.SIGHUP, signal.SIGINT):  # However the tests themselves were started.
    signal.signal(each, signal.SIG_DFL)
owner, _, name = sys.argv.pop(1).rpartition(".")
owner = pkgutil.resolve_name(owner)
original = getattr(owner, name)
def paused(*arguments, **options):
    result = original(*arguments, **options)
    setattr(owner, name, original)
    print("paused", flush=True)
    sys.stdin.read()
    return result
setattr(owner, name, paused)
from rollbook.cli.main import main
main()
"""
"""The command line, which waits for its input to close after the first call of one function."""


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    folder = tmp_path_factory.mktemp("signals")
    with Sites(folder) as sites:
        site = sites.laptop("live")
        gm = site.start().open_campaign()
        gm.post("rolls/batch", {"rolls": [FROLON] * 25}).expect(201)
        site.run("backup", folder / "backup")
        with listening(gm.app) as server:
            yield site, folder / "backup", f"{server.url}/#token={gm.token}"


@pytest.fixture
def work(tmp_path, monkeypatch):
    """Where the commands write, which is also their temporary folder."""
    (folder := tmp_path / "work").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    return folder


@pytest.fixture
def commands(live, work, tmp_path):
    """Each with the function after which it has unfinished files."""
    site, backup, link = live
    (work / "log.jsonl").write_text("Last week's")
    return {
        "backup": [
            "rollbook.operations.backup.FileSecret.revise",
            "backup",
            work / "new",
            *site.options,
        ],
        "restore": [
            "rollbook.operations.restore.rebuild",
            "restore",
            backup,
            "--data",
            tmp_path / "new",
        ],
        "export": [
            "rollbook.cli.exporting.json_line",
            "export",
            "--url",
            link,
            "--memory",
            "off",
            "-o",
            work / "log.jsonl",
        ],
    }


@contextmanager
def paused(*arguments, **popen):
    command = [sys.executable, "-c", PAUSING, *arguments]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes, **popen) as process:
        assert process.stdout.readline() == "paused\n", process.stderr.read()
        yield process


def stopped(process, *numbers):
    for number in (signal.SIGSTOP, *numbers, signal.SIGCONT):  # So that they arrive together.
        process.send_signal(number)
    _, errors = process.communicate(timeout=60)
    return process.returncode, errors


def left_in(folder):
    return {each.name: each.is_file() and each.read_text() for each in folder.iterdir()}


@pytest.mark.parametrize(
    ("name", "number"), list(zip(("backup", "restore", "export"), STOPPING, strict=True))
)
def test_a_signal_leaves_nothing_behind(commands, work, tmp_path, name, number):
    with paused(*commands[name]) as process:
        assert list(work.glob(f"{PREFIX}*/work/*"))
        assert stopped(process, number, signal.SIGTERM) == (128 + number, "")
    assert left_in(work) == {"log.jsonl": "Last week's"}
    assert not (tmp_path / "new" / "master-secret").exists()


@pytest.mark.parametrize("name", ["backup", "restore", "export"])
def test_what_a_kill_leaves_is_private_and_the_next_run_clears_it(commands, work, name):
    with paused(*commands[name], umask=0) as process:
        (scratch,) = work.glob(f"{PREFIX}*")
        held = sorted(scratch.rglob("*"))
        rollbook(*commands["export"][1:])
        assert sorted(scratch.rglob("*")) == held  # It is still in use.
        stopped(process, signal.SIGKILL)
    assert {each.stat().st_mode & 0o077 for each in (scratch, *held)} == {0}
    rollbook(*commands[name][1:])
    assert not scratch.exists()


def test_a_campaign_that_is_being_moved_in_is_finished_first(commands, work, sites):
    with paused("rollbook.operations.restore._Restoring._put", *commands["restore"][1:]) as process:
        assert stopped(process, signal.SIGTERM) == (143, "")
    assert left_in(work) == {"log.jsonl": "Last week's"}
    assert verified(sites.laptop("new").start()).rolls["redrawn"] == 25


def test_a_secret_that_is_being_replaced_leaves_no_draft(laptop, tmp_path):
    with paused("os.fdopen", "replace-admin-token", *laptop.options) as process:
        assert stopped(process, signal.SIGTERM) == (143, "")
    assert not list((tmp_path / "live").glob("*.next"))


def test_a_disk_that_fills_up_costs_the_earlier_export_nothing(commands, work):
    with paused(*commands["export"]) as process:
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (1000, 1000))
        assert stopped(process) == (1, f"Error: Cannot write {work}/log.jsonl: File too large.\n")
    assert left_in(work) == {"log.jsonl": "Last week's"}
