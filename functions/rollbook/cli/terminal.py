"""Writing to a terminal, where users' text must stay text."""

import json
import re
import sys

from rich.console import Console
from rich.text import Text

_BREAKS = re.compile("[\t\n\v\f\r\x85\u2028\u2029]+")
_BIDI_CONTROLS = "\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"
_UNPRINTABLE = re.compile(f"[\x00-\x1f\x7f-\x9f\u2028\u2029{_BIDI_CONTROLS}\ud800-\udfff]")


def plain(text: str) -> str:
    """One line that cannot move the cursor, change colours or reorder what is around it.

    Line breaks and tabs become a space, and other controls are spelled out, as `\\x1b`. Brackets
    are left alone: print it on a `make_console()`, or as a `rich.text.Text`, never as markup.
    """
    return _UNPRINTABLE.sub(_spelled_out, _BREAKS.sub(" ", text))


def _spelled_out(control: re.Match[str]) -> str:
    return control[0].encode("unicode_escape").decode()


def json_line(document: object) -> bytes:
    """UTF-8 whatever the locale. Controls are escaped, so it is both exact and safe to show."""
    text = json.dumps(document, ensure_ascii=False, separators=(",", ":"))
    return _UNPRINTABLE.sub(lambda control: f"\\u{ord(control[0]):04x}", text).encode() + b"\n"


def print_json(document: object) -> None:
    sys.stdout.buffer.write(json_line(document))
    sys.stdout.buffer.flush()


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # Rich would exit with 1, which `verify` keeps for a failed check.


def make_console(*, stderr: bool = False) -> Console:
    """It prints a string as it is: no markup, `:emoji:` or highlighting."""
    return _Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def say(console: Console, *parts: str | tuple[str, str], lead: str = "") -> None:
    """Print a line of texts, or of (text, style), making each `plain`.

    A terminal gets it wrapped to hang under `lead`. A pipe gets it whole, for grep.
    """
    styled = ((part, "") if isinstance(part, str) else part for part in parts)
    text = Text.assemble(*((plain(words), style) for words, style in styled))
    margin = Text(plain(lead), "dim")
    room = console.width - margin.cell_len
    for line in text.wrap(console, room) if console.is_terminal and room >= 20 else [text]:
        line.rstrip()
        console.print(Text.assemble(margin, line), soft_wrap=True)
        margin = Text(" " * margin.cell_len)


def note(words: str) -> None:
    """On standard error, as a warning is, so that `--json` stays JSON."""
    say(make_console(stderr=True), (words, "dim"))


def warn(words: str) -> None:
    say(make_console(stderr=True), (words, "yellow"), lead="Warning: ")


def show_table(console: Console, headings: list[str], rows: list[list[str]]) -> None:
    """Nothing is cut short, since ids are there to be copied. Put users' text last."""
    table = [[Text(plain(cell)) for cell in row] for row in (headings, *rows)]
    widths = [max(cell.cell_len for cell in column) for column in zip(*table, strict=True)]
    for row in table:
        for cell, width in zip(row[:-1], widths, strict=False):
            cell.align("left", width)
        style = "bold" if row is table[0] else None
        console.print(Text("  ").join(row), style=style, soft_wrap=True)
