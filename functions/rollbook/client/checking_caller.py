"""A caller with a memory, who shows the checker each request and each answer."""

import json
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, cast

from rollbook.client.alarms import Alarm
from rollbook.client.asked import Asked
from rollbook.client.caller import Caller, Write
from rollbook.client.checker import Checker
from rollbook.client.errors import NotFound, RateLimited, RollbookError, Unavailable
from rollbook.client.memory import Memory
from rollbook.client.record import Record
from rollbook.client.remembered import Remembered
from rollbook.client.shapes import Entry, Json


@dataclass(frozen=True)
class CheckingCaller(Caller):
    memory: Memory
    on_alarm: Callable[[Alarm], object]

    @cached_property
    def checker(self) -> Checker:
        name = self.connection.url + self.path()
        record = Record(self.connection, self.memory, name, self.on_alarm)
        get_jwks = partial(self.call, "GET", "/.well-known/jwks.json")
        return Checker(self.connection, str(self.campaign), record, self._get, get_jwks)

    @property
    def known(self) -> Remembered:
        return self.checker.record.latest

    async def look(self) -> Json:
        return await self.checker.look()

    async def may_have_entries(self, after: int) -> bool:
        """By a look, since a log that was cut short gives the same empty pages as a quiet one."""
        return bool((await self.look())["head"]["seq"] > after)

    async def see(self, entries: list[Json]) -> list[Entry]:
        await self.checker.see(entries)
        return await super().see(entries)

    async def log(self, after: int) -> AsyncIterator[Entry]:
        """To its end, which must not come before an entry that has been seen."""
        known = await self.checker.record.read()
        last: object = after
        async for entry in super().log(after):
            last = entry.get("seq")
            yield entry
        if isinstance(last, int):
            await self.checker.see_end(last, known)

    async def delete(self, confirm: str, last: int | None) -> Entry:
        """Its entry must end the log, which is read first since it cannot be afterwards."""
        with suppress(RollbookError):
            await self.look()
        known = await self.checker.record.read()
        entry = await super().delete(confirm, last)
        for header in await self.checker.see([cast("Json", entry)]):
            await self.checker.see_end(header["seq"], known)
        return entry

    async def _record(
        self, write: Write, key: str, entries_in: Callable[[Json], list[Any]]
    ) -> list[Entry]:
        as_sent = json.loads(json.dumps(write.bodies))
        try:
            asked = await self.checker.asking(
                Asked(write.kind, self.key_id, key, as_sent), write.call
            )
        except (RateLimited, Unavailable) as error:
            error.idempotency_key = key
            raise
        entries = await super()._record(write, key, entries_in)
        await self.checker.answered(asked, cast("list[Json]", entries))
        return entries

    async def _send(self, method: str, path: str, *rest: Any, **options: Any) -> Json:
        """Any use of a campaign finds a loss, even one that meets "no such entry"."""
        send = partial(super()._send, method, path, *rest, **options)
        if not path.startswith("/v1/campaigns/"):
            return await send()
        try:
            answer = await send()
        except NotFound:
            await self.checker.look_once()
            raise
        await self.checker.look_once()
        return answer
