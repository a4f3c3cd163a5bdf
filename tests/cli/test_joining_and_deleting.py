import io
import json
import re

import pytest

from rollbook.cli import last_export
from rollbook.verify.audit import audit
from tests.cli.shell import IN_MEMORY
from tests.client.wire import URL
from tests.support.api import ADMIN_TOKEN
from tests.support.cast import FROLON

pytestmark = IN_MEMORY

NOBODY = {"ROLLBOOK_URL": None, "ROLLBOOK_TOKEN": None}
AS_ADMIN = {"ROLLBOOK_TOKEN": ADMIN_TOKEN}
DELETE = "campaigns delete hen-ogledd --confirm hen-ogledd"


def exported_by(shown):
    return dict(re.findall(r"export (\w+)=(\S+)", shown))


def test_a_table_joins_by_one_link(shell):
    made = shell.text("invites make --uses 2 --hours 2")
    assert "is for 2 players, until 2026-03-01 16:00" in made
    link = made.split()[-1]
    assert "/name" in shell.error("join", link, **NOBODY)
    assert "rollbook join" in shell.error("roll d6", ROLLBOOK_URL=link, ROLLBOOK_TOKEN=None)

    seat = exported_by(shell.text("join --name Siân", f" <{link}>.", **NOBODY))
    assert seat["ROLLBOOK_URL"] == URL
    assert shell.one("roll d6", **seat)["body"]["by"] == {"name": "Siân", "role": "player"}
    assert shell.text("invites list").splitlines()[1].endswith("1       2 players")

    (invite,) = shell.objects("invites list")
    assert "is withdrawn; 1 joined" in shell.text("invites withdraw", invite["id"].upper())
    assert "withdrawn" in shell.error("join --name Ben", link, exits=4)


def test_a_lost_device_is_invited_back_by_name(shell, ana):
    assert "--key" in shell.error("invites make --key Ana --uses 2")
    code = shell.one("invites make --key ana")["code"]
    assert "Which service?" in shell.error("join", code, **NOBODY)
    assert "cut short" in shell.error("join", code[:-9] + "…")
    key = shell.one("join --idempotency-key mine", code)
    assert key["id"] == ana.id
    assert shell.one("join --idempotency-key mine", code) == key
    assert "replaced" in shell.error("roll d6", ROLLBOOK_TOKEN=ana.token, exits=4)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "hen-ogledd.jsonl"


def kinds_in(file):
    """Having checked it, with every die drawn again."""
    report = audit(io.BytesIO(file.read_bytes()))
    assert (report.failure, report.rolls["redrawn"]) == (None, report.rolls["total"])
    return [json.loads(line).get("kind") for line in file.read_bytes().splitlines()]


def test_deleting_leaves_a_file_that_verifies_to_its_last_line(shell, admin, ana, file):
    ana.roll(FROLON | {"visibility": "private"})
    asked = f"campaigns delete hen-ogledd --export {file}"
    assert "was deleted at" in shell.text(asked, stdin="hen-ogledd\n", **AS_ADMIN)
    assert kinds_in(file)[-2:] == ["seed_revealed", "campaign_deleted"]
    whole = file.read_bytes()

    # As if it had died just before the last line, and then as if it had not.
    file.write_bytes(b"".join(whole.splitlines(keepends=True)[:-1]))
    for _ in range(2):
        assert shell.run(f"{DELETE} --export {file}", **AS_ADMIN).stderr == ""
        assert file.read_bytes() == whole
    late = shell.run(f"{DELETE} --export {file}.2", **AS_ADMIN)
    assert "deleted already" in late.stderr
    assert "was deleted" in shell.error("log --campaign hen-ogledd", exits=5, **AS_ADMIN)


def test_nothing_is_deleted_unless_all_is_in_order(shell, gm, file):
    file.write_text('{"format": 1, "campaign": "rheged"}\n')
    assert "--no-export" in shell.error(DELETE, **AS_ADMIN)
    assert "needs a file" in shell.error(f"{DELETE} --export -", **AS_ADMIN)
    assert "no export of hen-ogledd" in shell.error(f"{DELETE} --export {file}", **AS_ADMIN)
    assert "Cannot write" in shell.error(f"{DELETE} --export {file}/x", exits=1, **AS_ADMIN)
    shell.error(f"{DELETE} --no-export", exits=4)
    for typed, exits in (("y\n", 2), ("", 1)):
        shell.run("campaigns delete hen-ogledd --no-export", stdin=typed, exits=exits, **AS_ADMIN)
    gm.read()
    assert shell.one(f"{DELETE} --no-export", **AS_ADMIN)["kind"] == "campaign_deleted"


@pytest.mark.parametrize(("late_rolls", "exits"), [(2, 0), (3, 6)])
def test_no_roll_falls_between_the_export_and_the_deletion(
    shell, ana, file, monkeypatch, late_rolls, exits
):
    export_to, rolls = last_export.export_to, [FROLON] * late_rolls

    def and_then_a_roll(*arguments):
        last = export_to(*arguments)
        if rolls:
            ana.roll(rolls.pop())
        return last

    monkeypatch.setattr(last_export, "export_to", and_then_a_roll)
    shell.run(f"{DELETE} --export {file}", exits=exits, **AS_ADMIN)
    assert kinds_in(file).count("roll") == 2
    assert ana.get().status == (200 if exits else 401)
