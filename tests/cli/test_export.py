import csv
import errno
import io
import json
import os
import stat
import subprocess
from pathlib import Path

import pytest

from rollbook.verify.audit import audit
from tests.cli.party import CLIMB, STRIKE, parried
from tests.cli.shell import IN_MEMORY
from tests.client.wire import delivered, request_lost
from tests.support.api import admin_of
from tests.support.cast import DEFENDED, FROLON, counter
from tests.support.server import ROLLBOOK, serving


def rows(exported, delimiter=","):
    text = io.StringIO(exported.decode("utf-8-sig"), newline="")
    return list(csv.DictReader(text, delimiter=delimiter))


@IN_MEMORY
def test_json_lines_are_the_log_exactly_and_verify(shell, gm, ana):
    ana.roll(FROLON | {"actor": "Þórr\u2028🎲\x85\u202e!"})
    gm.roll(FROLON | {"visibility": "blind"})
    result = shell.run("export", charset="cp1252", ROLLBOOK_TOKEN=ana.token)
    assert list(map(json.loads, result.stdout_bytes.decode().splitlines())) == ana.export()
    assert "Þórr".encode() in result.stdout_bytes
    assert audit(io.BytesIO(result.stdout_bytes)).failure is None
    assert result.stderr == "Exported 5 entries of hen-ogledd, 1 of them sealed from this key.\n"


@IN_MEMORY
def test_verify_claims_no_more_of_a_secret_side_than_the_export_shows(shell, gm, ana, ben):
    gm.roll(CLIMB)
    gm.roll(STRIKE)
    whole = shell.text("verify -", stdin=shell.text("export"))
    assert "Resolved 3 rolls again" in whole
    assert "sealed" not in whole
    hers = shell.text("verify -", stdin=shell.text("export", ROLLBOOK_TOKEN=ana.token))
    assert "Resolved 1 roll again" in hers
    assert "the sealed bodies of 2 entries (7, 10)" in hers
    assert "what 1 entry (11) took from a sealed entry" in hers


@IN_MEMORY
def test_csv_has_a_row_for_each_entry(shell, gm, ana):
    gm.roll(DEFENDED | {"label": 'Say "hi", Þórr\nnow', "tags": ["a", "b"]})
    gm.roll({"system": "notation", "expression": "1d4-9", "faces": {"0": [2]}})
    gm.post("entries/5/void", {"reason": "No"}).expect(201)
    gm.roll(FROLON | {"visibility": "blind"})
    exported = shell.run("export --format csv", ROLLBOOK_TOKEN=ana.token).stdout_bytes
    assert exported.startswith(b"\xef\xbb\xbfseq,")
    _, _, _, attack, damage, _, hidden = rows(exported)
    wanted = {
        "time_utc": "2026-03-01 19:00:00",
        "actor": "Karl",
        "label": 'Say "hi", Þórr now',
        "outcome": "defended",
        "successes": "4",
        "damage": "0",
        "dice": "attacker: 1 2 3 4 4 4 6 1 | defender: 4 4 2 6 2 5 2 3 4",
        "physical": "attacker, defender",
        "tags": "a, b",
    }
    assert attack.items() >= wanted.items()
    assert (damage["total"], damage["dice"], damage["voided_by"]) == ("-7", "d4: 2", "6")
    assert (hidden["visibility"], hidden["actor"], hidden["dice"]) == ("sealed", "", "")


@IN_MEMORY
def test_csv_only_gains_columns_at_the_end(shell):
    released = (
        "seq,time_utc,kind,by,visibility,actor,label,system,outcome,total,successes,damage,dice,"
        "physical,voided_by,summary,tags,author,hash,"
    )
    assert shell.run("export --format csv").stdout_bytes.decode("utf-8-sig").startswith(released)


@IN_MEMORY
def test_csv_knows_pools_counterattacks_sheets_and_calls(shell, gm, ben):
    gm.roll(DEFENDED)
    gm.roll(counter(9))
    gm.post("calls", {"calls": [{"request": CLIMB | {"modifiers": [-1]}}] * 2}).expect(201)
    ben.post("entries/11/answer", {}, key="climb").expect(201)
    gm.post("entries/12/cancel", {"reason": "No"}).expect(201)
    attack = parried(gm)["seq"]
    shell.run(f"roll --counter-to {attack} --trait Prowess")
    wanted = {
        5: {"character": "karl", "player": gm.read("characters/karl")["player"]},
        7: {"character": "dragon", "values": "Prowess=5, Coordination=4, hit_dice=8, armor=2"},
        9: {"pool": 8, "pips": 3, "defender_pool": 9, "defender_pips": 4, "countered_by": 10},
        10: {"pool": 12, "counter_to": 9, "defender": "Karl", "character": ""},
        11: {"character": "frolon", "player": ben.id, "call": 11, "answered_by": 13, "pool": ""},
        12: {"cancelled_by": 14},
        13: {"trait": "Climbing", "pool": 3, "call": 11, "sheets": "frolon #6"},
        14: {"call": 12},
        attack - 1: {"character": "dragon", "pool": 9, "pips": 4, "cited_by": attack},
        attack: {"character": "karl", "defender_character": "dragon", "defender_pool": ""},
        attack + 2: {"counter_to": attack, "character": "dragon", "pips": "", "defender_pips": 2},
    }
    exported = rows(shell.run("export --format csv").stdout_bytes)
    for seq, cells in wanted.items():
        found = {name: exported[seq - 1][name] for name in cells}
        assert found == {name: str(value) for name, value in cells.items()}, seq


@IN_MEMORY
@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@A1", "\uff1d1", "a;=1", 'a;"=1', "a\r=1"])
def test_no_cell_is_a_formula_whichever_the_separator(shell, gm, text):
    gm.invite(text).roll(FROLON | {"actor": text, "label": text, "tags": [text]})
    exported = shell.run("export --format csv").stdout_bytes.decode()
    for delimiter in ",;\t":
        for row in csv.reader(io.StringIO(exported, newline=""), delimiter=delimiter):
            assert not [cell for cell in row if cell.lstrip(' "').startswith(tuple("=+-@\uff1d"))]


@IN_MEMORY
def test_text_is_not_left_to_become_a_number_or_a_date(shell, gm):
    gm.roll(FROLON | {"actor": "007", "label": "1/2", "tags": ["1st"]})
    *_, row = rows(shell.run("export --format csv").stdout_bytes)
    assert (row["actor"], row["label"], row["tags"]) == ("'007", "'1/2", "1st")


@IN_MEMORY
def test_an_export_streams_and_owns_up_when_it_is_cut_short(shell, gm, monkeypatch):
    monkeypatch.setattr("rollbook.cli.exporting._REPORT_EVERY", 50)
    for _ in range(2):
        gm.post("rolls/batch", {"rolls": [FROLON] * 25}).expect(201)
    shell.wire.fates = [*[delivered] * 3, *[request_lost] * 5]
    result = shell.run("export --memory off", exits=7)
    assert len(result.stdout.splitlines()) == 1 + 50
    progress, error = result.stderr.splitlines()
    assert progress == "Exporting: 50 of 52"
    assert error.startswith("Error: The export is incomplete.")


@IN_MEMORY
def test_an_export_that_cannot_start_leaves_the_last_one_alone(shell, tmp_path):
    file = tmp_path / "log.jsonl"
    assert shell.text("export -o", str(file)) == ""
    shell.error("export -o", str(file), exits=4, ROLLBOOK_TOKEN="rbk.hen-ogledd.a.b")
    assert len(file.read_text().splitlines()) == 3


@IN_MEMORY
@pytest.mark.parametrize("earlier", [{}, {"log.jsonl": "Last week's"}])
def test_an_export_that_fails_half_way_leaves_its_folder_as_it_was(shell, gm, tmp_path, earlier):
    folder = tmp_path / "exports"
    folder.mkdir()
    for name, text in earlier.items():
        (folder / name).write_text(text)
    for _ in range(2):
        gm.post("rolls/batch", {"rolls": [FROLON] * 25}).expect(201)
    shell.wire.fates = [*[delivered] * 3, *[request_lost] * 5]
    shell.error("export --memory off -o", str(folder / "log.jsonl"), exits=7)
    assert {file.name: file.read_text() for file in folder.iterdir()} == earlier


@IN_MEMORY
def test_an_export_goes_through_a_link_and_keeps_the_files_mode(shell, tmp_path):
    file, link, usual = tmp_path / "log.jsonl", tmp_path / "latest", tmp_path / "usual"
    link.symlink_to(file.name)
    usual.touch()
    shell.run("export -o", str(link))
    assert file.stat().st_mode == usual.stat().st_mode
    file.write_text("Last week's")
    file.chmod(0o640)
    shell.run("export -o", str(link))
    assert link.is_symlink()
    assert (file.read_text(), stat.S_IMODE(file.stat().st_mode)) == (shell.text("export"), 0o640)


@IN_MEMORY
@pytest.mark.parametrize("why", [errno.EACCES, errno.EBUSY, errno.ENOSPC])
def test_a_file_that_cannot_be_replaced_is_copied_over_unless_the_disk_is_full(
    shell, tmp_path, monkeypatch, why
):
    """Root may write in any folder, so the refusals are put on."""
    file = tmp_path / "log.jsonl"
    file.write_text("earlier\n" * 1000)

    def refuse(draft, final):
        assert draft.is_relative_to(tmp_path) == (why != errno.EACCES)
        raise OSError(why, os.strerror(why))

    monkeypatch.setattr(os, "access", lambda *_: why != errno.EACCES)
    monkeypatch.setattr(Path, "replace", refuse)
    is_full = why == errno.ENOSPC
    shell.run("export -o", str(file), exits=int(is_full))
    assert file.read_text() == ("earlier\n" * 1000 if is_full else shell.text("export"))


@IN_MEMORY
def test_a_pipe_or_an_open_descriptor_is_written_to_and_not_replaced(shell, tmp_path):
    pipe, link, wanted = tmp_path / "pipe", tmp_path / "stdout", shell.run("export").stdout_bytes
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        shell.run("export -o", str(pipe))
        assert reader.read() == wanted
    with (tmp_path / "redirected").open("w+b") as redirected:
        link.symlink_to(f"/dev/fd/{redirected.fileno()}")
        shell.run("export -o", str(link))
        assert redirected.read() == wanted


@IN_MEMORY
@pytest.mark.parametrize(
    ("name", "why"), [("absent/log.jsonl", "No such file or directory"), ("", "Is a directory")]
)
def test_a_file_that_cannot_be_written_is_named(shell, tmp_path, name, why):
    said = shell.error("export -o", str(tmp_path / name), exits=1)
    assert said == f"Error: Cannot write {tmp_path / name}: {why}."


def test_the_real_command_in_an_ascii_locale_and_with_nowhere_to_write(tmp_path):
    with serving(tmp_path / "data", "--no-demo") as server:
        gm = admin_of(server).open_campaign()
        gm.roll(FROLON | {"actor": "Þórr"})
        env = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
        env |= {"ROLLBOOK_URL": server.url, "ROLLBOOK_TOKEN": gm.token}

        def run(command, stdout=subprocess.PIPE):
            return subprocess.run(
                [ROLLBOOK, command], env=env, stdout=stdout, stderr=subprocess.PIPE
            )

        assert "Þórr".encode() in run("export").stdout
        reader, writer = os.pipe()
        os.close(reader)
        with os.fdopen(writer, "wb") as closed:
            for command in ("export", "log"):
                ended = run(command, closed)
                assert (ended.returncode, ended.stderr) == (141, b"")
        with Path(os.devnull).open("rb") as unwritable:
            ended = run("export", unwritable)
        assert (ended.returncode, ended.stderr) == (1, b"Error: Bad file descriptor\n")
