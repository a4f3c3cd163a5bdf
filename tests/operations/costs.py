"""What requests cost on AWS: `python -m tests.operations.costs` prints the manual's tables.

Units are counted from the items that the real service reads and writes, by DynamoDB's rules.
"""

import logging
from collections import Counter, defaultdict
from math import ceil
from unittest.mock import Mock

from cfnlint.decode import cfn_yaml

from rollbook.push.announcer import Announcer
from rollbook.push.doorway import Doorway
from rollbook.service import layout
from rollbook.service.feed import SOCKET_SECONDS
from rollbook.store.base import Document, to_text
from tests.support.api import admin_of, make_app
from tests.support.cast import ATTACK, FROLON, fight, trait_roll
from tests.support.feed_events import WebSocketApi, stream_event, ticket_for
from tests.support.party import seat_the_party
from tests.support.stack import ROOT, template
from tests.support.stores import MemoryStore

# In US dollars, for us-east-1.
A_MILLION_WRITE_UNITS = 0.625
A_MILLION_READ_UNITS = 0.125
A_MILLION_REQUESTS = 1.00
A_MILLION_INVOCATIONS = 0.20
A_MILLION_MESSAGES = 1.00
A_MILLION_SOCKET_MINUTES = 0.25
A_MILLION_PUBLISHED = 0.50
A_GB_SECOND = 0.0000133334
A_GB_LOGGED = 0.50
A_GB_MONTH = 0.25 + 0.20  # The table's and its point-in-time recovery's.

# Assumed, not counted.
SECONDS = 0.05
GB_OF_MEMORY = 1
KB_LOGGED = 1.5
PLAYERS, HOURS, ROLLS = 5, 4, 200

AN_INVOCATION = A_MILLION_INVOCATIONS / 1e6 + SECONDS * GB_OF_MEMORY * A_GB_SECOND
ITS_LOGS = KB_LOGGED / 1e6 * A_GB_LOGGED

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

    def advance(self, *arguments):
        self.used["write"] += 1  # A counter is far under 1 KB, and is in no transaction.
        return super().advance(*arguments)

    def _size(self, address):
        return sum(map(item_size, super().get([address]).values()))


class Meter:
    """A campaign on a metered store, with the feed's two functions."""

    def __init__(self):
        self._store = MeteredStore()
        app = make_app(self._store)
        party = seat_the_party(admin_of(app))
        self.gm, self.ana = party.gm, party.ana
        self.ana.roll(FROLON)
        outlet, logger = Mock(), logging.getLogger("rollbook-under-test")
        self.sockets = WebSocketApi()
        self.sockets.function = Doorway(app.service, outlet, logger)
        self._announcer = Announcer(app.service, outlet, outlet, logger, outlet)

    def used_by(self, work):
        self._store.used.clear()
        work()
        return self._store.used.copy()

    def announcement(self):
        event = stream_event(layout.head(self.ana.campaign))
        return self.used_by(lambda: self._announcer(event))

    def poll(self, new_entries=0):
        after = self.ana.read()["head"]["seq"] - new_entries
        return self.used_by(lambda: self.ana.read(f"entries?after={after}"))


def count():
    """By kind of request: how many rolls it makes, and what it uses."""
    meter = Meter()
    ana = meter.ana
    ana.post("odds", ATTACK).expect(200)  # A key's first stores its budget.
    requests = {
        "A three-rule roll": (1, lambda: ana.roll(FROLON, key="a" * 32)),
        "Karl's attack on the dragon": (1, lambda: ana.roll(ATTACK, key="b" * 32)),
        "A trait from a sheet": (1, lambda: ana.roll(trait_roll("karl", "Prowess"), key="d" * 32)),
        "An attack on a secret sheet": (1, lambda: ana.roll(fight("karl", "dragon"), key="e" * 32)),
        "A batch of 25 three-rule rolls": (
            25,
            lambda: ana.post("rolls/batch", {"rolls": [FROLON] * 25}, key="c" * 32).expect(201),
        ),
        "The odds of Karl's attack": (0, lambda: ana.post("odds", ATTACK).expect(200)),
    }
    counted = {name: (rolls, meter.used_by(send)) for name, (rolls, send) in requests.items()}
    return counted | {"A poll that finds nothing": (0, meter.poll())}


def for_units(used):
    return (used["write"] * A_MILLION_WRITE_UNITS + used["read"] * A_MILLION_READ_UNITS) / 1e6


def for_a_request(used):
    return for_units(used) + A_MILLION_REQUESTS / 1e6 + AN_INVOCATION + ITS_LOGS


def for_an_announcement(used):
    """Lambda's reading of the stream is free."""
    return for_units(used) + AN_INVOCATION + ITS_LOGS + A_MILLION_PUBLISHED / 1e6


def request_rows():
    """The rows of three tables: units, dollars and ceilings."""
    units, costs, ceilings = [], [], []
    announcing = for_an_announcement(Meter().announcement())
    for name, (rolls, used) in count().items():
        kilobytes = ceil(used["stored"] / 1000)
        units.append(_row(name, used["write"], used["read"], kilobytes))
        requests = 1e6 / (rolls or 1)
        serving = A_MILLION_REQUESTS / 1e6 + AN_INVOCATION
        each = for_units(used), serving, ITS_LOGS, announcing if rolls else 0
        parts = [requests * part for part in each]
        monthly = requests * kilobytes / 1e6 * A_GB_MONTH
        costs.append(_row(name, *(f"${each:.2f}" for each in (*parts, sum(parts), monthly))))
        if rolls:
            limits = PARTITION_WRITE_UNITS, TABLE_WRITE_UNITS
            ceilings.append(_row(name, *(f"{rolls * each // used['write']:,}" for each in limits)))
    return units, costs, ceilings


def evening_rows():
    """For each part of an evening, its HTTP requests and what a thousand evenings cost."""
    meter, minutes = Meter(), PLAYERS * HOURS * 60
    first, *others = (meter.gm.invite(f"Player {number}") for number in range(PLAYERS))
    rolling = for_a_request(meter.used_by(lambda: first.roll(ATTACK, key="a" * 32)))
    unheard = for_an_announcement(meter.announcement())
    empty, finding = for_a_request(meter.poll()), for_a_request(meter.poll(1))

    def visit():
        meter.sockets.disconnect(meter.sockets.connect(ticket_for(first)))

    # After its ticket: the authorizer, $connect and $disconnect.
    a_socket = for_a_request(meter.used_by(visit)) + 3 * (AN_INVOCATION + ITS_LOGS)
    for player in (first, *others):
        meter.sockets.connect(ticket_for(player))
    heard = for_an_announcement(meter.announcement())

    sockets, told, polls = minutes * 60 // SOCKET_SECONDS, PLAYERS * ROLLS, minutes * 60 / 1.5
    messages = told + minutes / 5  # A browser sends a ping every five minutes.
    listening = (messages * A_MILLION_MESSAGES + minutes * A_MILLION_SOCKET_MINUTES) / 1e6
    listening += sockets * a_socket + ROLLS * (heard - unheard)
    parts = {
        f"Making its {ROLLS} rolls": (ROLLS, ROLLS * (rolling + unheard)),
        "Watching by the feed": (
            sockets + minutes + told,
            listening + minutes * empty + told * finding,
        ),
        "Watching by a poll every 1.5 s": (polls, (polls - told) * empty + told * finding),
    }
    return [_row(name, f"{n:,.0f}", f"${1000 * cost:.2f}") for name, (n, cost) in parts.items()]


def idle_rows():
    """What the templates make that is paid for by the month."""
    monitoring = cfn_yaml.load(str(ROOT / "infra" / "monitoring.yaml"))["Resources"]
    made = defaultdict(list)
    for resource in (*template()["Resources"].values(), *monitoring.values()):
        made[resource["Type"].rpartition("::")[2]].append(resource.get("Properties"))
    watched = sum(
        sum("MetricStat" in each for each in alarm["Metrics"]) if "Metrics" in alarm else 1
        for alarm in made["Alarm"]
    )
    (dashboard,) = made["Dashboard"]
    parts = {
        "Secrets": (len(made["Secret"]), 0.40),
        "Metrics that alarms watch": (watched, 0.10),
        "Our own metrics, at most": (
            dashboard["DashboardBody"]["Fn::Sub"].count('["Rollbook'),
            0.30,
        ),
        "Dashboards": (1, 3.00),
        # 8,640 runs: each a function, a read and a secret's fetch, at $0.05 for 10,000.
        "Schedules that publish the JWKS": (len(made["Rule"]), 0.06),
        "Schedules that look for a campaign to erase": (1, 43_200 * _for_an_idle_eraser()),
    }
    total = sum(number * price for number, price in parts.values())
    listed = [_row(name, n, f"${n * price:.2f}") for name, (n, price) in parts.items()]
    return [*listed, _row("In all", "", f"${total:.2f}")]


def _for_an_idle_eraser():
    return for_units(Counter(read=1)) + AN_INVOCATION + ITS_LOGS


def rows():
    return ["\n".join(table) for table in (*request_rows(), evening_rows(), idle_rows())]


def _row(*cells):
    return f"| {' | '.join(map(str, cells))} |"


if __name__ == "__main__":
    print(*rows(), sep="\n\n")
