"""The real eraser, on a store that fails it, in a process that may die at any step."""

from contextlib import suppress

from rollbook.erasing.eraser import Eraser
from rollbook.store.base import Address, Unavailable
from tests.simulation.table import Connection

_SHORTEST_PAUSE = 0.02
_ENOUGH_SECONDS = 60
"""For all that is left of a campaign to fall due."""


class Died(BaseException):
    """As no handler runs in a process that is killed, none may catch this."""


class Remover(Connection):
    """One process's `Store` and `Remover`. It dies on a round trip with a chance of `mortality`."""

    def __init__(self, table, mortality):
        super().__init__(table, weaken=list)
        self._mortality = mortality
        self._is_near = table.chance.random() < 0.5
        """Then its round trips take no time, so it can overtake any request."""

    def some_in(self, partition):
        self.round_trip()
        there = self._table.between(Address(partition, ""), Address(partition, "\x7f"))
        in_sight = [address for address in there if self._table.read(address, "listing")]
        self._travel()
        return in_sight[: self._chance.choice((2, 10, None, None))]

    def remove(self, addresses):
        left = list(addresses)
        while left:
            self.round_trip()
            count = self._piece_of(len(left))
            piece, left = left[:count], left[count:]
            if self._befalls("lands_late"):
                self._timeline.start(
                    lambda piece=piece: self._remove(piece), after=10 * self._chance.random()
                )
                raise Unavailable("the connection broke")
            if not self._remove(piece) or self._befalls("answer_lost"):
                raise Unavailable("locked, or the connection broke")
        self._travel()

    def scrub(self):
        self.round_trip()
        self._table.scrubbed = len(self._table.removed)

    def round_trip(self):
        if self._chance.random() < self._mortality:
            self._table.seen["eraser died"] += 1
            raise Died
        super().round_trip()

    def _travel(self):
        if not self._is_near:
            super()._travel()

    def _remove(self, addresses):
        return all(map(self._table.remove, addresses))


def keep_erasing(world, *, after, mortality):
    """When one dies, another takes its place. Pauses grow, to keep the run short."""
    timeline, eraser = world.timeline, _new_eraser(world, mortality)
    timeline.sleep(after)
    started = timeline.now
    while (elapsed := timeline.now - started) < _ENOUGH_SECONDS:
        try:
            with suppress(Unavailable):
                _work(eraser)
        except Died:
            eraser = _new_eraser(world, mortality)
        timeline.sleep(max(_SHORTEST_PAUSE, elapsed / 3) * world.chance.random())


def finish_erasing(world):
    """Once all is calm."""
    for _ in range(2):
        _work(_new_eraser(world, mortality=0))
        world.timeline.sleep(_ENOUGH_SECONDS)


def _new_eraser(world, mortality):
    remover = Remover(world.table, mortality)
    return Eraser(remover, remover, world.some_clock())


def _work(eraser):
    for _ in range(1000):
        if not eraser.erase_some():
            return
    raise AssertionError("The eraser's work never ends.")
