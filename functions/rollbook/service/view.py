"""What a caller sees of the log. Every entry that leaves the service passes through `show`."""

from typing import cast

from typing_extensions import TypedDict

from rollbook.inputs.model import Json
from rollbook.ledger.access import may_read, reads_everything
from rollbook.ledger.kind import EntryExplanation
from rollbook.ledger.registry import LINKS, explain
from rollbook.ledger.state import Key, Links, Record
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
    # A link repeats something from the body of the entry that made it, so it is as hidden as that.
    linking = sorted({seq for record in records for seq in _links_of(record).values()})
    if not reads_everything(key):
        linking = [
            each.entry["seq"] for each in state.uncached().records(linking) if may_read(key, each)
        ]
    return [_view(record, may_read(key, record), set(linking)) for record in records]


def _links_of(record: Record) -> Links:
    """Whatever else a later version keeps with them cannot be shown, as it may be hidden."""
    return {link: seq for link, seq in record.links.items() if isinstance(seq, int)}


def _view(record: Record, readable: bool, readable_links: set[int]) -> EntryView:
    entry = record.entry
    # A field that a later version stored might say something of the body.
    shown = entry if readable else {name: it for name, it in entry.items() if name in _ENTRY_FIELDS}
    view: Json = {
        **shown,
        "body": record.body if readable else None,
        "explanation": explain(entry["kind"], record.body) if readable else None,
        **dict.fromkeys(LINKS),
        **{link: seq for link, seq in _links_of(record).items() if seq in readable_links},
    }
    return cast("EntryView", view)
