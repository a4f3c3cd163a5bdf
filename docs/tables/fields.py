"""The fields of roll requests, queries and entries, as the OpenAPI document describes them."""

from functools import cache

from docs.markdown import in_code, table
from rollbook.api.openapi.names import name_of
from rollbook.api.openapi.schemas import all_schemas
from rollbook.ledger.access import Secrecy
from rollbook.ledger.kind import EveryBody
from rollbook.ledger.registry import KINDS
from rollbook.rules.request import RollRequest
from rollbook.service.paging import Paging

_schemas = cache(all_schemas)


def of_roll_requests():
    common = RollRequest.model_fields
    return {
        "every system": _table("ThreeRuleRequest", [name for name in common if name != "system"]),
        "three-rule": _table("ThreeRuleRequest", without=common),
        "pip-combat": _table("PipCombatRequest", without=common),
        "side": _table("Side"),
        "helper": f"A helper has only some of a side's fields: {in_code(_fields('Helper'))}.",
        "notation": _table("NotationRequest", without=common),
        "defined": _table("BladesRequest", without=common),  # They differ only within `inputs`.
    }


def of_queries():
    return {"filters": _table("RollQuery", without=Paging.model_fields, heading="Parameter")}


def of_entries():
    heading = ["`kind`", "Written by", "Can be sealed", "The body's own fields"]
    return {
        "entry": _table("Entry", mark_required=False),
        "explanation": _table("EntryExplanation", mark_required=False),
        "kinds": table(heading, map(_kind_row, KINDS.values())),
    }


def _fields(shape):
    return _schemas()[shape]["properties"]


def _table(shape, names=(), *, without=(), heading="Field", mark_required=True):
    fields = _fields(shape)
    required = _schemas()[shape].get("required", ()) if mark_required else ()
    rows = [
        [f"**`{name}`**" if name in required else f"`{name}`", fields[name].get("description", "")]
        for name in names or fields
        if name not in without
    ]
    return table([heading, "Meaning"], rows)


def _kind_row(kind):
    shared = EveryBody.__annotations__ | Secrecy.__annotations__
    own = [name for name in _fields(name_of(kind.body_type)) if name not in shared]
    sealable = "yes" if kind.may_be_sealed else "no"
    return [f"`{kind.name}`", kind.writers.in_words, sealable, in_code(own) or "none"]
