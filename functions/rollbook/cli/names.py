"""Finding the key or the character that someone means, by its id or its name."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from itertools import tee
from typing import Any

from rollbook.cli.failures import ExitCode, Failure
from rollbook.client import Key

Named = Mapping[str, Any]
"""Anything with an `id` and a `name`: a key, a character, or the body of an entry about one."""


def ids_meant(text: str, known: Iterable[Named]) -> list[str]:
    """An exact id settles it, and then `known` is read no further."""
    wanted, found = _folded(text), {}
    for each in known:
        if each["id"] == text.strip():
            return [each["id"]]
        if wanted in (_folded(each["name"]), each["id"].lower()):
            found[each["id"]] = True
    return list(found)


def id_of(text: str, known: Iterable[Named], noun: str) -> str:
    searched, again = tee(known)
    ids, text = ids_meant(text, searched), text.strip()
    if len(ids) > 1:
        raise Failure(f"More than one {noun} is named {text}. Give one's id: {', '.join(ids)}.")
    if not ids:
        advice = _suggestion(text, again)
        raise Failure(f"No {noun} has the id or name {text}.{advice}", ExitCode.NOT_FOUND)
    return ids[0]


def live_key_id(text: str, keys: Iterable[Key]) -> str:
    """A revoked key has given up its name. Its id stands, for the service to answer about."""
    usable = (key for key in keys if not key["revoked_at"] or key["id"] == text.strip())
    return id_of(text, usable, "live key")


def _suggestion(text: str, known: Iterable[Named]) -> str:
    wanted, by_name = _folded(text), {_folded(each["name"]): each for each in known}
    near = [name for name in by_name if wanted in name.split()] or get_close_matches(
        wanted, by_name
    )
    return f" Did you mean {by_name[near[0]]['name']} ({by_name[near[0]]['id']})?" if near else ""


def _folded(words: str) -> str:
    from rollbook.inputs.fields import fold  # Here, so that `--help` need not wait for pydantic.

    return " ".join(fold(words).split())
