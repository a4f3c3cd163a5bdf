"""Where the API's default or the log would mislead, the command chooses well or says so."""

import json

import pytest

from tests.cli.shell import IN_MEMORY
from tests.support.cast import DEFENDED, DRAGON, KARL, counter, exchange, part

pytestmark = IN_MEMORY

DRAGON_SHEET = "'Dragon pips=4 hit-dice=8'"


def defended_in_parts(gm, **how):
    """The attack is entry 5, and the dragon's part entry 4."""
    faces = DEFENDED["faces"]
    swing = gm.roll(part("attacker", KARL, faces={"attacker": faces["attacker"]}))
    guard = gm.roll(part("defender", DRAGON, faces={"defender": faces["defender"]}, **how))
    assert gm.roll(exchange(swing, guard))["seq"] == 5


@pytest.mark.parametrize(
    ("guard", "flags", "wanted"),
    [
        ("blind", "", "blind"),
        ("private", "", "private"),
        ("public", "", None),
        ("blind", "--visibility public", None),
    ],
)
def test_a_counterattack_part_is_as_hidden_as_its_defence_was(shell, gm, guard, flags, wanted):
    defended_in_parts(gm, visibility=guard)
    entry = shell.one(f"roll --part --counter-to 5 --attacker {DRAGON_SHEET} {flags}")
    assert entry["body"].get("visibility") == wanted


def test_so_is_one_from_a_file_unless_the_defence_has_been_unsealed(shell, gm):
    defended_in_parts(gm, visibility="blind")
    saved = json.dumps(part("attacker", DRAGON, counter_to="5") | {"part": "Attacker"})
    assert shell.one("roll -f -", stdin=saved)["sealed"]
    shell.run("void 6 Again")
    shell.run("unseal 4")
    assert not shell.one("roll -f -", stdin=saved)["sealed"]


@pytest.mark.parametrize(
    ("guard", "flags", "warned"),
    [("blind", "", True), ("public", "", False), ("blind", "--visibility public", False)],
)
def test_a_whole_counterattack_that_shows_a_secret_sheet_says_so(shell, gm, guard, flags, warned):
    defended_in_parts(gm, visibility=guard)
    result = shell.run(f"roll -f - {flags}", stdin=json.dumps(counter(5)))
    assert ("Warning: Dragon rolled in secret in #5" in result.stderr) == warned


@pytest.mark.parametrize(
    ("attack", "flags", "warned"),
    [
        ("private", "", True),
        ("private", "--visibility private", True),
        ("private", "--visibility public", False),
        ("private", "--visibility blind", False),
        ("blind", "", False),
        ("public", "", False),
    ],
)
def test_a_counterattack_that_its_victim_cannot_read_says_so(shell, gm, ana, attack, flags, warned):
    shell.run("settings --players-enter-faces")
    ana.roll(DEFENDED | {"visibility": attack})
    result = shell.run(f"roll --counter-to 5 {flags}")
    assert ("Warning: Ana made the attack in private" in result.stderr) == warned
    assert not warned or ana.read("entries/6")["body"] is None


def test_voiding_a_part_that_has_been_used_warns_once_and_marks_the_exchange(shell, gm):
    defended_in_parts(gm)
    assert shell.run("void 3 Cocked").output.count("Warning: ") == 1
    result = shell.run("void 4 Cocked --json")
    (warning,) = json.loads(result.stdout)["explanation"]["warnings"]
    assert result.stderr == f"Warning: {warning}\n"
    warnings = gm.read("entries/5")["explanation"]["warnings"]
    for shown in (shell.text("show 5"), shell.text("log")):
        assert [each for each in warnings if f" Warning: {each}\n" in shown] == warnings != []
    gm.roll(part("attacker", KARL))
    assert "Warning" not in shell.run("void 8 Unused").output


def test_a_second_live_key_of_one_name_is_issued_with_a_warning(shell, gm, ana):
    result = shell.run("keys issue ' ANA' --json")
    assert ana.id in result.stderr
    for key in (ana.id, json.loads(result.stdout)["id"]):
        shell.run(f"keys revoke {key}")
    assert shell.run("keys issue Ana").stderr == ""
