"""Callers who all roll in one campaign at the same instant, each in a process of their own.

The service is the real one. Its time is simulated, so the figures are those of the retry policy
under this model of a store, on any machine. They are not DynamoDB's.
"""

import random
from contextlib import suppress
from dataclasses import dataclass
from statistics import median, quantiles

from rollbook.ledger.kinds.campaign import NewCampaign
from rollbook.refusals import Busy
from rollbook.rules.registry import read_roll_request
from rollbook.service import campaigns, rolls
from rollbook.service.context import Context, Service
from rollbook.service.vault import Vault
from rollbook.store.base import WriteConflict
from rollbook.store.deadline import check_deadline
from tests.benchmarks.report import Row, report, show_seconds
from tests.simulation.timeline import SimulatedClock, Timeline
from tests.support.api import ADMIN_TOKEN, MASTER_SECRET
from tests.support.cast import FROLON
from tests.support.stores import MemoryStore

READ_SECONDS = 0.005
COMMIT_SECONDS = 0.015
TARGETS = {8: 2, 32: 5}
"""By the number of callers, the seconds that their p99 must stay under."""
BURSTS = 100


@dataclass(eq=False)
class _Commit:
    overlapped: bool


class CrowdedStore:
    """When commits overlap, all of them abort: the first too, and even for a doomed rival."""

    def __init__(self, timeline):
        self._timeline = timeline
        self._store = MemoryStore()
        self._under_way = []

    def get(self, addresses):
        found = self._store.get(addresses)  # At the start, so that it is as stale as it can be.
        self._timeline.sleep(READ_SECONDS)
        return found

    def commit(self, changes):
        check_deadline()
        for rival in self._under_way:
            rival.overlapped = True
        commit = _Commit(overlapped=bool(self._under_way))
        self._under_way.append(commit)
        self._timeline.sleep(COMMIT_SECONDS)
        self._under_way.remove(commit)
        if commit.overlapped:
            raise WriteConflict
        self._store.commit(changes)


def burst(callers, seed):
    """How long each caller waited, and how many of their rolls the log holds."""
    timeline, chance = Timeline(), random.Random(seed)
    store, clock = CrowdedStore(timeline), SimulatedClock(timeline, chance)
    vault = Vault(lambda: MASTER_SECRET, lambda: ADMIN_TOKEN, clock.monotonic)
    waits = []

    def context():
        return Context(Service(store, vault, clock, chance.randbytes), ADMIN_TOKEN, "burst")

    def roll():
        started = timeline.now
        with suppress(Busy):
            rolls.roll(context(), read_roll_request(FROLON))
        waits.append(timeline.now - started)

    timeline.run(lambda: campaigns.open_campaign(context(), NewCampaign(id="burst", name="Burst")))
    [before] = timeline.run(lambda: campaigns.get_campaign(context()))
    timeline.run(*[roll] * callers)
    [after] = timeline.run(lambda: campaigns.get_campaign(context()))
    return waits, after["head"]["seq"] - before["head"]["seq"]


def measure(callers, bursts):
    runs = [burst(callers, seed) for seed in range(bursts)]
    waits = [wait for each, _ in runs for wait in each]
    recorded, p99 = sum(count for _, count in runs), quantiles(waits, n=100)[-1]
    name, target = f"{callers} callers", TARGETS[callers]
    return [
        Row(f"{name}, recorded", f"{recorded} of {len(waits)}", "all", recorded == len(waits)),
        Row(f"{name}, median", show_seconds(median(waits))),
        Row(f"{name}, p99", show_seconds(p99), f"under {target} s", p99 < target),
        Row(f"{name}, slowest", show_seconds(max(waits))),
    ]


if __name__ == "__main__":
    rows = [row for callers in TARGETS for row in measure(callers, BURSTS)]
    report({f"{BURSTS} bursts on one campaign, in simulated time": rows})
