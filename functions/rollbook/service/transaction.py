"""One attempt's reads and writes."""

from rollbook.inputs.model import Json
from rollbook.store.base import ABSENT, Address, Change, Document, Store


class Transaction:
    """Reads each document once, and commits only if none of them has changed since.

    That condition is also what makes a torn read harmless to a write.
    """

    def __init__(self, store: Store) -> None:
        self.store = store
        self._read: dict[Address, Document | None] = {}
        self._written: dict[Address, Json] = {}

    def load(self, *addresses: Address) -> None:
        """Read in one round trip what `read` would take one each for."""
        if wanted := [address for address in dict.fromkeys(addresses) if not self.holds(address)]:
            found = self.store.get(wanted)
            self._read |= {address: found.get(address) for address in wanted}

    @property
    def changes_anything(self) -> bool:
        return bool(self._written)

    def holds(self, address: Address) -> bool:
        return address in self._read or address in self._written

    def read(self, address: Address) -> Json | None:
        if address in self._written:
            return self._written[address]
        self.load(address)
        document = self._read[address]
        return document.data if document else None

    def glance(self, address: Address) -> int:
        """The version of a document on which the commit is not to depend."""
        self.load(address)
        document = self._read.pop(address)
        return document.version if document else ABSENT

    def write(self, address: Address, data: Json) -> None:
        """A document that was not read first is expected not to exist."""
        self._written[address] = data

    def update(self, address: Address, **fields: object) -> None:
        """What `fields` do not name is kept, also within each that is an object."""
        self.write(address, overlaid(self.read(address) or {}, fields))

    def commit(self) -> None:
        self.store.commit(
            [
                Change(address, self._version(address), self._written.get(address))
                for address in self._read | self._written
            ]
        )

    def check(self, *addresses: Address) -> None:
        """Write nothing, and conflict unless these are still as they were read."""
        self.store.commit([Change(it, self._version(it), None) for it in dict.fromkeys(addresses)])

    def _version(self, address: Address) -> int:
        found = self._read.get(address)
        return found.version if found else ABSENT


def overlaid(document: Json, fields: Json) -> Json:
    return document | {
        name: document.get(name, {}) | value if isinstance(value, dict) else value
        for name, value in fields.items()
    }
