"""Building a campaign's documents again from a backup of its log, which has been checked.

A backup may have caught part of a later commit, and so may one of DynamoDB's own. So whatever the
log implies (keys, links, pointers) is worked out afresh, by the code that first wrote it. Then
each saved document is looked at in turn, for what the log does not imply.
"""

from contextlib import suppress
from itertools import islice
from typing import NamedTuple, cast

from rollbook.inputs.model import Json
from rollbook.ledger.kinds.keys import find_key
from rollbook.ledger.kinds.rolls import ROLL
from rollbook.ledger.recorded import RollBody, nonce_of
from rollbook.ledger.registry import apply, understands
from rollbook.ledger.state import SEED_NAMES, Record
from rollbook.operations.deployment import documents_in
from rollbook.operations.documents import (
    data_at,
    entries_in,
    in_chunks,
    is_of_an_invite,
    is_well_formed,
    well_formed_at,
)
from rollbook.operations.seeds import NO_RECIPE
from rollbook.proof.chain import Entry
from rollbook.refusals import Refusal
from rollbook.service import layout
from rollbook.service.index import add_pointers
from rollbook.service.state import StoredState
from rollbook.service.tokens import with_token_hash
from rollbook.service.transaction import Transaction, overlaid
from rollbook.store.base import MAX_CHANGES, Change, Document, Store
from rollbook.verify.report import FAULTS, reason_for

_NO_TOKEN = ""
"""The hash of none."""
_SPENT = {"call": "", "fingerprint": "", "seqs": []}
"""For a request whose record is lost. It matches no retry, so that is refused, not done twice."""


class CannotRebuild(Exception):
    """Its text says why."""


class Rebuilt(NamedTuple):
    last_seq: int
    unknown_entries: set[int]
    unknown_documents: set[str]
    """By the first word of their sort keys. Both are a later version's, and kept as they are."""


def rebuild(
    backup: Store, campaign: str, into: Store, *, keep_tokens: bool, up_to: int | None = None
) -> Rebuilt:
    """As of the backup's head, and with its seeds; or as of entry `up_to`, with `NO_RECIPE`."""
    saved = StoredState(backup, campaign)
    last = up_to or (data_at(backup, layout.head(campaign)) or {})["campaign"]["head"]["seq"]
    rebuilt = Rebuilt(last, _replay_log(saved, last, into), set())
    # Entries that this version cannot read may have made the head and the items, or changed them.
    as_saved = bool(rebuilt.unknown_entries) and not up_to
    documents = documents_in(backup, layout.partition(campaign))
    wanted = (it for it in documents if layout.type_of(it.address) != "entry")
    for some in in_chunks((it for it in wanted if not is_of_an_invite(it)), MAX_CHANGES):
        transaction = Transaction(into)
        transaction.load(*(each.address for each in some))
        for document in some:
            replayed = transaction.read(document.address)
            restored = _restored(document, replayed, rebuilt, as_saved=as_saved)
            if restored is not None and restored != replayed:
                transaction.write(document.address, restored)
        transaction.commit()
    _set_tokens(saved, into, keep_tokens)
    if up_to:
        transaction = Transaction(into)
        transaction.update(layout.head(campaign), seeds=dict.fromkeys(SEED_NAMES, NO_RECIPE))
        transaction.commit()
    return rebuilt


def _replay_log(saved: StoredState, last: int, into: Store) -> set[int]:
    """Returns the entries that this version does not understand."""
    unknown = set()
    for entry in islice(entries_in(saved.transaction.store, saved.id), last):
        try:
            _replay(StoredState(into, saved.id), cast("Entry", entry), saved)
            if not understands(entry["kind"], entry["body"]):
                unknown.add(entry["seq"])
        except Refusal:
            why = "rests on what only a later version can read"
            raise CannotRebuild(f"entry {entry['seq']} {why}") from None
        except FAULTS as fault:
            why = f"cannot be applied: {reason_for(fault)}"
            raise CannotRebuild(f"entry {entry['seq']} {why}") from None
    return unknown


def _replay(state: StoredState, entry: Entry, saved: StoredState) -> None:
    state.transaction.write(layout.entry(state.id, entry["seq"]), dict(entry))
    # An entry of an unknown kind may have issued the key.
    author = state.key(entry["author"]) or find_key(saved, entry["author"])
    apply(state, entry)
    add_pointers(state, author, [Record(entry, {})])
    if entry["kind"] == ROLL.name:
        _spend_nonce(state, entry)
    state.transaction.commit()


def _spend_nonce(state: StoredState, entry: Entry) -> None:
    """A log in which one was used twice would never verify again."""
    with suppress(*FAULTS):  # A later version may draw in another way.
        nonce = nonce_of(cast("RollBody", entry["body"]))
        address = layout.request(state.id, entry["author"], nonce)
        if nonce.by == "client" and state.transaction.read(address) is None:
            state.transaction.write(address, _SPENT)


def _restored(
    saved: Document, replayed: Json | None, rebuilt: Rebuilt, *, as_saved: bool
) -> Json | None:
    """What the document is to hold, given what the log made of it; `None` to leave it be."""
    data, unknown, kind = saved.data, rebuilt.unknown_entries, layout.type_of(saved.address)
    if not is_well_formed(saved.address, data):
        if kind != "request" and as_saved:
            raise CannotRebuild(f"only a later version can make {saved.address.sort} again")
        return _SPENT if kind == "request" else None
    match kind:
        case "head" | "item":
            return data if as_saved else replayed and overlaid(data, replayed)
        case "links":
            kept = {name: it for name, it in data.items() if type(it) is not int or it in unknown}
            return kept | (replayed or {}) if kept else replayed
        case "index":
            return replayed or (data if unknown.intersection(data["seqs"]) else None)
        case "request":
            return None if max(data.get("seqs", ()), default=0) > rebuilt.last_seq else data
        case _:
            rebuilt.unknown_documents.add(saved.address.sort.partition("#")[0])
            return data


def _set_tokens(saved: StoredState, into: Store, keep: bool) -> None:
    documents = documents_in(into, *layout.key(saved.id, ""))
    for address, version, data in (each for each in documents if layout.type_of(each.address)):
        before = well_formed_at(saved.transaction.store, address) or {}
        # They differ if the key was revoked after the last entry that is restored.
        kept = before.get("token_hash") if keep and before.get("key") == data["key"] else None
        into.commit([Change(address, version, with_token_hash(data, kept or _NO_TOKEN))])
