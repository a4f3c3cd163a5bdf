import codecs
import json
import subprocess

import pytest
from click.testing import CliRunner

from rollbook.cli.main import main
from tests.support.audit import as_file
from tests.support.server import ROLLBOOK
from tests.verify.forgery import changed, signed_again


@pytest.fixture
def verify(tmp_path, evening):
    """Runs the command. Each argument that is not text is saved to a file first."""

    def run(*arguments):
        named = list(arguments)
        for place, given in enumerate(arguments):
            if not isinstance(given, str):
                file = tmp_path / f"file-{place}"
                file.write_bytes(given if isinstance(given, bytes) else json.dumps(given).encode())
                named[place] = str(file)
        return CliRunner().invoke(main, ["verify", *named], catch_exceptions=False)

    return run


@pytest.fixture
def export(evening):
    return as_file(evening.lines).read()


def test_it_says_what_it_checked_what_it_could_not_and_how_fair_the_dice_are(verify, export):
    done = verify(export)
    assert done.exit_code == 0
    for words in ("Passed: 42 entries", "pin them with --jwks", "the dice of 1 entry (42)", "d6"):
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
    assert done.stdout.startswith(b"Passed: 42 entries")
