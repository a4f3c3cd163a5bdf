"""A store that does the worst that `Store`'s contract allows, and a way to reach it."""

import json
from bisect import bisect_left, bisect_right, insort
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from rollbook.store.base import (
    ABSENT,
    MAX_CHANGES,
    Address,
    Document,
    Unavailable,
    WriteConflict,
    to_text,
)
from rollbook.store.deadline import check_deadline

HANG_SECONDS = 3
"""botocore's two timeouts together."""
_STALL_SECONDS = 0.5


class Weather(NamedTuple):
    """The chance of each fault in a round trip, and two lengths of time."""

    throttled: float = 0
    stalled: float = 0
    hung: float = 0
    aborted: float = 0
    answer_lost: float = 0
    lands_late: float = 0
    read_in_pieces: float = 0
    latency: float = 0.005
    lag: float = 0
    """The longest that a committed document stays out of sight."""


def kind_of(address):
    """As the stored layout has it: head, entry, links, request, index or a collection's name."""
    return "links" if address.sort.endswith("#links") else address.sort.split("#")[0]


@dataclass
class Commit:
    """One that was sent. An `expected_version` of `None` is a change with no condition."""

    changes: list
    landed_at: float | None = None
    visible_at: float | None = None
    puts: list = field(init=False, repr=False)
    entries: list = field(init=False)
    spends_a_nonce: bool = field(init=False)
    text: str = field(default="", repr=False)
    """All that it stored."""

    def __post_init__(self):
        puts = self.puts = [change for change in self.changes if change.data is not None]
        self.entries = [put.data for put in puts if kind_of(put.address) == "entry"]
        self.spends_a_nonce = any(kind_of(put.address) == "request" for put in puts)


class Table:
    """A commit is decided at one moment, but its documents come into sight one by one.

    Until they do they are locked, as in DynamoDB, and a commit that touches them is aborted.
    """

    def __init__(self, timeline, chance):
        self.weather = Weather()
        self.landed = []
        self.removed = []
        """The address of each document that an eraser took away, in order."""
        self.scrubbed = 0
        """How many of those have left no copy behind."""
        self.seen = Counter()
        """How often each fault and race came about."""
        self.timeline, self.chance = timeline, chance
        self._addresses = []
        self._history = {}

    @property
    def addresses(self):
        return set(self._addresses)

    def between(self, low, high):
        return self._addresses[
            bisect_left(self._addresses, low) : bisect_right(self._addresses, high)
        ]

    def read(self, address, by):
        for visible_at, version, text in reversed(self._history.get(address, ())):
            if visible_at <= self.timeline.now:
                return Document(address, version, json.loads(text))
            self.seen[f"torn {by}"] += 1
        return None

    def advance(self, address, by, low, high):
        found = self._history.get(address, [(0, ABSENT, "")])[-1][1]
        if low <= found <= high:
            if found == ABSENT:
                insort(self._addresses, address)
            self._history[address] = [(self.timeline.now, found + by, "{}")]
            self.seen["booked"] += 1
        return found

    def remove(self, address):
        """Says whether it is gone. One that is locked is not."""
        if address in self._history:
            if self._history[address][-1][0] > self.timeline.now:
                return False
            del self._history[address]
            self._addresses.remove(address)
            self.removed.append(address)
        return True

    def land(self, commit):
        """Says whether it did."""
        now = self.timeline.now
        for address, expected, _ in commit.changes:
            visible_at, version, _ = self._history.get(address, [(0, ABSENT, "")])[-1]
            if visible_at > now or expected not in (None, version):
                self.seen["lost race"] += 1
                return False
        commit.landed_at = commit.visible_at = now
        for address, _, data in commit.changes:
            if data is not None:
                if address not in self._history:
                    insort(self._addresses, address)
                history = self._history.setdefault(address, [])
                visible_at = (
                    now + self.chance.choice((0, self.chance.random(), 1)) * self.weather.lag
                )
                history.append((visible_at, len(history) + 1, to_text(data)))
                commit.text += history[-1][-1]
                commit.visible_at = max(commit.visible_at, visible_at)
        self.landed.append(commit)
        return True


class Connection:
    """One process's `Store`. `weaken` may take conditions out of its commits."""

    def __init__(self, table, weaken):
        self.sent = []
        self._table, self._weaken = table, weaken
        self._timeline, self._chance = table.timeline, table.chance

    def get(self, addresses):
        found, wanted = {}, self._chance.sample(addresses, len(addresses))
        while wanted:
            self.round_trip()
            count = self._piece_of(len(wanted))
            found |= {address: self._table.read(address, "get") for address in wanted[:count]}
            del wanted[:count]
        self._travel()
        return {address: document for address, document in found.items() if document}

    def range(self, partition, low, high, *, page_size, descending=False):
        low, high, last = Address(partition, low), Address(partition, high), None
        while True:
            self.round_trip()
            left = [address for address in self._table.between(low, high) if address != last]
            page = left[:: -1 if descending else 1][: self._piece_of(min(page_size, len(left)))]
            documents = [self._table.read(address, "range") for address in page]
            self._travel()
            yield from filter(None, documents)
            if len(page) == len(left):
                return
            last = page[-1]
            low, high = (low, last) if descending else (last, high)

    def commit(self, changes):
        assert len({change.address for change in changes}) == len(changes) <= MAX_CHANGES
        commit = Commit(self._weaken(changes))
        self.sent.append(commit)
        self.round_trip()
        if self._befalls("aborted"):
            raise WriteConflict
        if self._befalls("lands_late"):
            delay = self._chance.choice((0.05, 0.5, 10)) * self._chance.random()
            self._timeline.start(lambda: self._land_late(commit), after=delay)
            raise Unavailable("the connection broke")
        landed = self._table.land(commit)
        if self._befalls("answer_lost"):
            raise Unavailable("the connection broke")
        if not landed:
            raise WriteConflict
        self._timeline.sleep(commit.visible_at - self._timeline.now)
        self._travel()

    def advance(self, *counting):
        self.round_trip()
        found = self._table.advance(*counting)
        if self._befalls("answer_lost"):
            raise Unavailable("the connection broke")
        self._travel()
        return found

    def round_trip(self):
        """Its outward half."""
        check_deadline()
        self.reach()

    def reach(self):
        if self._befalls("hung"):
            self._timeline.sleep(HANG_SECONDS)
            raise Unavailable("timed out")
        self._travel()
        if self._befalls("throttled"):
            raise Unavailable("throttled")

    def _land_late(self, commit):
        self._table.seen["landed late"] += self._table.land(commit)

    def _travel(self):
        longest = _STALL_SECONDS if self._befalls("stalled") else self._table.weather.latency
        self._timeline.sleep(longest * self._chance.random() ** 2)

    def _piece_of(self, count):
        in_pieces = count > 1 and self._befalls("read_in_pieces")
        return self._chance.randint(1, count // 2) if in_pieces else count

    def _befalls(self, fault):
        befalls = self._chance.random() < getattr(self._table.weather, fault)
        self._table.seen[fault] += befalls
        return befalls
