"""What a caller sees of the log. Every entry that leaves the service passes through `show`."""

from collections.abc import Iterable
from typing import cast

from typing_extensions import TypedDict

from rollbook.inputs.model import Json
from rollbook.ledger.access import may_read, reads_everything
from rollbook.ledger.kind import EntryExplanation
from rollbook.ledger.registry import LINKS, explain
from rollbook.ledger.state import Key, Links, Record
from rollbook.ledger.warnings import rests_on, with_warnings
from rollbook.proof.chain import Entry
from rollbook.service.state import StoredState

_ENTRY_FIELDS = frozenset(Entry.__annotations__)


# It also has a field for each of the ledger's `LINKS`.
class EntryView(Entry):
    """An entry, with what is worked out on reading and is not signed."""

    explanation: EntryExplanation | None


class Entries(TypedDict):
    """Consecutive entries, written together."""

    items: list[EntryView]


def show(state: StoredState, key: Key, records: list[Record]) -> list[EntryView]:
    reading = _Reading(state, key, records)
    return [reading.view(record) for record in records]


class _Reading:
    """Some entries, and the others that decide how `key` sees them."""

    def __init__(self, state: StoredState, key: Key, records: list[Record]) -> None:
        self._state = state
        self._key = key
        self._records = {record.entry["seq"]: record for record in records}
        self._load(seq for each in records if may_read(key, each) for seq in rests_on(each))
        if not reads_everything(key):
            self._load(seq for each in self._records.values() for seq in _links_of(each).values())

    def view(self, record: Record) -> EntryView:
        entry, readable = record.entry, may_read(self._key, record)
        # A field that a later version stored might say something of the body.
        shown = entry if readable else {k: it for k, it in entry.items() if k in _ENTRY_FIELDS}
        view: Json = {
            **shown,
            "body": record.body if readable else None,
            "explanation": self._explanation(record) if readable else None,
            **dict.fromkeys(LINKS),
            **self._links(entry["seq"]),
        }
        return cast("EntryView", view)

    def _explanation(self, record: Record) -> EntryExplanation:
        explanation = explain(record.entry["kind"], record.body)
        return with_warnings(explanation, record, self._readable, self._links)

    def _links(self, seq: int) -> Links:
        """A link repeats something from the entry that made it, so it is as hidden as that."""
        return {
            link: by
            for link, by in _links_of(self._records[seq]).items()
            if reads_everything(self._key)
            or self._readable(by)
            or (link in LINKS and LINKS[link].always_shown and self._readable(seq))
        }

    def _readable(self, seq: int) -> Record | None:
        record = self._records[seq]
        return record if may_read(self._key, record) else None

    def _load(self, seqs: Iterable[int]) -> None:
        if wanted := sorted(set(seqs) - self._records.keys()):
            self._records |= self._state.peek(wanted)


def _links_of(record: Record) -> Links:
    """Whatever else a later version keeps with them cannot be shown, as it may be hidden."""
    return {link: seq for link, seq in record.links.items() if isinstance(seq, int)}
