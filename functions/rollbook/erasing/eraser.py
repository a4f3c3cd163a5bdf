"""Working through the jobs that deletions leave in the partition `erasing`.

A job is removed last of all, and every step can be repeated. So any number of erasers may run, or
die, and the work still ends.
"""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple, Protocol

from rollbook.service import layout
from rollbook.service.context import Clock
from rollbook.service.state import is_deleted
from rollbook.store.base import Address, Store

CONTENTS_SECONDS = 10
"""No request or commit lasts so long. One that began in time must not find half a campaign."""
TRACES_SECONDS = 15
"""By then its sockets have been closed too, which needs the list of them."""
JOBS_AT_ONCE = 25
_JOBS_IN_VIEW = 500
_LONGEST_WAIT = 1
_RETRY_SECONDS = 30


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
    due: float
    """Timed from seeing the deletion, since clocks differ and a commit may land late."""


class Eraser:
    def __init__(
        self,
        store: Store,
        remover: Remover,
        clock: Clock,
        contents_seconds: float = CONTENTS_SECONDS,
    ) -> None:
        """With a `forgiving` store, no damaged document stops it."""
        self._store = store
        self._remover = remover
        self._clock = clock
        self._contents_seconds = contents_seconds
        self._jobs: dict[Address, _Job] = {}

    def erase_some(self) -> bool:
        """A little of each job, so that a large one holds up no other. False if there is none."""
        self._read_jobs()
        now, jobs = self._clock.monotonic(), self._jobs.values()
        due = [job for job in jobs if job.due <= now][:JOBS_AT_ONCE]
        if jobs and not due:
            self._clock.sleep(min(_LONGEST_WAIT, *(job.due - now for job in jobs)))
        finished = [job for job in due if not self._remove_some(job)]
        if emptied := [job for job in finished if job.is_contents]:
            # Should this fail, the other jobs go on before it is tried again.
            self._jobs |= {job.address: job._replace(due=now + _RETRY_SECONDS) for job in emptied}
            self._remover.scrub()
        if finished:
            self._remover.remove([job.address for job in finished])
        return bool(jobs)

    def _read_jobs(self) -> None:
        queued = self._store.range(layout.ERASING, "!", "\x7f", page_size=_JOBS_IN_VIEW)
        found = (self._jobs.get(each.address) or self._new_job(each.address) for each in queued)
        self._jobs = {job.address: job for job in islice(filter(None, found), _JOBS_IN_VIEW)}

    def _new_job(self, address: Address) -> _Job | None:
        """The head decides, so that no stray job can cost a live campaign anything."""
        campaign = address.sort.partition("#")[0]
        if not is_deleted(self._store, campaign):
            return None
        is_contents = address == layout.erasing(campaign, "contents")
        wait = self._contents_seconds if is_contents else TRACES_SECONDS
        return _Job(address, campaign, is_contents, self._clock.monotonic() + wait)

    def _remove_some(self, job: _Job) -> bool:
        """False if nothing was left."""
        head = layout.head(job.campaign)
        partitions = [head.partition] if job.is_contents else layout.side_partitions(job.campaign)
        left = [it for each in partitions for it in self._remover.some_in(each) if it != head]
        self._remover.remove([layout.listing(job.campaign), *left])
        return bool(left)
