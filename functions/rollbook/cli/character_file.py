"""Characters from a file: JSON, or a spreadsheet's table with a row for each."""

import csv
import io
import re
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from rollbook.cli.saved_file import SavedFile
from rollbook.cli.terminal import warn
from rollbook.client.shapes import Json
from rollbook.inputs.fields import read_whole
from rollbook.inputs.model import nearest
from rollbook.rules.sheet import COMBAT_VALUES, spelt_as_in, value_key

_FIELDS = ("id", "name", "player", "secret", "defends_with")
_ONLY_SHOWN = ("can_defend", "sheet", "retired_at")
"""In what `--json` prints, which may be edited and read back."""
_SEPARATORS = ",;\t"
_YES, _NO = ("yes", "y", "true", "x", "1"), ("no", "n", "false", "0")
_EMPTY = ("", "-", "\N{EN DASH}", "\N{EM DASH}")
_THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?\d{1,3}[.,]\d{3}")


class Described(NamedTuple):
    fields: Json
    where: str
    """How an error about it starts, as `party.csv, line 3: `."""


def read_characters(file: BinaryIO) -> list[Described]:
    saved = SavedFile.read(file)
    # A fence or a comment is no start for JSON, but its reader has the words for those.
    is_json = re.match(r"\s*(\{|\[\s*[]{]|```|/[/*])", saved.text)
    found = list(_from_json(saved) if is_json else _from_table(saved))
    if not found:
        raise saved.fault("It holds no character.")
    return found


def _from_json(saved: SavedFile) -> Iterator[Described]:
    lines = [line for line in saved.text.split("\n") if line.strip()]
    if len(lines) > 1 and all(re.fullmatch(r"\s*\{.*\}\s*", line) for line in lines):
        documents = [saved._replace(text=line).as_json() for line in lines]
    else:
        document = saved.as_json()
        documents = document if isinstance(document, list) else [document]
    for number, document in enumerate(documents, 1):
        if not isinstance(document, dict):
            raise saved.fault("It must hold a character, as a JSON object, or a list of them.")
        which = f", character {number}" if len(documents) > 1 else ""
        fields = {name: value for name, value in document.items() if name not in _ONLY_SHOWN}
        yield Described(fields, f"{saved.name}{which}: ")


def _from_table(saved: SavedFile) -> Iterator[Described]:
    headings, rows = _table(saved)
    rows = [(line, cells) for line, cells in rows if cells != headings]
    remarks = set()
    for column, heading in enumerate(headings):
        filled = [it[column] for _, it in rows if column < len(it) and it[column] not in _EMPTY]
        if _are_remarks(heading, filled):
            warn(f"{saved.name}: The column {heading} has no numbers, and is left out.")
            remarks.add(column)
    for line, cells in rows:
        row = saved._replace(name=f"{saved.name}, line {line}")
        kept = ["" if column in remarks else cell for column, cell in enumerate(cells)]
        yield Described(_character(row, headings, kept), f"{row.name}: ")


def _are_remarks(heading: str, cells: list[str]) -> bool:
    """Not if it may be a field misspelt, or `secret` by another name, which must not be lost."""
    if not (heading and cells) or spelt_as_in(_FIELDS, heading) or nearest(heading, _FIELDS):
        return False
    return all(cell[0].isalpha() and cell.lower() not in _YES + _NO for cell in cells)


def _table(saved: SavedFile) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """Its headings are the first row with a name or an id. Above them there may be a title."""
    tables = []
    for separator in _SEPARATORS:
        rows = _rows(saved, separator)
        for place, (_, cells) in enumerate(rows):
            if {"id", "name"} & set(map(value_key, cells)):
                tables.append((cells, rows[place + 1 :]))
                break
    if not tables:
        raise saved.fault(
            "It is neither JSON nor a table with the heading name or id. Give each character a "
            "row, under headings such as: name, Prowess, hit dice."
        )
    headings, rows = max(tables, key=lambda table: len(table[0]))
    keys = [value_key(heading) for heading in headings]
    if twice := [it for it, key in zip(headings, keys, strict=True) if key and keys.count(key) > 1]:
        raise saved.fault(f"Two columns have the heading {twice[0]}.")
    return headings, rows


def _rows(saved: SavedFile, separator: str) -> list[tuple[int, list[str]]]:
    text = io.StringIO(saved.text, newline="")
    reader = csv.reader(text, delimiter=separator, skipinitialspace=True)
    rows = ((reader.line_num, [cell.strip() for cell in cells]) for cells in reader)
    return [(line, cells) for line, cells in rows if any(cells)]


def _character(row: SavedFile, headings: list[str], cells: list[str]) -> Json:
    fields: Json = {"values": {}}
    for column, cell in enumerate(cells):
        heading = headings[column] if column < len(headings) else ""
        if cell in _EMPTY:
            continue
        if not heading:
            raise row.fault(f"{cell!r} is in column {column + 1}, which has no heading.")
        if field := spelt_as_in(_FIELDS, heading):
            fields[field] = _yes_or_no(row, cell) if field == "secret" else cell
        else:
            fields["values"][heading] = _number(row, heading, cell)
    if spelt_as_in(_FIELDS + COMBAT_VALUES, fields.get("name", "")):
        raise row.fault(f"{fields['name']} is a heading. Give each character a row, not a column.")
    if "id" not in fields and value_key(fields.get("name", "")) in ("total", "totals", "sum"):
        raise row.fault("This looks like a row of totals. Take it out, or give it an id.")
    if not fields["values"]:
        raise row.fault("This row has no values. Fill them in, or take it out.")
    return fields


def _yes_or_no(row: SavedFile, cell: str) -> bool:
    if cell.lower() not in _YES + _NO:
        raise row.fault(f"secret must be yes or no, not {cell!r}.")
    return cell.lower() in _YES


def _number(row: SavedFile, heading: str, cell: str) -> int:
    if _THOUSANDS_OR_DECIMALS.fullmatch(cell):
        raise row.fault(f"{heading} is {cell}, which can be read two ways. Write only its digits.")
    try:
        return read_whole(cell.replace(",", "."))
    except ValueError as error:
        fields = ", ".join(_FIELDS)
        advice = f"Every column is a value, except {fields}."
        raise row.fault(f"{heading} {error}, not {cell!r}. {advice}") from None
