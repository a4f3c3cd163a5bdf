"""One WebSocket, opened and read in a task of its own, so that no one has to wait for it."""

import asyncio
from contextlib import suppress

from websockets.asyncio.client import connect

from rollbook.client.base_feed_socket import Activity, BaseFeedSocket, cause_of, options_for


class AsyncFeedSocket(BaseFeedSocket):
    def __init__(self, url: str, timeout: float | None) -> None:
        super().__init__()
        self._changed = asyncio.Event()
        self.task = asyncio.create_task(self._run(url, timeout), name="rollbook-feed")

    async def activity(self, seconds: float) -> Activity:
        if not self._has_activity():
            self._changed.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._changed.wait()
        return self._take_activity()

    def close(self) -> None:
        """Its task says goodbye to the service, and then ends."""
        if not self._ended:
            self._end("this client closed it")
            self.task.cancel()

    async def _run(self, url: str, timeout: float | None) -> None:
        try:
            options = await asyncio.to_thread(options_for, url)  # It reads the certificates.
            async with connect(url, open_timeout=timeout, **options) as connection:
                self._opened = True
                while True:
                    self._changed.set()
                    self._messages.append(await connection.recv())
        except Exception as error:  # Whatever it is, there is polling to fall back on.
            self._end(cause_of(error))

    def _end(self, cause: str) -> None:
        self._ended = self._ended or cause
        self._changed.set()
