"""What the sheets make of a request. From the contract: no Rollbook code."""

import copy
import re
from typing import NamedTuple

from tests.simulation.model import SIDES

_READ_BY_ROLE = {
    "attacker": {"hit_dice": "hit_dice", "combat_dice": "attacking_dice"},
    "defender": {"hit_dice": "hit_dice", "combat_dice": "blocking_dice", "armor": "armor"},
    "helper": {"hit_dice": "hit_dice"},
}
_FIELDS = {"name": None, "values": {}, "defends_with": None, "player": None, "secret": False}


class Place(NamedTuple):
    """Where a request names a character."""

    role: str
    """A side, `helper`, or outside pip combat the system."""
    given: dict
    acts: bool

    @property
    def character(self):
        return self.given["character"]

    def needs(self, sheet):
        """The names of the values that the sheet must have. `None` is a trait left unnamed."""
        if self.role == "notation":
            return re.findall(r"@(\w+)", self.given["expression"])
        if "gimmick" in self.given:
            return []
        return [self.given.get("trait", sheet.defends_with if self.role == "defender" else None)]

    def is_on(self, sheet):
        return all(name in sheet.values for name in self.needs(sheet))

    def numbers(self, sheet):
        named = {name: sheet.values[name] for name in self.needs(sheet)}
        if self.role == "notation":
            return {"actor": sheet.name, "values": named}
        if self.role == "three-rule":
            return {"actor": sheet.name, "gimmick": self.given.get("gimmick", sum(named.values()))}
        [(trait, pips)] = named.items()
        read = {field: sheet.values.get(it, 0) for field, it in _READ_BY_ROLE[self.role].items()}
        return {"name": sheet.name, "trait": trait, "pips": pips, **read}


def places(request):
    """Sides come before helpers."""
    sides = {role: request[role] for role in SIDES if role in request}
    found = [
        Place(request["system"], request, acts=True),
        *(Place(role, it, role == "attacker" or "part" in request) for role, it in sides.items()),
        *(Place("helper", it, False) for side in sides.values() for it in side.get("helpers", [])),
    ]
    return [place for place in found if "character" in place.given]


def secret_sides(state, request):
    if "part" in request:
        return []
    sides = (place for place in places(request) if place.role in SIDES)
    return [place for place in sides if state.in_play[place.character].secret]


def as_recorded(state, request):
    """The requests of the entries that record it, each with what the sheets decide and no more."""
    exchange, parts = copy.deepcopy(request), []
    secret = secret_sides(state, exchange)
    for seq, (role, side, _) in enumerate(secret, state.seq + 1):
        parts.append({"system": "pip-combat", "part": role, role: side})
        exchange[role] = {"rolled": seq}
        if "helpers" in side:
            exchange[role]["helpers"] = side.pop("helpers")
    for each in (*parts, exchange):
        for place in places(each):
            sheet = state.in_play[place.character]
            place.given.update(place.numbers(sheet))
            each.setdefault("sheets", {})[sheet.id] = sheet.sheet
    return [*parts, exchange]


def as_answered(state, call, answer):
    """The request that answers a call, and the place in it whose trait is the player's to pick."""
    request = copy.deepcopy(call["request"])
    plays = {name for name, each in state.in_play.items() if each.player == call["player"]}
    hers = next((place for place in places(request) if place.character in plays), None)
    if not hers or hers.role == "notation" or hers.given.keys() & {"trait", "gimmick"}:
        return request, None
    hers.given.update(answer)
    return request, hers


def fields_of(character):
    return {name: getattr(character, name) for name in _FIELDS}


def as_written(character, ask):
    """The fields that a PUT or a PATCH leaves."""
    if ask.method == "PUT":
        return _FIELDS | ask.body
    values = character.values | ask.body.get("values", {})
    kept = {name: value for name, value in values.items() if value is not None}
    return fields_of(character) | ask.body | {"values": kept}


def characters_in(state, seq):
    """Those whose sheets took part in that roll, also through a part."""
    request = state.body(seq)["request"]
    parts = (request[side]["rolled"] for side in SIDES if "rolled" in request.get(side, {}))
    return {place.character for place in places(request)}.union(
        *(characters_in(state, part) for part in parts)
    )
