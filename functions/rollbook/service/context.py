"""What a use case has to work with."""

import os
import random
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from rollbook.ledger.access import ANY_KEY, Who
from rollbook.service.vault import Vault
from rollbook.store.base import Store

TIME_LIMIT_SECONDS = 6.5
"""No round trip starts later in a request. One that hangs adds 3, which keeps a 503 within 10."""
_WRITE_LOCKS = 64


class Clock:
    """Time and chance, gathered here so that a simulation can script them."""

    def now(self) -> datetime:
        return datetime.now(UTC)

    def monotonic(self) -> float:
        return time.monotonic()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    def jitter(self) -> float:
        return random.random()


@dataclass(frozen=True)
class Service:
    store: Store
    vault: Vault
    clock: Clock = field(default_factory=Clock)
    random_bytes: Callable[[int], bytes] = os.urandom
    public_url: str = ""
    """The address that people use, if a request does not show it. It has no closing slash."""
    feed_url: str = ""
    """Where the feed's sockets connect, unless that is at the service's own address."""
    frame_origins: Sequence[str] = ()
    """Who may frame the Owlbear Rodeo panel, besides Owlbear Rodeo."""
    write_seconds: deque[float] = field(init=False, default_factory=lambda: deque(maxlen=5))
    """How long this process's latest writes took, from their read to their commit's answer."""
    _write_locks: list[threading.Lock] = field(
        init=False, default_factory=lambda: [threading.Lock() for _ in range(_WRITE_LOCKS)]
    )

    def write_lock(self, campaign: str) -> threading.Lock:
        """Writers in one process queue here, which is quicker than racing them to the store."""
        return self._write_locks[hash(campaign) % _WRITE_LOCKS]


@dataclass(frozen=True)
class Context:
    """One request, and who says they made it. Its time runs from when it is made."""

    service: Service
    token: str | None = field(repr=False)
    campaign: str = ""
    acting_as: str | None = None
    idempotency_key: str | None = None
    allowed: Who = ANY_KEY
    """Whom its route is for."""
    counts: Counter[str] = field(default_factory=Counter)
    """What happened on the way, by metric name."""
    deadline: float = 0
    """On the monotonic clock. It is filled in, and `replace` carries it over."""

    def __post_init__(self) -> None:
        if not self.deadline:
            object.__setattr__(
                self, "deadline", self.service.clock.monotonic() + TIME_LIMIT_SECONDS
            )

    def seconds_left(self) -> float:
        return max(self.deadline - self.service.clock.monotonic(), 0)
