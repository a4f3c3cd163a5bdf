"""One WebSocket, opened and read in a thread of its own, so that no one has to wait for it."""

import sys
from threading import Condition, Thread

from websockets.sync.client import ClientConnection, connect

from rollbook.client.base_feed_socket import Activity, BaseFeedSocket, cause_of, options_for


class FeedSocket(BaseFeedSocket):
    def __init__(self, url: str, timeout: float | None) -> None:
        super().__init__()
        self._changed = Condition()
        self._connection: ClientConnection | None = None
        Thread(target=self._run, args=(url, timeout), name="rollbook-feed", daemon=True).start()

    def wait(self, seconds: float) -> Activity:
        """Until something happens, or for that long."""
        with self._changed:
            self._changed.wait_for(self._has_activity, seconds)
            return self._take_activity()

    async def activity(self, seconds: float) -> Activity:
        return self.wait(seconds)

    def close(self) -> None:
        """From any thread. One that is still in its handshake is closed when that ends."""
        if sys.is_finalizing():  # Its threads have been stopped, and would be waited for in vain.
            return
        self._end("this client closed it")
        if self._connection:
            self._connection.close()

    def _run(self, url: str, timeout: float | None) -> None:
        try:
            with connect(url, open_timeout=timeout, **options_for(url)) as connection:
                with self._changed:
                    self._connection, self._opened = connection, not self._ended
                    self._changed.notify()
                while not self._ended:
                    message = connection.recv()
                    with self._changed:
                        self._messages.append(message)
                        self._changed.notify()
        except Exception as error:  # Whatever it is, there is polling to fall back on.
            self._end(cause_of(error))

    def _end(self, cause: str) -> None:
        with self._changed:
            self._ended = self._ended or cause
            self._changed.notify()
