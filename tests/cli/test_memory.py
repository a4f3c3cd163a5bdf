"""The command line remembers by default, and says what it finds."""

import json
from functools import partial

import httpx
import pytest

from rollbook import client
from tests.cli.shell import Shell
from tests.client.wire import Wire, delivered, request_lost
from tests.support.api import admin_of
from tests.support.dishonest import Cheat


@pytest.fixture
def gm(tmp_path):
    return admin_of(Cheat(tmp_path)).open_campaign()


@pytest.fixture
def shell(gm, ana, clock, monkeypatch):
    wire = Wire(gm.app, clock, monkeypatch)
    monkeypatch.setattr(client, "Rollbook", partial(client.Rollbook, transport=wire))
    return Shell(wire, ana.token)


def cheat(gm, trick):
    gm.post(f"/cheat/{trick}?campaign={gm.campaign}").expect(200)


def verify(shell, folder, exits):
    """A new export against what is remembered."""
    log, kept = folder / "log.jsonl", folder / "kept.json"
    log.write_text(shell.text("export"))
    kept.write_text(shell.text("evidence"))
    return json.loads(
        shell.text(f"verify {log} --jwks {kept} --receipt {kept} --json", exits=exits)
    )


def test_a_player_checks_her_dice_with_nothing_saved_beforehand(shell, tmp_path):
    assert "nothing to reveal" in shell.run("reveal-seeds").stderr
    assert shell.run("roll 2d6").stderr == ""
    assert [entry["kind"] for entry in shell.objects("reveal-seeds")] == ["seed_revealed"] * 2
    report = verify(shell, tmp_path, exits=0)
    assert (report["rolls"]["redrawn"], report["receipts"]) == (1, 1)
    assert "signer" not in report["unchecked"]
    assert shell.run("alarms").stderr == "No alarm is open.\n"


def test_a_reveal_that_must_wait_says_so(shell, gm, monkeypatch):
    shell.run("roll 1d6"), shell.run("reveal-seeds"), shell.run("roll 1d6")
    monkeypatch.setattr("rollbook.client.connection.sleep", lambda _: cheat(gm, "wait"))
    result = shell.run("reveal-seeds")
    assert "only once a minute" in result.stderr
    assert "reveals the public seed" in result.stdout


def test_an_alarm_stays_until_it_is_acknowledged_and_its_evidence_fails_the_log(
    shell, gm, tmp_path
):
    cheat(gm, "save")
    shell.run("roll 1d20")
    cheat(gm, "fork")
    for command in ("stats", "roll 1d6 --json", "characters list"):
        result = shell.run(command)
        assert result.stderr.count("ALARM: The log has been rewritten.") == 1
        assert "ALARM" not in result.stdout
    assert "rewritten" in verify(shell, tmp_path, exits=1)["failure"]["reason"]
    assert shell.one("alarms", exits=1)["kind"] == "forked"

    shell.wire.fates = [request_lost] * 5
    assert "rewritten" in shell.text("alarms", exits=7)
    assert shell.run("alarms --acknowledge").stderr == "Acknowledged 1.\n"
    assert shell.run("roll 1d6").stderr == ""
    assert json.loads(shell.text("evidence"))["alarms"][0]["acknowledged"]


def test_an_entry_that_has_gone_raises_the_alarm_beside_the_error(shell, gm):
    cheat(gm, "save")
    seq = shell.one("roll 1d20")["seq"]
    cheat(gm, "cut")
    assert "ALARM: The log has been cut short." in shell.run(f"show {seq}", exits=5).stderr


@pytest.mark.parametrize(
    ("trick", "words"), [("replace_key", "trusts both"), ("change_seed", "seeds changed")]
)
def test_a_notice_is_told_once_and_can_be_read_again(shell, gm, trick, words):
    shell.run("roll 1d6")
    cheat(gm, trick)
    assert words in shell.run("roll 1d6").stderr
    assert shell.run("roll 1d6").stderr == ""
    assert words in shell.text("alarms")


def test_a_services_words_in_an_alarm_stay_text(shell, gm):
    def with_a_field(request, deliver):
        entry = deliver().json()
        entry["body"]["request"]["\x1b[2J"] = 1
        return httpx.Response(201, json=entry)

    shell.run("roll 1d6")
    shell.wire.fates = [delivered, with_a_field]
    assert "It differs in: /\\x1b[2J." in shell.run("roll 1d6 --json").stderr


def test_the_memory_can_be_moved_or_turned_off_and_need_not_be_writable(shell, gm, tmp_path):
    assert "Nothing is remembered" in shell.error("evidence", exits=5)
    shell.run("roll 1d6", ROLLBOOK_MEMORY=str(tmp_path / "elsewhere"))
    shell.run("roll 1d6", ROLLBOOK_MEMORY=" OFF")
    assert "Nothing is remembered" in shell.error("evidence", exits=5)
    assert json.loads(shell.text(f"evidence --memory {tmp_path / 'elsewhere'}"))["items"]
    assert "is off" in shell.error("alarms --memory off")
    result = shell.run(f"roll 1d6 --memory {tmp_path / 'elsewhere' / 'under-a-file'}")
    assert result.stderr.startswith("Notice: This client cannot use its memory")
