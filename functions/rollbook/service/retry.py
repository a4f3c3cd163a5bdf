"""Trying again, for as long as a caller should be kept waiting."""

from collections.abc import Callable
from typing import TypeVar

from rollbook.refusals import Busy, Contended
from rollbook.service.context import Context
from rollbook.store.base import Unavailable, WriteConflict
from rollbook.store.deadline import OutOfTime, deadline

T = TypeVar("T")

# tests/benchmarks/bench_burst.py shows what a change to these does.
_FIRST_PAUSE = 0.25
_GROWTH = 1.5
_SHARE_OF_TIME_LEFT = 0.25
"""No pause takes more, so that the last of a crowd still have several tries."""
_LAST_CHANCE = 0.25
"""With less time left than this, no more pauses are worth taking."""


def with_retries(context: Context, attempt: Callable[[], T]) -> T:
    clock = context.service.clock
    longest = _FIRST_PAUSE
    failure: Exception | None = None
    while True:
        try:
            with deadline(context.seconds_left):
                return attempt()
        except OutOfTime as cut_short:
            raise _give_up(failure or cut_short) from failure or cut_short
        except (WriteConflict, Unavailable) as error:
            failure = error
        context.counts["Conflicts" if isinstance(failure, WriteConflict) else "StoreFailures"] += 1
        if context.seconds_left() < _LAST_CHANCE:
            raise _give_up(failure) from failure
        # Wholly random pauses spread out callers that have just collided.
        clock.sleep(clock.jitter() * min(longest, _SHARE_OF_TIME_LEFT * context.seconds_left()))
        longest *= _GROWTH


def _give_up(failure: Exception) -> Busy:
    advice = "Send the request again, with the same Idempotency-Key if it had one."
    if isinstance(failure, WriteConflict):
        return Contended(f"Too many are writing to this campaign at once. {advice}")
    return Busy(f"The service cannot reach its storage. {advice}", retry_after=2)
