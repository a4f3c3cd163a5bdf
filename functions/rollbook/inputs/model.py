"""The base of every request model, and the one place where pydantic's errors become ours."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import islice
from typing import Any, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from rollbook.inputs.fields import spelling
from rollbook.refusals import Invalid, Mistake, pointer_to

Json = dict[str, Any]
_Given = TypeVar("_Given")
_Read = TypeVar("_Read")

MAX_MISTAKES = 20
UNION_TAG = "\0branch:"
"""Starts the tag of a union's branch, which pydantic puts in a path and a pointer leaves out."""

_WORDING = {
    "missing": "is required",
    "greater_than_equal": "must be at least {ge}",
    "less_than_equal": "must be at most {le}",
    "string_too_long": "is longer than the limit of {max_length} characters",
    "string_too_short": "must not be empty",
    "string_type": "must be text, in quotes",
    "too_long": "has more than the limit of {max_length} items",
    "too_short": "needs at least {min_length}",
    "bool_type": "must be true or false",
    "list_type": "must be a list",
    "dict_type": "must be an object",
    "model_type": "must be an object",
    "enum": "must be {expected}",
    "value_error": "{error}",
}


class Input(BaseModel):
    """Part of a request. `null` and `""` stand for a field left out; unknown fields are refused."""

    # Building a model takes milliseconds, which a cold start should spend only on those it uses.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def read(cls, document: object, *, noun: str = "field") -> Self:
        try:
            return cls.model_validate(document)
        except ValidationError as error:
            mistakes = (each for found in error.errors() for each in _mistakes(found, noun))
            raise Invalid(*islice(mistakes, MAX_MISTAKES)) from None

    @classmethod
    def needs_a_field(cls) -> bool:
        return any(field.is_required() for field in cls.model_fields.values())

    def normalised(self) -> Json:
        """The form in which requests are stored and compared: tidied, with defaults left out."""
        return self.model_dump(mode="json", exclude_defaults=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        known = _field_names(cls)
        if not given.keys() <= known:
            unknown = [name for name in given if name not in known]
            raise PydanticCustomError(
                "unknown_fields", "has unknown fields", {"unknown": unknown, "known": known}
            )
        return without_blanks(given)


@cache
def _field_names(model: type[Input]) -> frozenset[str]:
    return frozenset(model.model_fields)


def read_each(
    items: Iterable[_Given], read: Callable[[_Given], _Read], pointer_of: Callable[[int], str]
) -> list[_Read]:
    """The mistakes in all of them are refused together."""
    results: list[_Read] = []
    mistakes: list[Mistake] = []
    for position, item in enumerate(items):
        try:
            results.append(read(item))
        except Invalid as refusal:
            mistakes += refusal.within(pointer_of(position)).mistakes
    if mistakes:
        raise Invalid(*mistakes[:MAX_MISTAKES])
    return results


def without_blanks(given: Json) -> Json:
    return {
        name: value
        for name, value in given.items()
        if value is not None and (not isinstance(value, str) or value.strip())
    }


def _read_keyed(given: object) -> object:
    if not isinstance(given, dict):
        return given
    kept = without_blanks(given)
    if len(set(map(spelling, kept))) < len(kept):
        raise ValueError("gives one name twice, in two spellings")
    return kept


KEYED_BY_CHOICE = BeforeValidator(_read_keyed)
"""For an object whose keys are forgiven their spelling. Blank values are left out."""


def nearest(name: str, known: Iterable[str]) -> str | None:
    from difflib import get_close_matches

    lowered = {each.lower(): each for each in known}
    return next(map(lowered.get, get_close_matches(name[:100].lower(), lowered, n=1)), None)


def unknown_name(pointer: str, what: str, name: str, known: Iterable[str]) -> Mistake:
    """Refuse `name`, with the nearest known one or, if none is near, all of them."""
    choices = sorted(known)
    if meant := nearest(name, choices):
        advice = f"did you mean '{meant}'?"
    else:
        advice = f"expected one of {', '.join(choices)}" if choices else "none is expected here"
    return Mistake(pointer, f"unknown {what}; {advice}", unknown=True)


def _mistakes(error: ErrorDetails, noun: str) -> list[Mistake]:
    path = [step for step in error["loc"] if not str(step).startswith(UNION_TAG)]
    if path[-2:] == [error["input"], "[key]"]:  # How pydantic blames a name, not its value.
        path.pop()
    kind, context = error["type"], error.get("ctx", {})
    if kind == "unknown_fields":
        return [
            unknown_name(pointer_to(*path, name), noun, name, context["known"])
            for name in context["unknown"][:MAX_MISTAKES]
        ]
    detail = _WORDING[kind].format(**context) if kind in _WORDING else error["msg"]
    return [Mistake(pointer_to(*path), detail, unknown=kind == "enum")]
