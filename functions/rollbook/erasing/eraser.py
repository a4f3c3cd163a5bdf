"""Working through the jobs that deletions leave in the partition `erasing`.

A job is removed last of all, and every step can be repeated. So any number of erasers may run, or
die, and the work still ends.
"""

from collections.abc import Sequence
from datetime import datetime
from itertools import islice
from typing import NamedTuple, Protocol

from rollbook.service import layout
from rollbook.service.context import Clock
from rollbook.service.state import StoredState
from rollbook.store.base import Address, Document, Store

TRACES_SECONDS = 15
"""By then every request that began before the deletion has ended, and its sockets are closed."""
JOBS_AT_ONCE = 25


class Remover(Protocol):
    """Each call is one bounded piece of work, and raises `Unavailable` if it fails."""

    def some_in(self, partition: str) -> list[Address]:
        """Two or more, if it has so many. Their documents are not read, as they may be damaged."""

    def remove(self, addresses: Sequence[Address]) -> None: ...

    def scrub(self) -> None:
        """Leave no copy of what has been removed, as far as the store allows."""


class _Job(NamedTuple):
    address: Address
    campaign: str
    is_contents: bool


class Eraser:
    def __init__(self, store: Store, remover: Remover, clock: Clock) -> None:
        self._store = store
        self._remover = remover
        self._clock = clock

    def erase_some(self) -> bool:
        """A little of each job, so that a large one holds up no other. False if none was due."""
        queued = self._store.range(layout.ERASING, "!", "\x7f", page_size=4 * JOBS_AT_ONCE)
        jobs = list(islice(filter(None, map(self._if_due, queued)), JOBS_AT_ONCE))
        finished = [job for job in jobs if not self._remove_some(job)]
        if any(job.is_contents for job in finished):
            self._remover.scrub()
        if finished:
            self._remover.remove([job.address for job in finished])
        return bool(jobs)

    def _if_due(self, queued: Document) -> _Job | None:
        campaign = queued.address.sort.partition("#")[0]
        job = _Job(queued.address, campaign, queued.address == layout.erasing(campaign, "contents"))
        age = self._clock.now() - datetime.fromisoformat(queued.data["at"])
        # A time far ahead came from a wrong clock, and is not waited for.
        due = job.is_contents or abs(age.total_seconds()) >= TRACES_SECONDS
        # The head decides, so that no stray job can cost a live campaign anything.
        return job if due and StoredState(self._store, campaign).deletion else None

    def _remove_some(self, job: _Job) -> bool:
        """False if nothing was left."""
        head = layout.head(job.campaign)
        partitions = [head.partition] if job.is_contents else layout.side_partitions(job.campaign)
        left = [it for each in partitions for it in self._remover.some_in(each) if it != head]
        self._remover.remove([layout.listing(job.campaign), *left])
        return bool(left)
