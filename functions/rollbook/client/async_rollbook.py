"""The client for asyncio."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from copy import copy
from dataclasses import replace
from inspect import iscoroutinefunction
from typing import Self

import httpx

from rollbook.client.alarms import Alarm, log_alarm
from rollbook.client.caller import Caller
from rollbook.client.following import Follower
from rollbook.client.memory import Memory
from rollbook.client.routes import Routes
from rollbook.client.shapes import Entry


class AsyncRollbook(Routes):
    """`Rollbook` for asyncio: await each call, and read each list with `async for`.

    It may be shared between the tasks of one event loop. A write that is cancelled may have landed,
    so give it an `idempotency_key` if you would then repeat it.

    A `memory` is used in a thread, so it may block. `on_alarm` runs on the loop, and may be async.
    """

    def __init__(
        self,
        url: str,
        token: str | None = None,
        campaign: str | None = None,
        *,
        timeout: float = 15,
        retries: int = 4,
        transport: httpx.AsyncBaseTransport | None = None,
        memory: Memory | None = None,
        on_alarm: Callable[[Alarm], Awaitable[None] | None] = log_alarm,
    ) -> None:
        from rollbook.client.async_connection import AsyncConnection  # It loads asyncio.

        if memory is not None and iscoroutinefunction(memory.update):
            raise TypeError("A memory's `update` must not be async. It is called in a thread.")
        self._connection = AsyncConnection(url, timeout, retries, transport)
        caller = Caller.with_token(self._connection, token, campaign)
        super().__init__(caller.with_memory(memory, on_alarm))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        """Close the connections and sockets, which `in_campaign` and `acting_as` share."""
        await self._connection.aclose()

    def in_campaign(self, campaign: str) -> Self:
        """The same caller, in that campaign."""
        other = copy(self)
        other._caller = replace(self._caller, campaign=campaign)
        return other

    def acting_as(self, key_id: str) -> Self:
        """With the admin token: a caller who is that key in every respect (`Rollbook-As`)."""
        other = copy(self)
        other._caller = self._caller.acting_as(key_id)
        return other

    def follow(
        self, *, after: int | None = None, interval: float = 1, socket: bool | None = None
    ) -> AsyncGenerator[Entry, None]:
        """Each entry past `after`, once, in order, for ever, as from `Rollbook.follow`.

        It begins when its first entry is asked for. Only then does it read the head, which is the
        default for `after`, and only then is an outage an error. Closing it closes the socket.
        """
        return Follower(self._caller, after, interval, socket).entries()
