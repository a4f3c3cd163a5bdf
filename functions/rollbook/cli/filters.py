"""Choosing rolls: the flags that commands share, and the same choice on the live feed."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime, time, timedelta
from itertools import chain
from typing import Any

import click

from rollbook.cli.lookups import bodies_of, every_key, whole_log
from rollbook.cli.names import Named, id_of, ids_meant
from rollbook.cli.session import options
from rollbook.client import Entry, Rollbook

Filters = dict[str, Any]

_ADMIN = {"id": "admin", "name": "admin"}
"""It writes entries as a key does, but no entry issues it."""
_DAYS_AGO = {"today": 0, "yesterday": 1}


def _read_moment(text: str) -> datetime:
    """Local unless it names a zone, as the times that the commands show are."""
    try:
        if (days := _DAYS_AGO.get(text.strip().lower())) is not None:
            today = datetime.now().astimezone().date()
            return datetime.combine(today - timedelta(days), time()).astimezone()
        return datetime.fromisoformat(text.strip().upper()).astimezone()
    except (ValueError, OverflowError, OSError):
        forms = "2026-03-03, 2026-03-03T19:00, today or yesterday"
        raise ValueError(f"{text!r} is not a time like {forms}.") from None


scope_options = options(
    click.option("--actor", metavar="NAME", help="Who rolled, defended or helped."),
    click.option("--character", metavar="CHARACTER", help="Whose sheet was used: an id or a name."),
    click.option("--author", metavar="KEY", help="The key that rolled: its id or its name."),
    click.option("--tag", help="A tag that the roll has, in any letter case."),
    click.option(
        "--since",
        type=_read_moment,
        metavar="TIME",
        help="From this time, such as 2026-03-03 or today.",
    ),
    click.option(
        "--until", type=_read_moment, metavar="TIME", help="Up to this time, but not including it."
    ),
)


def campaign_filters(flags: Mapping[str, Any], rollbook: Rollbook) -> Filters:
    """The flags that were given, with ids for names. The log is read only where no list will do."""

    def characters(text: str) -> Iterable[Named]:
        in_play = list(rollbook.characters())
        # One that has retired, or been renamed, is only in the log.
        return (
            in_play if ids_meant(text, in_play) else bodies_of("character_set", whole_log(rollbook))
        )

    return _with_ids(flags, lambda: every_key(rollbook), characters)


def export_filters(flags: Mapping[str, Any], log: Callable[[], Iterable[Entry]]) -> Filters:
    """The same for an export, whose entries `log` gives from the first each time it is called."""
    return _with_ids(
        flags, lambda: bodies_of("key_issued", log()), lambda _: bodies_of("character_set", log())
    )


def _with_ids(
    flags: Mapping[str, Any],
    keys: Callable[[], Iterable[Named]],
    characters: Callable[[str], Iterable[Named]],
) -> Filters:
    filters = {name: value for name, value in flags.items() if value and str(value).strip()}
    if author := filters.get("author"):
        # Revoked keys count, since their rolls are still in the log.
        filters["author"] = id_of(author, chain([_ADMIN], keys()), "key")
    if character := filters.get("character"):
        filters["character"] = id_of(character, characters(character), "character")
    return filters


def matches(entry: Entry, filters: Filters) -> bool:
    """As the service would judge it. A test holds the two equal."""
    from rollbook.inputs.fields import fold, spelling  # Only a filtered feed waits for pydantic.

    if entry["kind"] != "roll":
        return False
    body = entry["body"] or {}
    request, result = body.get("request", {}), body.get("result", {})
    actor = entry["explanation"] and entry["explanation"].get("actor")
    sides = [result[role] for role in ("attacker", "defender", "helper") if role in result]
    helpers = [helper for side in sides for helper in side.get("helpers", [])]
    others = [result["defender"], *helpers] if "defender" in result else helpers
    names = [name for name in (actor, *(each["name"] for each in others)) if name]
    at = datetime.fromisoformat(entry["at"])

    def passes(name: str, wanted: Any) -> bool:
        match name:
            case "actor" | "tag":
                among = names if name == "actor" else request.get("tags", [])
                return fold(wanted.strip()) in map(fold, among)
            case "character":
                return any(each.get("character") == wanted for each in (request, *sides, *helpers))
            case "system" | "outcome":
                return spelling(wanted) == spelling((request | result).get(name, ""))
            case "since" | "until":
                return bool(at >= wanted) == (name == "since")
        return bool(entry["author"] == wanted)

    return all(passes(*each) for each in filters.items())
