"""Who calls, in which campaign, and the one way in which their entries arrive."""

import json
import re
import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple, Self, cast
from urllib.parse import quote

from rollbook.client.alarms import Alarm
from rollbook.client.asked import Asked
from rollbook.client.connection import Connection
from rollbook.client.errors import NotFound, RateLimited, Unavailable
from rollbook.client.memory import Memory
from rollbook.client.record import Record
from rollbook.client.remembered import Remembered
from rollbook.client.shapes import Entry, Json

if TYPE_CHECKING:
    from rollbook.client.checker import Checker

_FIRST_PAGE = 50
_LARGEST_PAGE = 500


class Write(NamedTuple):
    """A request that is answered with entries."""

    path: str
    body: Mapping[str, Any]
    kind: str
    bodies: list[Json]
    """What each entry's body must hold."""
    call: int | None = None
    """The `seq` of the call that it answers."""


@dataclass(frozen=True)
class Caller:
    connection: Connection
    headers: dict[str, str] = field(repr=False)
    key_id: str
    campaign: str | None
    memory: Memory | None
    on_alarm: Callable[[Alarm], None]

    @classmethod
    def with_token(
        cls,
        connection: Connection,
        token: str | None,
        campaign: str | None,
        memory: Memory | None,
        on_alarm: Callable[[Alarm], None],
    ) -> Self:
        token = (token or "").strip()
        headers = {"Authorization": f"Bearer {_visible('token', token)}"} if token else {}
        own = re.fullmatch(r"rbk\.([^.]+)\.([^.]+)\.[^.]+", token)
        its_campaign, key_id = own.groups() if own else (None, "admin")
        return cls(connection, headers, key_id, campaign or its_campaign, memory, on_alarm)

    def acting_as(self, key_id: str) -> Self:
        headers = self.headers | {"Rollbook-As": _visible("key id", key_id)}
        return replace(self, headers=headers, key_id=key_id)

    @cached_property
    def checker(self) -> "Checker":
        from rollbook.client.checker import Checker  # Only a memory needs the cryptography.

        if self.memory is None:
            raise ValueError("That takes a client that was given a `memory`.")
        record = Record(self.memory, self.connection.url + self.path(), self.on_alarm)
        get_jwks = partial(self.call, "GET", "/.well-known/jwks.json")
        return Checker(str(self.campaign), record, self._get, get_jwks)

    @property
    def known(self) -> Remembered:
        """As of the last request."""
        return Remembered() if self.memory is None else self.checker.record.latest

    def path(self, *steps: str | int) -> str:
        if not self.campaign:
            raise ValueError("Name the campaign: only a key's token names its own.")
        return "/v1/campaigns/" + "/".join(map(_path_step, (self.campaign, *steps)))

    def call(
        self, method: str, path: str, body: Mapping[str, Any] | None = None, /, **query: object
    ) -> Json:
        with self._looking_once(path):
            return self.connection.call(method, path, self.headers, body, query)

    def look(self) -> Json:
        """The campaign."""
        return self._get() if self.memory is None else self.checker.look()

    def see(self, entries: list[Json]) -> list[Entry]:
        if self.memory is not None:
            self.checker.see(entries)
        return cast("list[Entry]", entries)

    def items(self, path: str, **query: object) -> Iterator[Any]:
        for page in self._pages(path, query):
            yield from page

    def entries(self, path: str, **query: object) -> Iterator[Entry]:
        for page in self._pages(path, query):
            yield from self.see(page)

    def log(self, after: int) -> Iterator[Entry]:
        """To its end, which must not come before an entry that has been seen."""
        known = None if self.memory is None else self.checker.record.read()
        last: object = after
        for entry in self.entries(self.path("entries"), after=after):
            last = entry.get("seq")
            yield entry
        if known and isinstance(last, int):
            self.checker.see_end(last, known)

    def append(
        self,
        path: str,
        body: Mapping[str, Any] | None,
        key: str | None,
        method: str = "POST",
        *,
        wait: bool = True,
    ) -> Json:
        headers = self.headers | {"Idempotency-Key": _given_or_new(key)}
        with self._looking_once(path):
            return self.connection.call(method, path, headers, body, {}, wait=wait)

    def record(self, write: Write, key: str | None) -> Entry:
        return self._record(write, key, lambda entry: [entry])[0]

    def record_many(self, write: Write, key: str | None) -> list[Entry]:
        return self._record(write, key, lambda answer: list(answer["items"]))

    def _record(
        self, write: Write, key: str | None, entries_in: Callable[[Json], list[Any]]
    ) -> list[Entry]:
        key = _given_or_new(key)
        if self.memory is None:
            return entries_in(self.append(write.path, write.body, key))
        as_sent = json.loads(json.dumps(write.bodies))
        try:
            asked = self.checker.asking(Asked(write.kind, self.key_id, key, as_sent), write.call)
        except (RateLimited, Unavailable) as error:
            error.idempotency_key = key
            raise
        entries = entries_in(self.append(write.path, write.body, key))
        self.checker.answered(asked, entries)
        return entries

    def _get(self, *steps: str | int, **query: object) -> Json:
        return self.connection.call("GET", self.path(*steps), self.headers, None, query)

    @contextmanager
    def _looking_once(self, path: str) -> Iterator[None]:
        """So that any use of a campaign finds a loss, even one that meets "no such entry"."""
        watched = self.memory is not None and path.startswith("/v1/campaigns/")
        try:
            yield
        except NotFound:
            if watched:
                self.checker.look_once()
            raise
        if watched:
            self.checker.look_once()

    def _pages(self, path: str, query: Mapping[str, object]) -> Iterator[list[Json]]:
        """A small page first, since many callers want only the first few."""
        page = self.call("GET", path, **query, limit=_FIRST_PAGE)
        yield page["items"]
        while page["next"]:
            page = self.call("GET", path, **query, limit=_LARGEST_PAGE, cursor=page["next"])
            yield page["items"]


def _given_or_new(key: str | None) -> str:
    # It is also the roll's nonce, so the service must not be able to guess it.
    return secrets.token_hex(16) if key is None else _visible("idempotency key", key)


def _path_step(step: str | int) -> str:
    # Dots too, or an id of `..` would climb to another route.
    return quote(str(step), safe="", errors="replace").replace(".", "%2E")


def _visible(what: str, value: object) -> str:
    """For a header. The value may be a secret, so the error does not repeat it."""
    if not isinstance(value, str) or not re.fullmatch("[!-~]+", value):
        raise ValueError(f"The {what} must be visible ASCII characters, with no spaces.")
    return value
