"""What pip combat reads from a sheet, and how it hides a secret one."""

from functools import partial

from rollbook.inputs.model import Json
from rollbook.refusals import Invalid
from rollbook.rules.pip_combat.sides import PIPS, Side
from rollbook.rules.pool import add_up
from rollbook.rules.sheet import Appearance, Path, Sheet

READS = {
    "attacker": {"hit_dice": "hit_dice", "combat_dice": "attacking_dice"},
    "defender": {"hit_dice": "hit_dice", "combat_dice": "blocking_dice", "armor": "armor"},
    "helper": {"hit_dice": "hit_dice"},
}
"""For each role, the value of a sheet that goes in each field."""

_SUPPLIED = frozenset({"name", "id", "pips", "hit_dice", "combat_dice", "armor"})


def appearance(character: str, path: Path, *, alone: bool) -> Appearance:
    """Whoever rolls a part `alone` acts, whichever part it is."""
    role = str(path[0]) if len(path) == 1 else "helper"
    supplied = _SUPPLIED | {"trait"} if role == "defender" else _SUPPLIED
    fill = partial(_fill, role)
    if len(path) > 1:
        return Appearance(character, path, "helps", supplied, fill, "pips")
    acts = alone or role == "attacker"
    return Appearance(character, path, "acts" if acts else "defends", supplied, fill, "pips")


def _fill(role: str, sheet: Sheet, given: Json, pointer: str) -> Json:
    fields: Json = {} if "name" in given else {"name": sheet.name}
    reads = READS[role].items()
    fields |= {field: sheet.values.get(name, 0) for field, name in reads if field not in given}
    if "pips" in given:
        return fields
    trait = given.get("trait", sheet.defends_with if role == "defender" else None)
    if trait is None and role == "defender":
        detail = f"{sheet.name} cannot defend: the sheet has no defends_with"
        raise Invalid.at(f"{pointer}/character", detail)
    return fields | _rating(sheet, trait, f"{pointer}/trait")


def _rating(sheet: Sheet, name: str | None, pointer: str) -> Json:
    trait, pips = sheet.trait(name, pointer)
    if pips not in PIPS:
        detail = f"{sheet.name}'s {trait} is {pips}, and pips run from {PIPS[0]} to {PIPS[-1]}"
        raise Invalid.at(pointer, detail)
    return {"trait": trait, "pips": pips}


def check_secret_sheet(sheet: Sheet) -> None:
    if sheet.defends_with:
        _rating(sheet, sheet.defends_with, "/defends_with")
    for role in ("attacker", "defender"):
        side = Side(pips=1, **_fill(role, sheet, {"pips": 1}, ""))
        terms = side.pool_terms(defending=role == "defender", countering=role == "attacker")
        add_up(terms, "/values")


def set_aside(request: Json, path: Path, seq: int) -> tuple[Json, Json] | None:
    """Helpers are open, so they stay in the exchange."""
    role = str(path[0])
    if "part" in request or role == "helper":
        return None
    side = dict(request[role])
    helpers = {"helpers": side.pop("helpers")} if "helpers" in side else {}
    part = {"system": request["system"], "part": role, role: side}
    if role == "attacker" and "counter_to" in request:
        part["counter_to"] = request["counter_to"]
    return part, {**request, role: {"rolled": seq, **helpers}}
