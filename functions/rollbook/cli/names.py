"""Finding the key or the character that someone means, by its id or its name."""

from collections.abc import Iterable, Mapping
from typing import Any

from rollbook.cli.failures import ExitCode, Failure
from rollbook.client import Key

Named = Mapping[str, Any]
"""Anything with an `id` and a `name`: a key, a character, or the body of an entry about one."""


def ids_meant(text: str, known: Iterable[Named]) -> list[str]:
    """An exact id settles it, and then `known` is read no further."""
    from rollbook.inputs.fields import fold, tidy  # Here, so that `--help` needs no pydantic.

    def folded(words: str) -> str:
        return " ".join(fold(tidy(words)).split())

    wanted, found = folded(text), {}
    for each in known:
        if each["id"] == text.strip():
            return [each["id"]]
        if wanted in (folded(each["name"]), each["id"].lower()):
            found[each["id"]] = True
    return list(found)


def id_of(text: str, known: Iterable[Named], noun: str) -> str:
    return only_one(ids_meant(text, known), text, noun)


def only_one(ids: list[str], text: str, noun: str) -> str:
    if not ids:
        raise Failure(f"No {noun} has the id or name {text.strip()}.", ExitCode.NOT_FOUND)
    if len(ids) > 1:
        raise Failure(
            f"More than one {noun} is named {text.strip()}. Give one's id: {', '.join(ids)}."
        )
    return ids[0]


def live_key_id(text: str, keys: Iterable[Key]) -> str:
    """A revoked key has given up its name. Its id stands, for the service to answer about."""
    usable = (key for key in keys if not key["revoked_at"] or key["id"] == text.strip())
    return id_of(text, usable, "live key")
