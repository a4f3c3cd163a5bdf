"""The log as CSV, for people to sort and filter. It proves nothing: that takes JSON Lines."""

import csv
import io
import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from rollbook.cli.entries import die_name, roll_body, summary, visibility
from rollbook.cli.terminal import plain
from rollbook.client import Entry

COLUMNS = (
    "seq",
    "time_utc",
    "kind",
    "by",
    "visibility",
    "actor",
    "label",
    "system",
    "outcome",
    "total",
    "successes",
    "damage",
    "dice",
    "physical",
    "voided_by",
    "summary",
    "tags",
    "author",
    "hash",
)

_FORMULA_SIGNS = "=+@\\-\uff1d\uff0b\uff20\uff0d"
# Where lists are written with semicolons, a spreadsheet starts a new cell at each one.
_BEFORE_FORMULA = re.compile(rf'(?:^|(?<=;))(?=[\s"\ufeff]*[{_FORMULA_SIGNS}])')
_NUMBER_OR_DATE = re.compile(r"\d[\d.,:/eE-]*")


def heading() -> bytes:
    """Without the byte order mark, Excel would read the file in the local code page."""
    return "\ufeff".encode() + _line(COLUMNS)


def row(entry: Entry) -> bytes:
    cells = {name: _as_text(value) for name, value in _cells(entry).items()}
    cells["time_utc"] = f"{datetime.fromisoformat(entry['at']):%Y-%m-%d %H:%M:%S}"
    return _line(map(cells.get, COLUMNS))


def _cells(entry: Entry) -> dict[str, Any]:
    body, roll = entry["body"] or {}, roll_body(entry)
    request, result, dice = roll.get("request", {}), roll.get("result", {}), roll.get("dice", [])
    fight = result if request.get("system") == "pip-combat" else {}
    roller = fight.get(request.get("part", "attacker"), {}) if fight else result
    return {
        "seq": entry["seq"],
        "kind": entry["kind"],
        "by": body.get("by", {}).get("name"),
        "visibility": visibility(entry),
        "actor": entry["explanation"] and entry["explanation"].get("actor"),
        "label": request.get("label"),
        "system": request.get("system"),
        "outcome": result.get("outcome"),
        "total": result.get("total"),
        "successes": roller.get("successes"),
        "damage": fight.get("damage", {}).get("total"),
        "dice": " | ".join(f"{die_name(it)}: {' '.join(map(str, it['faces']))}" for it in dice),
        "physical": ", ".join(die_name(it) for it in dice if it["source"] == "physical"),
        "voided_by": entry["voided_by"],
        "summary": summary(entry),
        "tags": ", ".join(request.get("tags", [])),
        "author": entry["author"],
        "hash": entry["hash"],
    }


def _as_text(value: object) -> object:
    """An apostrophe stops text from being run as a formula, or turned into a number or a date."""
    if not isinstance(value, str):
        return value
    text = plain(value)
    return f"'{text}" if _NUMBER_OR_DATE.fullmatch(text) else _BEFORE_FORMULA.sub("'", text)


def _line(cells: Iterable[object]) -> bytes:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue().encode()
