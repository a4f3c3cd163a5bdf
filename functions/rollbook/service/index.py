"""Finding an actor's rolls without reading the log.

There are three indexes, and a caller searches only those whose every roll they may read. So the
work that a search does, and where its cursor stops, say nothing of the rolls that they may not.

- `open`, by actor: public rolls, and unsealed ones.
- `sealed`, by actor: the rest, for the GM and auditors.
- `own`, by key: a player's private rolls. It takes one pointer for a whole batch, as one for each
  roll and name would overfill the transaction.
"""

import heapq
from collections.abc import Iterator
from itertools import groupby

from rollbook.ledger.access import reads_everything
from rollbook.ledger.kinds.corrections import ENTRY_UNSEALED
from rollbook.ledger.kinds.rolls import ROLL
from rollbook.ledger.recorded import RecordedRoll
from rollbook.ledger.state import Key, Record
from rollbook.service import layout
from rollbook.service.state import StoredState

MAX_APPEND = 25
"""The most entries that one commit holds."""


def add_pointers(state: StoredState, author: Key, appended: list[Record]) -> None:
    for record in appended:
        if record.entry["kind"] == ROLL.name:
            _point_at(state, record, sealed=record.entry["sealed"])
        elif record.entry["kind"] == ENTRY_UNSEALED.name:
            unsealed = state.record(record.body["seq"])
            if unsealed.entry["kind"] == ROLL.name:
                _point_at(state, unsealed, sealed=False)

    own = [each.entry["seq"] for each in appended if each.body.get("reader") == author.id]
    if own and not reads_everything(author):
        address = layout.pointer(state.id, layout.own_index(author.id), own[0])
        state.transaction.write(address, {"seqs": own})


def candidates(
    state: StoredState, key: Key, folded_name: str, span: range, page_size: int
) -> Iterator[int]:
    """In `span` and in its order, every roll of the actor's that `key` may read, and some more."""
    hidden = (
        layout.actor_index(folded_name, sealed=True)
        if reads_everything(key)
        else layout.own_index(key.id)
    )
    indexes = (layout.actor_index(folded_name, sealed=False), hidden)
    # The latest commit's pointers may not all be visible yet, and a cursor must not pass one by.
    last = state.campaign.head["seq"]
    latest = [seq for seq in range(last - MAX_APPEND + 1, last + 1)[:: span.step] if seq in span]
    found = (_read_index(state, index, span, page_size) for index in indexes)
    return (seq for seq, _ in groupby(heapq.merge(latest, *found, reverse=span.step < 0)))


def _point_at(state: StoredState, roll: Record, *, sealed: bool) -> None:
    seq = roll.entry["seq"]
    for name in sorted(RecordedRoll.of(roll).found_under()):
        index = layout.actor_index(name, sealed=sealed)
        state.transaction.write(layout.pointer(state.id, index, seq), {"seqs": [seq]})


def _read_index(state: StoredState, index: str, span: range, page_size: int) -> Iterator[int]:
    if not span:
        return
    first, last = sorted((span[0], span[-1]))
    # A pointer lies at the first of its rolls, which may come before the span.
    low = layout.pointer(state.id, index, max(first - MAX_APPEND, 0))
    high = layout.pointer(state.id, index, last)
    pointers = state.transaction.store.range(
        low.partition, low.sort, high.sort, page_size=page_size, descending=span.step < 0
    )
    for pointer in pointers:
        yield from (seq for seq in pointer.data["seqs"][:: span.step] if seq in span)
