"""Who calls, in which campaign, and the one way in which their entries arrive."""

import re
import secrets
from collections.abc import AsyncIterator, Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self, cast
from urllib.parse import quote

from rollbook.client.alarms import Alarm
from rollbook.client.base_connection import BaseConnection
from rollbook.client.errors import CampaignDeleted
from rollbook.client.memory import Memory
from rollbook.client.remembered import Remembered
from rollbook.client.shapes import Entry, Json

if TYPE_CHECKING:
    from rollbook.client.checker import Checker

_FIRST_PAGE = 50
_LARGEST_PAGE = 500
_INVITE = re.compile(r"rbi\.(?P<campaign>[\w-]+)\.[\w-]+\.[\w-]+\.[\w-]{43,}", re.ASCII)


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
    """One with no memory, who takes the service at its word."""

    connection: BaseConnection
    headers: dict[str, str] = field(repr=False)
    key_id: str
    campaign: str | None

    @classmethod
    def with_token(
        cls, connection: BaseConnection, token: str | None, campaign: str | None
    ) -> Self:
        token = (token or "").strip()
        headers = {"Authorization": f"Bearer {_visible('token', token)}"} if token else {}
        own = re.fullmatch(r"rbk\.([^.]+)\.([^.]+)\.[^.]+", token)
        its_campaign, key_id = own.groups() if own else (None, "admin")
        return cls(connection, headers, key_id, campaign or its_campaign)

    def with_memory(self, memory: Memory | None, on_alarm: Callable[[Alarm], object]) -> "Caller":
        if memory is None:
            return self
        from rollbook.client.checking_caller import CheckingCaller  # It loads the cryptography.

        return CheckingCaller(**vars(self), memory=memory, on_alarm=on_alarm)

    def acting_as(self, key_id: str) -> Self:
        headers = self.headers | {"Rollbook-As": _visible("key id", key_id)}
        return replace(self, headers=headers, key_id=key_id)

    @property
    def checker(self) -> "Checker":
        raise ValueError("That takes a client that was given a `memory`.")

    @property
    def known(self) -> Remembered:
        """As of the last request."""
        return Remembered()

    def path(self, *steps: str | int) -> str:
        if not self.campaign:
            raise ValueError("Name the campaign: only a key's token names its own.")
        return "/v1/campaigns/" + "/".join(map(_path_step, (self.campaign, *steps)))

    async def call(
        self, method: str, path: str, body: Mapping[str, Any] | None = None, /, **query: object
    ) -> Json:
        return await self._send(method, path, self.headers, body, query)

    async def look(self) -> Json:
        """The campaign."""
        return await self._get()

    async def may_have_entries(self, after: int) -> bool:
        """Whether the log is worth reading."""
        return True

    async def ticket(self, retries: int | None = None) -> Json:
        path = self.path("feed")
        return await self.connection.call("POST", path, self.headers, None, {}, retries=retries)

    async def join(self, invite: str, body: Json, key: str | None) -> Json:
        """As no one, in the invite's campaign, whoever and wherever this caller is."""
        if not (code := _INVITE.search(invite)):
            raise ValueError("That is not a whole invite link or code. It may have been cut short.")
        stranger = Caller.with_token(self.connection, None, code["campaign"])
        return await stranger.append(stranger.path("join"), {"code": code[0], **body}, key)

    async def delete(self, confirm: str, last: int | None) -> Entry:
        """The campaign. A retry is refused with the entry that the first attempt wrote."""
        try:
            answer = await self.call("DELETE", self.path(), confirm=confirm, last=last)
        except CampaignDeleted as error:
            return error.entry
        return cast("Entry", answer["entry"])

    async def see(self, entries: list[Json]) -> list[Entry]:
        return cast("list[Entry]", entries)

    async def items(self, path: str, **query: object) -> AsyncIterator[Any]:
        async for page in self._pages(path, query):
            for item in page:
                yield item

    async def entries(self, path: str, **query: object) -> AsyncIterator[Entry]:
        async for page in self._pages(path, query):
            for entry in await self.see(page):
                yield entry

    def log(self, after: int) -> AsyncIterator[Entry]:
        return self.entries(self.path("entries"), after=after)

    async def append(
        self,
        path: str,
        body: Mapping[str, Any] | None,
        key: str | None,
        method: str = "POST",
        *,
        wait: bool = True,
    ) -> Json:
        headers = self.headers | {"Idempotency-Key": _given_or_new(key)}
        return await self._send(method, path, headers, body, {}, wait=wait)

    async def record(self, write: Write, key: str | None) -> Entry:
        return (await self._record(write, _given_or_new(key), lambda entry: [entry]))[0]

    async def record_many(self, write: Write, key: str | None) -> list[Entry]:
        return await self._record(write, _given_or_new(key), lambda answer: list(answer["items"]))

    async def _record(
        self, write: Write, key: str, entries_in: Callable[[Json], list[Any]]
    ) -> list[Entry]:
        return entries_in(await self.append(write.path, write.body, key))

    async def _get(self, *steps: str | int, **query: object) -> Json:
        return await self.connection.call("GET", self.path(*steps), self.headers, None, query)

    async def _send(
        self,
        method: str,
        path: str,
        headers: Mapping[str, str],
        body: Mapping[str, Any] | None,
        query: Mapping[str, object],
        *,
        wait: bool = True,
    ) -> Json:
        return await self.connection.call(method, path, headers, body, query, wait=wait)

    async def _pages(self, path: str, query: Mapping[str, object]) -> AsyncIterator[list[Json]]:
        """A small page first, since many callers want only the first few."""
        place: Json = {"limit": _FIRST_PAGE}
        while True:
            match await self.call("GET", path, **query, **place):
                case {"items": list(items), "next": cursor}:
                    yield items
                case _:
                    raise self.connection.not_ours("a list")
            if not cursor:
                return
            place = {"limit": _LARGEST_PAGE, "cursor": cursor}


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
