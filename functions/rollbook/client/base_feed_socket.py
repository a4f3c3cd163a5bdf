"""What a follower needs of a WebSocket, and how one is opened."""

import logging
from abc import ABC, abstractmethod
from collections import deque
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx
from websockets.exceptions import ConnectionClosed, InvalidStatus

MAX_MESSAGE_BYTES = 4096
MAX_WAITING = 16
"""Messages that are kept for a slow reader. The latest make the earlier ones needless."""
_SECONDS_TO_CLOSE = 1
# At DEBUG the library logs the address, ticket and all. No configuration can reach this logger.
_SILENT = logging.Logger("silent", logging.CRITICAL + 1)


class Activity(NamedTuple):
    """What has happened to a socket since it was last asked, in this order."""

    opened: bool
    messages: list[str | bytes]
    ended: str | None
    """Why, in words that never hold the address."""


class BaseFeedSocket(ABC):
    def __init__(self) -> None:
        self._opened = False
        self._messages: deque[str | bytes] = deque(maxlen=MAX_WAITING)
        self._ended: str | None = None

    @abstractmethod
    async def activity(self, seconds: float) -> Activity:
        """It waits until something happens, or for that long."""

    @abstractmethod
    def close(self) -> None: ...

    def _has_activity(self) -> bool:
        return bool(self._opened or self._messages or self._ended)

    def _take_activity(self) -> Activity:
        activity = Activity(self._opened, list(self._messages), self._ended)
        self._opened = False
        self._messages.clear()
        return activity


def options_for(url: str) -> dict[str, Any]:
    """With the certificates and the proxy that httpx would use, which are not the library's own."""
    address, proxies = urlsplit(url), getproxies()
    secure = address.scheme == "wss"
    proxy = proxies.get("https" if secure else "http") or proxies.get("all")
    if proxy and "://" not in proxy:
        proxy = f"http://{proxy}"
    return {
        "ssl": httpx.create_ssl_context() if secure else None,
        "proxy": None if proxy_bypass(address.netloc) else proxy,
        "compression": None,
        "max_size": MAX_MESSAGE_BYTES,
        "close_timeout": _SECONDS_TO_CLOSE,
        "logger": _SILENT,
    }


def cause_of(error: Exception) -> str:
    """Some of the library's own messages repeat the address."""
    match error:
        case InvalidStatus():
            return f"its handshake was answered with status {error.response.status_code}"
        case ConnectionClosed():
            return f"it was closed with code {error.rcvd.code}" if error.rcvd else "it was cut off"
        case TimeoutError():
            return "its handshake timed out"
        case OSError(strerror=str(reason)):
            return reason
    return type(error).__name__
