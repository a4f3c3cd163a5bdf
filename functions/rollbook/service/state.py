"""A campaign's state, as the ledger sees it and as the store keeps it."""

from typing import cast

from rollbook.inputs.fields import is_id
from rollbook.inputs.model import Json
from rollbook.ledger.state import Campaign, Collection, ItemT, Links, Record, State
from rollbook.proof.chain import Entry, Head
from rollbook.service import layout
from rollbook.service.transaction import Transaction
from rollbook.store.base import Address, Store, Unavailable


class TornRead(Unavailable):
    """Part of a commit was seen and part was not. Reading again will settle it."""


class StoredState(State):
    """Fields that a later version stored are left out of what is read, and kept by what is put."""

    def __init__(self, store: Store, campaign_id: str) -> None:
        self.id = campaign_id
        self.transaction = Transaction(store)
        self._appended: dict[int, Record] = {}

    @property
    def campaign(self) -> Campaign:
        stored = self.transaction.read(layout.head(self.id))
        return campaign_in(stored) if stored else Campaign.unopened(self.id)

    @campaign.setter
    def campaign(self, campaign: Campaign) -> None:
        self.transaction.update(layout.head(self.id), campaign=campaign._asdict())

    @property
    def deletion(self) -> Entry | None:
        """Its last entry, if the campaign has been deleted."""
        return deletion_in(self.transaction.read(layout.head(self.id)) or {})

    def get(self, collection: Collection[ItemT], item_id: str) -> ItemT | None:
        address = layout.item(self.id, collection, item_id)
        stored = self.transaction.read(address) if is_id(item_id) else None
        return item_in(stored, collection) if stored else None

    def put(self, collection: Collection[ItemT], item: ItemT) -> None:
        address = layout.item(self.id, collection, item.id)
        self.transaction.update(address, **{collection.name: item._asdict()})

    def token_hash(self, key_id: str) -> str:
        """It is empty for a key that only the admin token opens."""
        stored = self.transaction.read(layout.key(self.id, key_id)) or {}
        return str(stored.get("token_hash", ""))

    def put_entry(self, entry: Entry) -> None:
        self.transaction.write(layout.entry(self.id, entry["seq"]), dict(entry))
        self._appended[entry["seq"]] = Record(entry, {})

    def record(self, seq: int) -> Record:
        if seq in self._appended:  # The store cannot have links to it yet, so it is not asked.
            return self._appended[seq]
        self.load_records([seq])
        entry = self.transaction.read(layout.entry(self.id, seq))
        if entry is None:
            raise TornRead(f"entry {seq} is not there yet")
        links = self.transaction.read(layout.links(self.id, seq)) or {}
        return Record(cast("Entry", entry), links)

    def put_links(self, seq: int, links: Links) -> None:
        self.transaction.write(layout.links(self.id, seq), links)
        if seq in self._appended:
            self._appended[seq] = self._appended[seq]._replace(links=links)

    def load_records(self, seqs: list[int], *also: Address) -> None:
        stored = (seq for seq in seqs if seq not in self._appended)
        self.transaction.load(
            *(each for seq in stored for each in layout.record(self.id, seq)), *also
        )

    def records(self, seqs: list[int]) -> list[Record]:
        self.load_records(seqs)
        return [self.record(seq) for seq in seqs]

    def peek(self, seqs: list[int]) -> dict[int, Record]:
        """Those that are not at hand are read, and not kept."""
        held = [seq for seq in seqs if self.transaction.holds(layout.entry(self.id, seq))]
        records = self.records(held) + self.uncached().records(sorted({*seqs} - {*held}))
        return {record.entry["seq"]: record for record in records}

    def uncached(self) -> "StoredState":
        """For reading many entries, which this one would otherwise keep in memory."""
        return StoredState(self.transaction.store, self.id)


def deletion_in(head: Json) -> Entry | None:
    return head.get("deleted")


def is_deleted(store: Store, campaign: str) -> bool:
    """Its listing tells, if its head is too damaged to."""
    head, listing = layout.head(campaign), layout.deleted_listing(campaign)
    found = store.get([head, listing])
    data = found[head].data if head in found else {}
    return "campaign" not in data and ("deleted" in data or listing in found)


def campaign_in(head: Json) -> Campaign:
    if last := deletion_in(head):
        ended = Head(seq=last["seq"], hash=last["hash"])
        return Campaign.unopened(last["campaign"])._replace(head=ended, latest_at=last["at"])
    return from_known_fields(Campaign, head["campaign"])


def item_in(document: Json, collection: Collection[ItemT]) -> ItemT:
    return from_known_fields(collection.item_type, document[collection.name])


def from_known_fields(item_type: type[ItemT], stored: Json) -> ItemT:
    known = item_type.__annotations__
    if not stored.keys() <= known.keys():
        stored = {name: stored[name] for name in stored.keys() & known.keys()}
    return item_type(**stored)
