"""Filling a request in from sheets, and emptying it again."""

from collections.abc import Container, Iterable
from typing import Any

from rollbook.inputs.model import Json
from rollbook.ledger.characters import find_character
from rollbook.ledger.state import State
from rollbook.rules.request import RollRequest
from rollbook.rules.sheet import Appearance, Path


def part_at(document: Json, path: Path) -> Json:
    found: Any = document
    for step in path:
        found = found[step]
    part: Json = found
    return part


def filled(state: State, request: RollRequest) -> RollRequest:
    """With every number in it, so that a game needs no sheet to resolve or explain it."""
    if not (appearances := request.appearances()):
        return request
    document = request.normalised()
    for each in appearances:
        given = part_at(document, each.path)
        given |= each.fill(find_character(state, each.character).as_sheet(), given, each.pointer)
    return request.read(document)


def overrides_in(document: Json, appearances: Iterable[Appearance]) -> list[str]:
    """Pointers to what a request gives although a sheet would have."""
    return [
        f"{each.pointer}/{field}"
        for each in appearances
        for field in sorted(each.supplied & part_at(document, each.path).keys())
    ]


def emptied(request: RollRequest, overrides: Container[str]) -> Json:
    """A filled request as its caller gave it."""
    document = request.normalised()
    for each in request.appearances():
        for field in each.supplied:
            if f"{each.pointer}/{field}" not in overrides:
                part_at(document, each.path).pop(field, None)
    return document
