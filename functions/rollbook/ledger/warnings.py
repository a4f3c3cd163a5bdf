"""What a reader of one entry might miss because it is in another: worked out on reading."""

from collections.abc import Callable, Iterator

from rollbook.ledger.citations import VOIDED_BY
from rollbook.ledger.kind import EntryExplanation
from rollbook.ledger.kinds.corrections import ROLL_VOIDED
from rollbook.ledger.kinds.rolls import ROLL
from rollbook.ledger.recorded import RecordedRoll
from rollbook.ledger.state import Links, Record
from rollbook.rules.registry import LINKS

Readable = Callable[[int], Record | None]
"""The entry with that `seq`, if the caller may read it."""
LinksOf = Callable[[int], Links]
"""Those links of the entry with that `seq` that the caller may see."""


def rests_on(record: Record) -> list[int]:
    """The entries that its warnings are about."""
    if record.entry["kind"] == ROLL_VOIDED.name:
        return [record.body["seq"]]
    return RecordedRoll.of(record).parts if record.entry["kind"] == ROLL.name else []


def with_warnings(
    explanation: EntryExplanation, record: Record, readable: Readable, links_of: LinksOf
) -> EntryExplanation:
    if warnings := list(_warnings_for(record, readable, links_of)):
        explanation["warnings"] = [*explanation.get("warnings", []), *warnings]
    return explanation


def _warnings_for(record: Record, readable: Readable, links_of: LinksOf) -> Iterator[str]:
    if record.entry["kind"] == ROLL_VOIDED.name:
        yield from _about_a_void(record.body["seq"], links_of)
    elif record.entry["kind"] == ROLL.name:
        yield from _about_a_roll(record, readable, links_of)


def _about_a_void(seq: int, links_of: LinksOf) -> Iterator[str]:
    for link, user in links_of(seq).items():
        if link in LINKS:
            yield f"Entry {seq} was used in entry {user}, which this does not void."


def _about_a_roll(roll: Record, readable: Readable, links_of: LinksOf) -> Iterator[str]:
    parts = rests_on(roll)
    if not parts and not roll.body["dice"]:
        yield "No dice were rolled."
    for seq in parts:
        if void := links_of(seq).get(VOIDED_BY.name):
            yield f"Its part in entry {seq} was voided, by entry {void}."
        part = readable(seq)
        if part and any(group["source"] == "physical" for group in part.body["dice"]):
            yield f"Its part in entry {seq} used typed faces."
