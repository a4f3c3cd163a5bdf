"""The connection of `Rollbook`. It blocks where it has to wait, so it never suspends its caller."""

from collections.abc import Callable, Coroutine
from time import sleep
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakSet

import httpx

from rollbook.client.base_connection import BaseConnection

if TYPE_CHECKING:
    from rollbook.client.feed_socket import FeedSocket

T = TypeVar("T")


class Connection(BaseConnection):
    _http: httpx.Client

    def __init__(
        self, url: str, timeout: float, retries: int, transport: httpx.BaseTransport | None
    ) -> None:
        super().__init__(url, retries, has_own_transport=transport is not None)
        self._http = httpx.Client(timeout=timeout, transport=transport)
        self._sockets: WeakSet[FeedSocket] = WeakSet()

    def close(self) -> None:
        self._http.close()
        for socket in self._sockets.copy():
            socket.close()

    def open_socket(self, url: object) -> "FeedSocket":
        from rollbook.client.feed_socket import FeedSocket  # Only a follower needs websockets.

        socket = FeedSocket(self._socket_address(url), self._http.timeout.connect)
        self._sockets.add(socket)
        return socket

    async def pause(self, seconds: float) -> None:
        sleep(seconds)

    async def give_way(self) -> None:
        pass

    async def run_blocking(self, work: Callable[[], T]) -> T:
        return work()

    async def shield(self, work: Coroutine[Any, Any, T]) -> T:
        return await work

    async def call_back(self, callback: Callable[[T], object], value: T) -> None:
        callback(value)

    async def _send(self, request: httpx.Request) -> httpx.Response:
        return self._http.send(request)
