"""Building a campaign's documents again from a backup of its log.

A backup may have caught part of a later commit, and so may one of DynamoDB's own. So whatever the
log implies (keys, links, pointers) is worked out afresh, by the code that first wrote it.
"""

from rollbook.ledger.apply import apply
from rollbook.ledger.keys import find_key
from rollbook.ledger.recorded import RecordedRoll
from rollbook.ledger.state import ADMIN, Kind, Record
from rollbook.operations.backup import in_chunks
from rollbook.operations.deployment import documents_in
from rollbook.proof.canonical import digest, sha256_hex
from rollbook.proof.chain import Entry, Head, header_bytes
from rollbook.service import layout
from rollbook.service.index import add_pointers
from rollbook.service.log import walk
from rollbook.service.state import StoredState, TornRead
from rollbook.store.base import ABSENT, Change, Store

_NO_TOKEN = ""
"""The hash of none."""


class Damaged(Exception):
    """The backup does not hold this campaign whole."""


def rebuild(backup: Store, campaign: str, into: Store, *, keep_tokens: bool) -> Head:
    """As of the backup's head, which is returned. Its seeds are still those of the backup."""
    saved = StoredState(backup, campaign)
    head = saved.campaign.head
    if not head["seq"]:
        raise Damaged("its head is missing")
    try:
        for record in walk(saved, range(1, head["seq"] + 1), page_size=500):
            _replay(StoredState(into, campaign), record.entry)
    except TornRead:
        missing = StoredState(into, campaign).campaign.head["seq"] + 1
        raise Damaged(f"entry {missing} is missing") from None
    if StoredState(into, campaign).campaign.head != head:
        raise Damaged("its log does not end in its head")
    _copy_seeds(saved, StoredState(into, campaign))
    _set_tokens(saved, into, keep_tokens)
    _copy_requests(saved, into)
    return head


def _replay(state: StoredState, entry: Entry) -> None:
    if (entry["prev"], entry["body_hash"], entry["hash"]) != (
        state.campaign.head["hash"],
        digest(entry["body"]),
        sha256_hex(header_bytes(entry)),
    ):
        raise Damaged(f"entry {entry['seq']} has been altered")
    record = Record(entry, {})
    cites = RecordedRoll(record.body).request().citations() if entry["kind"] == Kind.ROLL else []
    author = ADMIN if entry["author"] == ADMIN.id else find_key(state, entry["author"])
    state.transaction.write(layout.entry(state.id, entry["seq"]), dict(entry))
    apply(state, entry, cites)
    add_pointers(state, author, [record])
    state.transaction.commit()


def _copy_seeds(saved: StoredState, state: StoredState) -> None:
    address = layout.head(state.id)
    state.transaction.update(address, seeds=(saved.transaction.read(address) or {})["seeds"])
    state.transaction.commit()


def _set_tokens(saved: StoredState, into: Store, keep: bool) -> None:
    for address, version, data in documents_in(into, layout.partition(saved.id), layout.KEY_PREFIX):
        before = saved.transaction.read(address)
        # They differ if the key was revoked while the backup was being taken.
        kept = before["token_hash"] if keep and before and before["key"] == data["key"] else None
        into.commit([Change(address, version, data | {"token_hash": kept or _NO_TOKEN})])


def _copy_requests(saved: StoredState, into: Store) -> None:
    last = saved.campaign.head["seq"]
    requests = documents_in(saved.transaction.store, layout.partition(saved.id), "request#")
    for some in in_chunks(each for each in requests if each.data["seqs"][-1] <= last):
        into.commit([Change(each.address, ABSENT, each.data) for each in some])
