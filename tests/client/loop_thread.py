"""An event loop in a thread, so that a test of `Rollbook` can be given an `AsyncRollbook`."""

from collections.abc import AsyncIterator
from contextlib import ExitStack
from inspect import iscoroutine

from anyio.from_thread import start_blocking_portal

from rollbook.client import AsyncRollbook


class LoopThread(ExitStack):
    def __enter__(self):
        self._portal = self.enter_context(start_blocking_portal())
        return self

    def blocking(self, value):
        if isinstance(value, AsyncRollbook):
            return _Blocking(value, self)
        if isinstance(value, AsyncIterator):
            return self._each(value)
        return self._portal.call(lambda: value) if iscoroutine(value) else value

    def _each(self, items):
        while (item := self._portal.call(anext, items, None)) is not None:
            yield item


class _Blocking:
    def __init__(self, client, loop):
        self._client, self._loop = client, loop

    def __getattr__(self, name):
        method = getattr(self._client, name)
        return lambda *given, **named: self._loop.blocking(method(*given, **named))
