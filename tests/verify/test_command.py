import codecs
import io
import json
import subprocess

import pytest

from rollbook.cli.main import main
from rollbook.verify.files import read_receipts
from tests.support.audit import as_file
from tests.support.server import ROLLBOOK
from tests.verify.forgery import changed, signed_again


def test_it_says_what_it_checked_what_it_could_not_and_how_fair_the_dice_are(verify, export):
    done = verify(export)
    assert done.exit_code == 0
    for words in ("Read 42 entries", "pin them with --jwks", "the dice of 1 entry (42)", "d6"):
        assert words in done.stdout


def test_strict_wants_a_pinned_signer_and_every_seed(verify, evening, export):
    jwks, all_revealed = evening.lines[0]["jwks"], as_file(signed_again(evening.lines[:-1])).read()
    assert verify(export, "--strict", "--jwks", jwks).exit_code == 3
    assert verify(all_revealed, "--strict").exit_code == 3
    assert verify(all_revealed, "--strict", "--jwks", jwks).exit_code == 0


def test_a_failure_names_the_entry_and_keeps_the_files_text_as_text(verify, evening):
    lines = signed_again(changed(evening.lines, 8, "author", "\x1b[2J[red]"))
    done = verify(as_file(lines).read(), "--strict")
    assert done.exit_code == 1
    assert done.stdout.startswith("FAILED at entry 8: its author, \\x1b[2J[red], was never")
    assert json.loads(verify(as_file(lines).read(), "--json").stdout)["failure"]["seq"] == 8


def test_receipts_as_people_keep_them(verify, evening, export):
    entry = evening.lines[8]
    pretty = json.dumps(entry, indent=2).encode("utf-16")
    kept = [entry, {"items": [entry, entry]}, [entry], pretty, export]
    done = verify(export, "--json", *(each for it in kept for each in ("--receipt", it)))
    assert (done.exit_code, json.loads(done.stdout)["receipts"]) == (0, 47)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n\r\n").encode(),
        lambda text: codecs.BOM_UTF8 + b"\r\n" + text.rstrip().encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: "".join(
            json.dumps(json.loads(it)) + "\n" for it in text.splitlines()
        ).encode(),
    ],
    ids=["BOM, CRLF, blank lines", "no last newline", "UTF-16", "escaped"],
)
def test_an_export_that_was_saved_again(verify, export, resave):
    assert verify(resave(export.decode())).stdout == verify(export).stdout


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda raw: b"", "it is empty"),
        (lambda raw: raw[:-40], "line 43 is damaged"),
        (lambda raw: b"\n\n" + raw.replace("Ŵ".encode(), b"\xd0", 1), "line 11 is damaged"),
        (lambda raw: raw.replace(b'"seq": 3,', b'"seq": 4, "seq": 3,'), "duplicate key"),
        (lambda raw: raw + b"[" * 5000, "line 44 is damaged"),
        (lambda raw: raw + b"7", "not a JSON object"),
        (lambda raw: raw.split(b"\n", 1)[1], "first line should hold"),
        (lambda raw: raw.replace(b'"format": 1', b'"format": 2', 1), "newer Rollbook"),
        (lambda raw: raw.replace(b'"x": "', b'"x": "!', 1), "public keys is damaged"),
        (lambda raw: b"seq,at,kind\n1,2,3\n", "not the start of a JSON Lines export"),
        (lambda raw: codecs.BOM_UTF16_LE + b"\x00\xd8a", "UTF-16"),
        (lambda raw: bytes(5_000_000), "too long"),
    ],
)
def test_a_damaged_file_gets_one_clear_line(verify, export, damage, words):
    done = verify(damage(export))
    assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert words in done.stderr


@pytest.mark.parametrize("option", ["--jwks", "--receipt"])
@pytest.mark.parametrize("content", [b"", b"{", {"hello": 1}])
def test_other_files_that_cannot_be_read(verify, export, option, content):
    done = verify(export, option, content)
    assert (done.exit_code, "file-2" in done.stderr) == (2, True)


def test_a_missing_file(verify):
    assert verify("nowhere.jsonl").exit_code == 2


def test_from_a_pipe(export):
    done = subprocess.run([ROLLBOOK, "verify", "-"], input=export, capture_output=True, check=True)
    assert done.stdout.startswith(b"Incomplete: 17 of 20 rolls redrawn")


def test_one_file_of_evidence_gives_both_keys_and_receipts(verify, evening):
    lines = signed_again(evening.lines[:-1])
    alarms = [{"kind": "key_replaced", "jwks": {"keys": []}, "kept": []}]
    kept = {"keys": lines[0]["jwks"]["keys"], "items": [lines[9], lines[8]], "alarms": alarms}
    done = verify(as_file(lines).read(), "--json", "--jwks", kept, "--receipt", kept)
    found = json.loads(done.stdout)
    assert (found["verdict"], found["receipts"], found["latest_receipt"]) == ("passed", 2, 9)


def test_an_older_export_is_read_a_line_at_a_time(export):
    file = io.BytesIO(export)
    for receipt, line in zip(read_receipts(file), export.splitlines(True)[1:], strict=True):
        assert receipt == json.loads(line)
        assert file.tell() == export.index(line) + len(line)


def test_a_damaged_older_export_is_named_whatever_the_verdict(verify, evening, export):
    forged = as_file(changed(evening.lines, 2, "at", "never")).read()
    for log in (export, forged):
        done = verify(log, "--receipt", export[:-40])
        assert (done.exit_code, done.stdout) == (2, "")
        assert "file-2: line 43 is damaged" in done.stderr


def test_a_failure_is_reported_before_damage_further_on(verify, evening):
    forged = as_file(changed(evening.lines, 2, "signature", "false")).read()
    assert verify(forged[:-40]).stdout.startswith("FAILED at entry 2: its signature is false")


@pytest.mark.parametrize(
    "line",
    [
        "verify -",
        "verify x --jwks -",
        "verify x --receipt -",
        "review -",
        "roll -f -",
        "characters set -f -",
    ],
)
def test_a_closed_standard_input(line, tmp_path, monkeypatch, capsys):
    (tmp_path / "x").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROLLBOOK_URL", "http://127.0.0.1:1")  # The file is read before any request.
    monkeypatch.setenv("ROLLBOOK_TOKEN", "rbk.hen-ogledd.0.0")
    monkeypatch.setattr("sys.stdin", None)  # As Python starts after `<&-`.
    with pytest.raises(SystemExit) as ended:
        main(line.split())
    assert ended.value.code == 2
    assert capsys.readouterr().err == "Error: Cannot read standard input: it is closed.\n"
