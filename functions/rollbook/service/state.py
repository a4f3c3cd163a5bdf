"""A campaign's state, as the ledger sees it and as the store keeps it."""

from typing import cast

from rollbook.inputs.fields import is_id
from rollbook.ledger.state import ADMIN, Campaign, Key, Links, Record
from rollbook.proof.chain import Entry
from rollbook.service import layout
from rollbook.service.transaction import Transaction
from rollbook.store.base import Store, Unavailable


class TornRead(Unavailable):
    """Part of a commit was seen and part was not. Reading again will settle it."""


class StoredState:
    def __init__(self, store: Store, campaign_id: str) -> None:
        self.id = campaign_id
        self.transaction = Transaction(store)

    @property
    def campaign(self) -> Campaign:
        stored = self.transaction.read(layout.head(self.id))
        return Campaign(**stored["campaign"]) if stored else Campaign.unopened(self.id)

    @campaign.setter
    def campaign(self, campaign: Campaign) -> None:
        self.transaction.update(layout.head(self.id), campaign=campaign._asdict())

    def key(self, key_id: str) -> Key | None:
        if key_id == ADMIN.id:
            return ADMIN
        stored = self.transaction.read(layout.key(self.id, key_id)) if is_id(key_id) else None
        return Key(**stored["key"]) if stored else None

    def put_key(self, key: Key) -> None:
        self.transaction.update(layout.key(self.id, key.id), key=key._asdict())

    def record(self, seq: int) -> Record:
        self.load_records([seq])
        entry = self.transaction.read(layout.entry(self.id, seq))
        if entry is None:
            raise TornRead(f"entry {seq} is not there yet")
        links = self.transaction.read(layout.links(self.id, seq)) or {}
        return Record(cast("Entry", entry), links)

    def put_links(self, seq: int, links: Links) -> None:
        self.transaction.write(layout.links(self.id, seq), links)

    def load_records(self, seqs: list[int]) -> None:
        self.transaction.load(
            *(address(self.id, seq) for seq in seqs for address in (layout.entry, layout.links))
        )

    def records(self, seqs: list[int]) -> list[Record]:
        self.load_records(seqs)
        return [self.record(seq) for seq in seqs]

    def uncached(self) -> "StoredState":
        """For reading many entries, which this one would otherwise keep in memory."""
        return StoredState(self.transaction.store, self.id)
