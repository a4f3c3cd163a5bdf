"""One campaign, the processes that serve it, and a record of all that was asked and answered."""

import copy
import logging
import random
from dataclasses import dataclass, field, replace
from functools import cache

from rollbook.service.context import Service
from rollbook.service.vault import Vault
from tests.simulation.table import Connection, Table
from tests.simulation.timeline import SimulatedClock, Timeline
from tests.support.api import ADMIN_TOKEN, MASTER_SECRET, Answer, Seat, make_app

CAMPAIGN = "hen-ogledd"
_MAX_SKEW_SECONDS = 2


@dataclass(frozen=True)
class Ask:
    """A request. `seat` says whose it is, and has no app."""

    seat: Seat
    method: str
    path: str
    body: dict | None = None
    key: str | None = None


@dataclass
class Exchange:
    ask: Ask
    answer: Answer
    asked_at: float
    answered_at: float
    commits: list = field(repr=False)
    skew: float
    """How wrong the clock of the process that answered it was."""

    @property
    def landed(self):
        """Its commits that stored anything, before its answer or after."""
        return [each for each in self.commits if each.landed_at is not None and each.puts]

    @property
    def written(self):
        """Its commits that put something in the log, before its answer or after."""
        return [each for each in self.landed if each.entries]

    @property
    def spent(self):
        """Those, and any that spent its key with no entry, as the making of an invite does."""
        return [each for each in self.landed if each.spends_a_nonce]


class World:
    def __init__(self, seed, weaken):
        self.chance = random.Random(seed)
        self.timeline = Timeline()
        self.table = Table(self.timeline, self.chance)
        self.admin = Seat(None, ADMIN_TOKEN, CAMPAIGN)
        self.exchanges = []
        self.log_lines = _LOG.lines = []
        self.weaken = weaken

    def some_clock(self):
        skew = self.chance.uniform(-_MAX_SKEW_SECONDS, _MAX_SKEW_SECONDS)
        return SimulatedClock(self.timeline, self.chance, skew)


class Process:
    """As a Lambda instance is: one request at a time, and its own clock and secrets."""

    def __init__(self, world):
        self._world = world
        self._store = Connection(world.table, world.weaken)
        clock = self._clock = world.some_clock()
        vault = Vault(
            lambda: self._secret(MASTER_SECRET),
            lambda: self._secret(ADMIN_TOKEN),
            clock.monotonic,
        )
        self.app = copy.copy(_app())
        self.app.service = Service(self._store, vault, clock, world.chance.randbytes)

    def send(self, ask):
        timeline = self._world.timeline
        asked_at, self._store.sent = timeline.now, []
        path = f"/v1/campaigns/{CAMPAIGN}{ask.path}" if ask.path.startswith("?") else ask.path
        answer = replace(ask.seat, app=self.app).send(ask.method, path, ask.body, key=ask.key)
        exchange = Exchange(ask, answer, asked_at, timeline.now, self._store.sent, self._clock.skew)
        self._world.exchanges.append(exchange)
        return exchange

    def _secret(self, value):
        self._store.reach()
        return value


class _Log(logging.Handler):
    """Adds to the `lines` of the latest world."""

    def emit(self, record):
        self.lines.append(f"{self.format(record)} {vars(record)}")


_LOG = _Log()


@cache
def _app():
    """Made once and copied, as building its routes would take longer than a run."""
    logger = logging.Logger("simulation")
    logger.addHandler(_LOG)
    return make_app(None, logger=logger)
