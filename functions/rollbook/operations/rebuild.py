"""Building a campaign's documents again from a backup of its log.

A backup may have caught part of a later commit, and so may one of DynamoDB's own. So whatever the
log implies (keys, links, pointers) is worked out afresh, by the code that first wrote it. Then
each saved document is looked at in turn, for what the log does not imply.
"""

from typing import NamedTuple

from rollbook.inputs.model import Json
from rollbook.ledger.kinds.keys import find_key
from rollbook.ledger.registry import apply, understands
from rollbook.ledger.state import Record
from rollbook.operations.backup import in_chunks
from rollbook.operations.deployment import documents_in
from rollbook.proof.canonical import digest, sha256_hex
from rollbook.proof.chain import Entry, header_bytes
from rollbook.refusals import Refusal
from rollbook.service import layout
from rollbook.service.index import add_pointers
from rollbook.service.log import walk
from rollbook.service.state import StoredState, TornRead
from rollbook.service.transaction import Transaction, overlaid
from rollbook.store.base import Change, Document, Store

_NO_TOKEN = ""
"""The hash of none."""


class Damaged(Exception):
    """The backup does not hold this campaign whole."""


class Rebuilt(NamedTuple):
    last_seq: int
    unknown_entries: set[int]
    unknown_documents: set[str]
    """By the first word of their sort keys. Both are a later version's, and kept as they are."""


def rebuild(backup: Store, campaign: str, into: Store, *, keep_tokens: bool) -> Rebuilt:
    """As of the backup's head. Its seeds are still those of the backup."""
    saved = StoredState(backup, campaign)
    rebuilt = Rebuilt(saved.campaign.head["seq"], _replay_log(saved, into), set())
    documents = documents_in(backup, layout.partition(campaign))
    for some in in_chunks(each for each in documents if layout.type_of(each.address) != "entry"):
        transaction = Transaction(into)
        transaction.load(*(each.address for each in some))
        for document in some:
            replayed = transaction.read(document.address)
            restored = _restored(document, replayed, rebuilt)
            if restored is not None and restored != replayed:
                transaction.write(document.address, restored)
        transaction.commit()
    _set_tokens(saved, into, keep_tokens)
    return rebuilt


def _replay_log(saved: StoredState, into: Store) -> set[int]:
    """Returns the entries that this version does not understand."""
    head, unknown = saved.campaign.head, set()
    if not head["seq"]:
        raise Damaged("its head is missing")
    try:
        for record in walk(saved, range(1, head["seq"] + 1), page_size=500):
            _replay(StoredState(into, saved.id), record.entry, saved)
            if not understands(record.entry["kind"], record.body):
                unknown.add(record.entry["seq"])
    except TornRead:
        missing = StoredState(into, saved.id).campaign.head["seq"] + 1
        raise Damaged(f"entry {missing} is missing") from None
    if StoredState(into, saved.id).campaign.head != head:
        raise Damaged("its log does not end in its head")
    return unknown


def _replay(state: StoredState, entry: Entry, saved: StoredState) -> None:
    if (entry["prev"], entry["body_hash"], entry["hash"]) != (
        state.campaign.head["hash"],
        digest(entry["body"]),
        sha256_hex(header_bytes(entry)),
    ):
        raise Damaged(f"entry {entry['seq']} has been altered")
    state.transaction.write(layout.entry(state.id, entry["seq"]), dict(entry))
    try:
        # An entry of an unknown kind may have issued the key.
        author = state.key(entry["author"]) or find_key(saved, entry["author"])
        apply(state, entry)
    except Refusal:
        raise Damaged(f"entry {entry['seq']} rests on what only a later version can read") from None
    add_pointers(state, author, [Record(entry, {})])
    state.transaction.commit()


def _restored(saved: Document, replayed: Json | None, rebuilt: Rebuilt) -> Json | None:
    """What the document is to hold, given what the log made of it; `None` to leave it out."""
    data, unknown = saved.data, rebuilt.unknown_entries
    match layout.type_of(saved.address):
        case "head" | "item" if unknown:  # Those entries may have made it, or changed it.
            return data
        case "head" | "item":
            return replayed and overlaid(data, replayed)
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
        before = saved.transaction.read(address)
        # They differ if the key was revoked while the backup was being taken.
        kept = before["token_hash"] if keep and before and before["key"] == data["key"] else None
        into.commit([Change(address, version, data | {"token_hash": kept or _NO_TOKEN})])
