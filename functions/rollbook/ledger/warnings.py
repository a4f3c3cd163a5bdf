"""What a reader of one entry might miss because it is in another: worked out on reading."""

from collections.abc import Callable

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
    about = _ABOUT.get(record.entry["kind"])
    if about and (warnings := about(record, readable, links_of)):
        explanation["warnings"] = [*explanation.get("warnings", []), *warnings]
    return explanation


def _about_a_void(void: Record, readable: Readable, links_of: LinksOf) -> list[str]:
    seq = void.body["seq"]
    users = [user for link, user in links_of(seq).items() if link in LINKS]
    return [f"Entry {seq} was used in entry {user}, which this does not void." for user in users]


def _about_a_roll(roll: Record, readable: Readable, links_of: LinksOf) -> list[str]:
    parts = rests_on(roll)
    warnings = [] if parts or roll.body["dice"] else ["No dice were rolled."]
    for seq in parts:
        if void := links_of(seq).get(VOIDED_BY.name):
            warnings.append(f"Its part in entry {seq} was voided, by entry {void}.")
        part = readable(seq)
        if part and any(group["source"] == "physical" for group in part.body["dice"]):
            warnings.append(f"Its part in entry {seq} used typed faces.")
    return warnings


_ABOUT = {ROLL_VOIDED.name: _about_a_void, ROLL.name: _about_a_roll}
