"""Which sockets are open: a document for each key, in the partition `sockets#<campaign>`.

Nothing here puts a condition on a campaign's own documents, since that could abort a roll.
"""

from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from rollbook.service import layout
from rollbook.service.context import Clock
from rollbook.service.feed import SOCKET_SECONDS, SOCKETS_OF_A_KEY, Subscriber
from rollbook.store.base import ABSENT, Change, Document, Store, WriteConflict


class Socket(NamedTuple):
    id: str
    """API Gateway's."""
    subscriber: Subscriber
    opened: int
    """In seconds since 1970."""


class Sockets:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock

    def now(self) -> int:
        return int(self._clock.now().timestamp())

    def of(self, campaign: str) -> list[Socket]:
        low = layout.sockets(campaign, "")
        documents = self._store.range(low.partition, low.sort, f"{low.sort}\x7f", page_size=500)
        return [socket for each in documents for socket in self._unexpired(campaign, each)]

    def add(self, socket: Socket) -> list[Socket]:
        """Returns those that had to make room for it, and are now to be closed."""
        campaign, key_id, _ = socket.subscriber
        while True:
            version, held = self._read(campaign, key_id)
            wanted = [*(each for each in held if each.id != socket.id), socket]
            with suppress(WriteConflict):
                self._write(campaign, key_id, version, wanted[-SOCKETS_OF_A_KEY:])
                return wanted[:-SOCKETS_OF_A_KEY]

    def forget(self, campaign: str, key_id: str, ids: Collection[str]) -> None:
        while True:
            version, held = self._read(campaign, key_id)
            kept = [each for each in held if each.id not in ids]
            with suppress(WriteConflict):
                if kept != held:
                    self._write(campaign, key_id, version, kept)
                return

    def _read(self, campaign: str, key_id: str) -> tuple[int, list[Socket]]:
        address = layout.sockets(campaign, key_id)
        found = self._store.get([address]).get(address)
        return (found.version, self._unexpired(campaign, found)) if found else (ABSENT, [])

    def _write(self, campaign: str, key_id: str, version: int, sockets: list[Socket]) -> None:
        listed = [
            {"id": each.id, "token_hash": each.subscriber.token_hash, "opened": each.opened}
            for each in sockets
        ]
        self._store.commit([Change(layout.sockets(campaign, key_id), version, {"sockets": listed})])

    def _unexpired(self, campaign: str, document: Document) -> list[Socket]:
        """Oldest first. The gateway has closed the rest, and the next write leaves them out."""
        key_id = document.address.sort.removeprefix(layout.sockets(campaign, "").sort)
        return [
            Socket(each["id"], Subscriber(campaign, key_id, each["token_hash"]), each["opened"])
            for each in document.data["sockets"]
            if self.now() - each["opened"] <= SOCKET_SECONDS
        ]
