"""The way to one service. A call over HTTP is sent again unchanged until it is answered."""

import json
import random
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine, Mapping
from datetime import UTC, date, datetime
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlencode

import httpx

from rollbook.client.errors import RateLimited, RollbookError, Unavailable, error_for
from rollbook.client.shapes import Json

if TYPE_CHECKING:
    from rollbook.client.base_feed_socket import BaseFeedSocket

T = TypeVar("T")

FIRST_PAUSE = 0.25
LONGEST_BACKOFF = 8.0
LONGEST_RETRY_AFTER = 60.0
"""The service asks for no more. Told to stay away for longer, a call fails rather than hang."""


class BaseConnection(ABC):
    """The abstract methods are all the ways in which the client waits, and so all that differs
    between `Rollbook` and `AsyncRollbook`.
    """

    _http: httpx.Client | httpx.AsyncClient

    def __init__(self, url: str, retries: int, *, has_own_transport: bool) -> None:
        self.url = _base_url(url)
        self.has_own_transport = has_own_transport
        self._retries = retries

    @abstractmethod
    def open_socket(self, url: object) -> "BaseFeedSocket":
        """It returns before the socket is open. `url` is from a ticket."""

    @abstractmethod
    async def pause(self, seconds: float) -> None: ...

    @abstractmethod
    async def give_way(self) -> None:
        """In the middle of a long computation, to whatever else is ready to run."""

    @abstractmethod
    async def run_blocking(self, work: Callable[[], T]) -> T:
        """Where it holds up no other call."""

    @abstractmethod
    async def shield(self, work: Coroutine[Any, Any, T]) -> T:
        """It goes on to its end, even if the call that it is part of is cancelled."""

    @abstractmethod
    async def call_back(self, callback: Callable[[T], object], value: T) -> None: ...

    @abstractmethod
    async def _send(self, request: httpx.Request) -> httpx.Response: ...

    def not_ours(self, expected: str) -> RollbookError:
        return RollbookError(f"{self.url} answered, but not with {expected}.")

    async def call(
        self,
        method: str,
        path: str,
        headers: Mapping[str, str],
        body: Mapping[str, object] | None,
        query: Mapping[str, object],
        *,
        wait: bool = True,
        retries: int | None = None,
    ) -> Json:
        """Unless it may `wait`, a 429 is raised at once."""
        request = self._http.build_request(
            method,
            self.url + path + _query_string(query),
            headers={"Content-Type": "application/json", **headers},
            content=None if body is None else _json_bytes(body),
        )
        retried, retries = 0, self._retries if retries is None else retries
        while True:
            try:
                return await self._attempt(request)
            except (RateLimited, Unavailable) as error:
                error.idempotency_key = headers.get("Idempotency-Key")
                asked = error.retry_after or 0
                impatient = not wait and isinstance(error, RateLimited)
                if impatient or retried >= retries or asked > LONGEST_RETRY_AFTER:
                    raise
            await self.pause(asked + _backoff(retried))
            retried += 1

    async def _attempt(self, request: httpx.Request) -> Json:
        try:
            response = await self._send(request)
        except httpx.RequestError as error:
            reason = re.sub(r"^\[\w+ -?\d+\] ", "", str(error)) or type(error).__name__
            raise Unavailable(f"No answer from {self.url}: {reason}", code="no_answer") from error
        document = _document(response)
        if response.is_success and document:
            return document
        raise self._error(response, document)

    def _error(self, response: httpx.Response, problem: Json) -> RollbookError:
        status = response.status_code
        if not {"code", "detail"} <= problem.keys():  # From a gateway, or from some other site.
            said = f"{status} {response.reason_phrase}".strip()
            detail = f"{self.url} answered {said}, and not as Rollbook does."
            problem = {"code": "unexpected_answer", "detail": detail}
        return error_for(status, problem, _retry_after(response))

    def _socket_address(self, url: object) -> str:
        schemes = ("wss://",) if self.url.startswith("https:") else ("wss://", "ws://")
        if not (isinstance(url, str) and url.startswith(schemes)):
            raise self.not_ours(f"a ticket for a {' or '.join(schemes)} address")
        return url


def _base_url(url: str) -> str:
    try:
        parsed = httpx.URL(url.strip())
    except (httpx.InvalidURL, UnicodeError):
        parsed = httpx.URL()
    if parsed.scheme not in ("http", "https") or not parsed.host:
        raise ValueError("The service's URL must be like http://127.0.0.1:8000 or https://host.")
    return str(parsed.copy_with(userinfo=b"", query=None, fragment=None)).rstrip("/")


# Half a character is passed on in both, for the service to refuse by name.
def _json_bytes(body: Mapping[str, object]) -> bytes:
    text = json.dumps(dict(body), ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="backslashreplace")


def _query_string(query: Mapping[str, object]) -> str:
    given = {
        name: value.isoformat() if isinstance(value, date) else value
        for name, value in query.items()
        if value is not None
    }
    return "?" + urlencode(given, errors="surrogatepass") if given else ""


def _document(response: httpx.Response) -> Json:
    try:
        document = response.json()
    except ValueError:
        return {}
    return document if isinstance(document, dict) else {}


def _retry_after(response: httpx.Response) -> float | None:
    """RFC 9110 allows a number of seconds, or a date."""
    given = response.headers.get("Retry-After", "").strip()
    if re.fullmatch("[0-9]+", given):
        return float(given)
    try:
        return max(0.0, (parsedate_to_datetime(given) - datetime.now(UTC)).total_seconds())
    except (TypeError, ValueError):
        return None


def _backoff(retried: int) -> float:
    """Jittered, so that callers who failed together do not come back together."""
    return min(FIRST_PAUSE * 2.0 ** min(retried, 10), LONGEST_BACKOFF) * random.uniform(0.5, 1)
