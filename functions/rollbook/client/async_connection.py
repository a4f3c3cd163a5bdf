"""The connection of `AsyncRollbook`, on asyncio."""

import asyncio
from asyncio import sleep
from collections.abc import Callable, Coroutine
from inspect import isawaitable
from typing import Any, TypeVar
from weakref import WeakSet

import httpx

from rollbook.client.async_feed_socket import AsyncFeedSocket
from rollbook.client.base_connection import BaseConnection

T = TypeVar("T")

MAX_REQUESTS = 20
"""On their way at once. The others wait here, since httpx's own queue is slow and times out."""


class AsyncConnection(BaseConnection):
    _http: httpx.AsyncClient

    def __init__(
        self, url: str, timeout: float, retries: int, transport: httpx.AsyncBaseTransport | None
    ) -> None:
        super().__init__(url, retries, has_own_transport=transport is not None)
        self._http = httpx.AsyncClient(timeout=timeout, transport=transport)
        self._room = asyncio.Semaphore(MAX_REQUESTS)
        self._blocking = asyncio.Lock()
        self._sockets: WeakSet[AsyncFeedSocket] = WeakSet()
        self._tasks: set[asyncio.Task[Any]] = set()

    async def aclose(self) -> None:
        for socket in self._sockets.copy():
            socket.close()
        await self._http.aclose()
        if others := self._tasks - {asyncio.current_task()}:
            await asyncio.wait(others)

    def open_socket(self, url: object) -> AsyncFeedSocket:
        socket = AsyncFeedSocket(self._socket_address(url), self._http.timeout.connect)
        self._sockets.add(socket)
        self._keep(socket.task)
        return socket

    async def pause(self, seconds: float) -> None:
        await sleep(seconds)

    async def give_way(self) -> None:
        await asyncio.sleep(0)

    async def run_blocking(self, work: Callable[[], T]) -> T:
        # One at a time, or threads that wait for a memory's lock would fill the loop's pool.
        async with self._blocking:
            return await asyncio.to_thread(work)

    async def shield(self, work: Coroutine[Any, Any, T]) -> T:
        return await asyncio.shield(self._keep(asyncio.create_task(work)))

    async def call_back(self, callback: Callable[[T], object], value: T) -> None:
        if isawaitable(result := callback(value)):
            await result

    async def _send(self, request: httpx.Request) -> httpx.Response:
        async with self._room:
            return await self._http.send(request)

    def _keep(self, task: asyncio.Task[T]) -> asyncio.Task[T]:
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task
