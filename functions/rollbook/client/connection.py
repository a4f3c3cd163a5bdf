"""The way to one service. A call over HTTP is sent again unchanged until it is answered."""

import json
import random
import re
from collections.abc import Mapping
from datetime import UTC, date, datetime
from email.utils import parsedate_to_datetime
from time import sleep
from typing import TYPE_CHECKING
from urllib.parse import urlencode
from weakref import WeakSet

import httpx

from rollbook.client.errors import RateLimited, RollbookError, Unavailable, error_type
from rollbook.client.shapes import Json

if TYPE_CHECKING:
    from rollbook.client.feed_socket import FeedSocket

FIRST_PAUSE = 0.25
LONGEST_BACKOFF = 8.0
LONGEST_RETRY_AFTER = 60.0
"""The service asks for no more. Told to stay away for longer, a call fails rather than hang."""


class Connection:
    def __init__(
        self, url: str, timeout: float, retries: int, transport: httpx.BaseTransport | None
    ) -> None:
        self.url = _base_url(url)
        self.has_own_transport = transport is not None
        self._retries = retries
        self._http = httpx.Client(timeout=timeout, transport=transport)
        self._sockets: WeakSet[FeedSocket] = WeakSet()

    def close(self) -> None:
        self._http.close()
        for socket in self._sockets.copy():
            socket.close()

    def open_socket(self, url: object) -> "FeedSocket":
        """It returns before the socket is open. `url` is from a ticket."""
        from rollbook.client.feed_socket import FeedSocket  # Only a follower needs websockets.

        schemes = ("wss://",) if self.url.startswith("https:") else ("wss://", "ws://")
        if not (isinstance(url, str) and url.startswith(schemes)):
            raise self.not_ours(f"a ticket for a {' or '.join(schemes)} address")
        socket = FeedSocket(url, self._http.timeout.connect)
        self._sockets.add(socket)
        return socket

    def not_ours(self, expected: str) -> RollbookError:
        return RollbookError(f"{self.url} answered, but not with {expected}.")

    def call(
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
                return self._attempt(request)
            except (RateLimited, Unavailable) as error:
                error.idempotency_key = headers.get("Idempotency-Key")
                asked = error.retry_after or 0
                impatient = not wait and isinstance(error, RateLimited)
                if impatient or retried >= retries or asked > LONGEST_RETRY_AFTER:
                    raise
            sleep(asked + _backoff(retried))
            retried += 1

    def _attempt(self, request: httpx.Request) -> Json:
        try:
            response = self._http.send(request)
        except httpx.RequestError as error:
            reason = re.sub(r"^\[\w+ -?\d+\] ", "", str(error)) or type(error).__name__
            raise Unavailable(f"No answer from {self.url}: {reason}", code="no_answer") from error
        document = _document(response)
        if response.is_success and document:
            return document
        raise self._error(response, document)

    def _error(self, response: httpx.Response, problem: Json) -> RollbookError:
        status, retry_after = response.status_code, _retry_after(response)
        if not {"code", "detail"} <= problem.keys():  # From a gateway, or from some other site.
            said = f"{status} {response.reason_phrase}".strip()
            detail = f"{self.url} answered {said}, and not as Rollbook does."
            return error_type(status)(detail, status=status, retry_after=retry_after)
        return error_type(status)(
            str(problem["detail"]),
            code=problem["code"],
            status=status,
            request_id=problem.get("request_id"),
            errors=problem.get("errors", ()),
            reason=problem.get("reason"),
            entry=problem.get("entry"),
            retry_after=retry_after,
        )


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
