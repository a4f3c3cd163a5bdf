"""What requests cost on AWS: `python -m tests.operations.costs` prints the manual's tables.

Units are counted from the items that the real service reads and writes, by DynamoDB's rules.
"""

from collections import Counter
from math import ceil

from rollbook.store.base import Document, to_text
from tests.support.api import admin_of, make_app
from tests.support.cast import ATTACK, FROLON, fight, trait_roll
from tests.support.party import seat_the_party
from tests.support.stores import MemoryStore

# In US dollars, for us-east-1.
A_MILLION_WRITE_UNITS = 0.625
A_MILLION_READ_UNITS = 0.125
A_MILLION_REQUESTS = 1.00 + 0.20  # The gateway's and Lambda's.
A_GB_SECOND = 0.0000133334
A_GB_LOGGED = 0.50
A_GB_MONTH = 0.25 + 0.20  # The table's and its point-in-time recovery's.

# Assumed, not counted.
SECONDS = 0.05
GB_OF_MEMORY = 1
KB_LOGGED = 1.5

PARTITION_WRITE_UNITS = 1_000
TABLE_WRITE_UNITS = 40_000
STORAGE_OVERHEAD = 100


def item_size(document):
    """Names and strings count as UTF-8; a number as a byte for each two digits, and one more."""
    address, version, data = document
    strings = "pk", address.partition, "sk", address.sort, "data", to_text(data), "version"
    return sum(len(each.encode()) for each in strings) + ceil(len(str(version)) / 2) + 1


def units_of(size, each):
    """Even an item that is not there costs one."""
    return max(ceil(size / each), 1)


class MeteredStore(MemoryStore):
    def __init__(self):
        super().__init__()
        self.used = Counter()

    def get(self, addresses):
        self.used["read"] += sum(units_of(self._size(address), 4096) for address in addresses)
        return super().get(addresses)

    def range(self, *bounds, **options):
        found = list(super().range(*bounds, **options))
        self.used["read"] += units_of(sum(map(item_size, found)), 4096)
        return iter(found)

    def commit(self, changes):
        for address, version, data in changes:
            before = self._size(address)
            after = before if data is None else item_size(Document(address, version + 1, data))
            # A transaction pays twice, and for a condition check as for a write.
            self.used["write"] += 2 * units_of(max(before, after), 1024)
            self.used["stored"] += (
                after - before + (STORAGE_OVERHEAD if after and not before else 0)
            )
        super().commit(changes)

    def _size(self, address):
        return sum(map(item_size, super().get([address]).values()))


def count():
    """By kind of request: how many rolls it makes, and what it uses."""
    store = MeteredStore()
    ana = seat_the_party(admin_of(make_app(store))).ana
    ana.roll(FROLON)
    requests = {
        "A three-rule roll": (1, lambda: ana.roll(FROLON, key="a" * 32)),
        "Karl's attack on the dragon": (1, lambda: ana.roll(ATTACK, key="b" * 32)),
        "A trait from a sheet": (1, lambda: ana.roll(trait_roll("karl", "Prowess"), key="d" * 32)),
        "An attack on a secret sheet": (1, lambda: ana.roll(fight("karl", "dragon"), key="e" * 32)),
        "A batch of 25 three-rule rolls": (
            25,
            lambda: ana.post("rolls/batch", {"rolls": [FROLON] * 25}, key="c" * 32).expect(201),
        ),
        "A poll of the feed that finds nothing": (0, lambda: ana.read("entries?after=1000")),
    }
    counted = {}
    for name, (rolls, send) in requests.items():
        store.used.clear()
        send()
        counted[name] = rolls, store.used.copy()
    return counted


def dollars(used, requests):
    """For DynamoDB, the gateway with Lambda, and logs."""
    millions = requests / 1e6
    return (
        millions * (used["write"] * A_MILLION_WRITE_UNITS + used["read"] * A_MILLION_READ_UNITS),
        millions * A_MILLION_REQUESTS + requests * SECONDS * GB_OF_MEMORY * A_GB_SECOND,
        millions * KB_LOGGED * A_GB_LOGGED,
    )


def rows():
    """The rows of three tables: units, dollars and ceilings."""
    units, costs, ceilings = [], [], []
    for name, (rolls, used) in count().items():
        kilobytes = ceil(used["stored"] / 1000)
        units.append(_row(name, used["write"], used["read"], kilobytes))
        requests = 1e6 / (rolls or 1)
        parts = dollars(used, requests)
        monthly = requests * kilobytes / 1e6 * A_GB_MONTH
        costs.append(_row(name, *(f"${each:.2f}" for each in (*parts, sum(parts), monthly))))
        if rolls:
            limits = PARTITION_WRITE_UNITS, TABLE_WRITE_UNITS
            ceilings.append(_row(name, *(f"{rolls * each // used['write']:,}" for each in limits)))
    return ["\n".join(table) for table in (units, costs, ceilings)]


def _row(*cells):
    return f"| {' | '.join(map(str, cells))} |"


if __name__ == "__main__":
    print(*rows(), sep="\n\n")
