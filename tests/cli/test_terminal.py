import io
import json
import re
import unicodedata

import pytest
from rich.console import Console

from rollbook.cli.fairness import show_figures
from rollbook.cli.terminal import json_line, plain, say
from rollbook.fairness.tally import Tally
from tests.cli.shell import IN_MEMORY
from tests.support.api import ADMIN_TOKEN
from tests.support.cast import ATTACK, DRAGON, KARL

NAME = "[red]A[/b] :fire: \x1b]0;x\x07\x9b2J\u202eB\r\nC"
SHOWN = r"[red]A[/b] :fire: \x1b]0;x\x07\x9b2J\u202eB C"
EXPLICIT_BIDI = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def controls_in(text):
    return {
        character
        for character in set(text)
        if unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp")
        or unicodedata.bidirectional(character) in EXPLICIT_BIDI
        or character in "\N{LEFT-TO-RIGHT MARK}\N{RIGHT-TO-LEFT MARK}\N{ARABIC LETTER MARK}"
    }


def test_no_control_in_unicode_gets_through():
    basic_plane = " ".join(map(chr, range(0x10000)))
    assert controls_in(plain(basic_plane)) == set()
    line = json_line(basic_plane)
    assert controls_in(line.decode().removesuffix("\n")) == set()
    assert json.loads(line) == basic_plane


@pytest.mark.parametrize("name", ["Þórr", "می\u200cروم", "竜", "👩\u200d🚀", r"a\b [c]"])
def test_names_in_any_script_are_left_alone(name):
    assert plain(name) == name


@IN_MEMORY
def test_a_name_stays_text_in_every_command(shell, gm):
    gm.invite(NAME).roll(
        ATTACK | {"attacker": KARL | {"name": NAME}, "label": NAME, "tags": [NAME]}
    )
    sheet = json.dumps(ATTACK | {"defender": DRAGON | {"name": NAME}})
    terminal = {"TTY_COMPATIBLE": "1", "TERM": "xterm", "COLUMNS": "500"}
    for line, *more in [
        ("show 4",),
        ("void 4", NAME),
        ("settings --name", NAME),
        ("log",),
        ("odds -f -",),
        ("characters set odd Luck=1 --player", NAME, "--name", NAME),
        ("characters change odd --name Even",),
        ("characters change odd --name", NAME),
        ("characters list",),
        ("call -c odd:Luck",),
        ("calls",),
        ("characters retire", NAME),
        ("keys list",),
        ("keys replace-token", NAME),
        ("keys revoke", NAME),
        ("campaigns open", NAME),
        ("campaigns list",),
        ("export --format csv",),
    ]:
        shown = shell.text(line, *more, stdin=sheet, ROLLBOOK_ADMIN_TOKEN=ADMIN_TOKEN, **terminal)
        uncoloured = re.sub("\x1b\\[[0-9;]*m", "", shown)
        assert SHOWN in uncoloured, line
        assert controls_in(uncoloured) == {"\n"}, line
    assert SHOWN in shell.error("keys revoke", NAME, exits=5)


@IN_MEMORY
def test_a_name_that_the_locale_cannot_spell_does_not_hide_the_roll(shell):
    assert r"\u7adc rolls" in shell.text("roll d6 --actor 竜", charset="cp1252")


def test_a_wrapped_line_cannot_pose_as_the_next_entry():
    console = Console(file=io.StringIO(), width=30, force_terminal=True, color_system=None)
    say(console, "Ana rolls badly, and then some #8 Ana rolls a 20", lead="#7 ")
    assert console.file.getvalue() == "#7 Ana rolls badly, and then\n   some #8 Ana rolls a 20\n"


def test_a_loaded_die_stands_out():
    tally = Tally()
    faces = [1, 2, 3, 4, 5] * 90 + [6] * 150
    tally.add_dice([{"group": "0", "sides": 6, "faces": faces, "source": "service"}])
    console = Console(file=io.StringIO(), width=80)
    show_figures(console, tally.figures())
    shown = console.file.getvalue()
    assert "d6: 600 rolled. Suspicious" in shown
    assert re.findall(r"(\d) +\d+ +█+ +high", shown) == ["6"]
    assert "Chi-square(5) = 30.00" in shown  # 5 * 10^2 / 100 + 50^2 / 100
