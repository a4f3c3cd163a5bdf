"""The campaign's state as the audit rebuilds it, with bodies left in the file until needed."""

from contextlib import suppress
from typing import IO, Any, cast

from rollbook.inputs.model import Json
from rollbook.ledger.kinds.corrections import ENTRY_UNSEALED
from rollbook.ledger.kinds.seeds import SEED_REVEALED
from rollbook.ledger.recorded import request_of
from rollbook.ledger.state import Campaign, Collection, ItemT, Links, Record, State
from rollbook.proof.canonical import digest
from rollbook.proof.chain import Entry
from rollbook.proof.stream import commitment_to
from rollbook.verify.files import Export
from rollbook.verify.report import FAULTS, Unreadable


class AuditedState(State):
    def __init__(self, file: IO[bytes]) -> None:
        kinds = (SEED_REVEALED.name.encode(), ENTRY_UNSEALED.name.encode())
        self.export = Export(file, wanted=kinds)
        self.campaign = Campaign.unopened(self.export.first_line["campaign"])
        self.links: dict[int, Links] = {}
        self.unknown_effects: set[int] = set()
        """Entries whose effect on others is unknown: sealed, or from a later version."""
        self.seeds: dict[str, bytes] = {}
        """By commitment."""
        self.at_hand: dict[int, Json] = {}
        """The entries around the one being checked, which are the likeliest to be cited."""
        self._items: dict[tuple[str, str], Any] = {}
        self._unsealed_at: dict[int, int] = {}
        for place in self.export.ahead:
            # Whatever is wrong with the line is reported when the audit reaches it.
            with suppress(Unreadable, KeyError, TypeError, ValueError):
                self._look_ahead(place, self.export.line(place))

    def get(self, collection: Collection[ItemT], item_id: str) -> ItemT | None:
        return self._items.get((collection.name, item_id))

    def put(self, collection: Collection[ItemT], item: ItemT) -> None:
        self._items[collection.name, item.id] = item

    def record(self, seq: int) -> Record:
        return Record(cast("Entry", self.entry(seq)), self.links.get(seq, {}))

    def put_links(self, seq: int, links: Links) -> None:
        self.links[seq] = links

    def read_requests(self, rolls: dict[int, Json]) -> None:
        """Ahead of their turn. Any that cannot be read is tried again then, and refused."""
        self.requests = {}
        for seq, entry in rolls.items():
            with suppress(*FAULTS):
                if request := request_of(entry["body"]):
                    self.requests[seq] = request

    def entry(self, seq: int) -> Json:
        """With its body, if either it or a later entry shows that."""
        if seq in self.at_hand:
            return self.at_hand[seq]
        entry = self.export.line(seq)
        if entry.setdefault("body", None) is None and seq in self._unsealed_at:
            with suppress(Unreadable, KeyError, TypeError, ValueError, RecursionError):
                body = self.export.line(self._unsealed_at[seq])["body"]["body"]
                if digest(body) == entry["body_hash"]:
                    entry["body"] = body
        return entry

    def _look_ahead(self, place: int, entry: Json) -> None:
        """Seeds and bodies come after what they open. Hashes vouch for both, so take them early."""
        body = entry["body"]
        if entry["kind"] == ENTRY_UNSEALED.name:
            self._unsealed_at.setdefault(body["seq"], place)
            body = body["body"]
        seed = bytes.fromhex(body["seed"])
        self.seeds[commitment_to(seed)] = seed
