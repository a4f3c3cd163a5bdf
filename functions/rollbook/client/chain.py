"""Holding the log that a service shows to the entries that a client remembers."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Protocol

from rollbook.client import alarms
from rollbook.client.alarms import Alarm
from rollbook.client.asked import MISSHAPEN
from rollbook.client.errors import RollbookError
from rollbook.client.record import Record
from rollbook.client.remembered import Remembered, contradict
from rollbook.client.shapes import Json, Restore
from rollbook.client.signers import Signers

MAX_WALK = 5_000
"""Entries read to chain one to another. A longer gap is closed over several looks."""
NO_GOOD_ANSWER = (RollbookError, *MISSHAPEN)
_PAGE = 500
_TIME = re.compile(r"[0-9-]{10}T[0-9:.]{12}Z")


class Get(Protocol):
    async def __call__(self, *steps: str | int, **query: object) -> Json:
        """Reads a path under the campaign, and checks nothing."""


class Lost(Exception):
    """The log does not hold an entry that was kept."""

    def __init__(self, kept: Json, *seen: Json) -> None:
        self.kept = kept
        self.seen = list(seen)


class Chain:
    """Its methods raise `Lost`, which `noting_a_loss` turns into an alarm."""

    def __init__(self, record: Record, signers: Signers, get: Get) -> None:
        self._record = record
        self._signers = signers
        self._get = get

    @asynccontextmanager
    async def noting_a_loss(self, known: Remembered) -> AsyncIterator[None]:
        """`known` is from before the service was asked. Another caller may note the loss first."""
        try:
            yield
        except Lost as lost:
            if (await self._record.read()).losses == known.losses:
                await self._note(lost)

    async def catch_up(self, known: Remembered, campaign: Json) -> None:
        claimed, head, furthest = campaign["head"], known.head, known.furthest
        if not (head and furthest):
            await self._start_from(campaign)
            return
        if claimed["seq"] < furthest["seq"]:
            raise Lost(furthest)
        *_, reached = head, *await self._walk(head, claimed["seq"])
        if (reached["seq"], reached["hash"]) == (claimed["seq"], claimed["hash"]):
            await self._note_restores(campaign)
        else:  # Only a signed entry is remembered, or counts against the service.
            await self.take(await self._signed_entry(claimed["seq"]))

    async def between(self, kept: Json, shown: Json) -> list[Json]:
        """The entries between the two, which must lead from the one to the other."""
        earlier, later = sorted((kept, shown), key=lambda entry: entry["seq"])
        try:
            run = await self._walk(earlier, later["seq"] - 1)
        except Lost as lost:
            raise Lost(kept, shown, *lost.seen) from None
        if contradict(run[-1] if run else earlier, later):
            raise Lost(kept, shown)
        return run

    async def take(self, headers: list[Json]) -> None:
        def take(remembered: Remembered) -> Lost | None:
            found = ((remembered.take(header), header) for header in headers)
            return next((Lost(kept, header) for kept, header in found if kept), None)

        if lost := await self._record.edit(take):
            raise lost

    async def _walk(self, start: Json, last: int) -> list[Json]:
        """The entries after `start`, up to `last`. It stops at one whose key is in doubt."""
        walked: list[Json] = []
        previous, last = start, min(last, start["seq"] + MAX_WALK)
        while (wanted := min(last - previous["seq"], _PAGE)) > 0:
            answer = await self._get("entries", after=previous["seq"], limit=wanted)
            page = answer["items"][:wanted]
            headers = _run_after(previous, await self._signers.signed(page))
            await self.take(headers)
            walked += headers
            if len(headers) < len(page) and not await self._signers.knows(page[len(headers)]):
                break
            # A skipped entry counts too, or to withhold one would hide a fork for ever.
            if len(headers) < max(len(page), 1):
                raise Lost(headers[-1] if headers else previous)
            previous = headers[-1]
        return walked

    async def _note(self, lost: Lost) -> None:
        """The alarm is raised whether or not the service will say any more."""
        campaign, explained = None, (alarms.forked(lost.kept, lost.seen), lost.kept["seq"] - 1)
        with suppress(*NO_GOOD_ANSWER):
            campaign = await self._get()
            explained = await self._explain(lost, campaign)
        await self._record.edit(lambda remembered: remembered.start_again(*explained))
        if campaign:
            with suppress(Lost, *NO_GOOD_ANSWER):
                await self._start_from(campaign)

    async def _explain(self, lost: Lost, campaign: Json) -> tuple[Alarm, int]:
        """With the last entry that may still stand."""
        kept, last = lost.kept, int(campaign["head"]["seq"])
        known = (await self._record.read()).restores
        for restore in _restores_in(campaign):
            if restore not in known and restore["seq"] < kept["seq"]:
                for first in await self._signed_entry(restore["seq"] + 1):
                    if (first["kind"], first["author"]) == ("seed_revealed", "admin"):
                        return alarms.restored(kept, restore, first), restore["seq"]
        if last < kept["seq"]:
            return alarms.shortened(kept, last), last
        shown = await self._signed_entry(kept["seq"])
        others = [it for it in shown if it not in (kept, *lost.seen)]
        return alarms.forked(kept, [*others, *lost.seen]), kept["seq"] - 1

    async def _start_from(self, campaign: Json) -> None:
        await self.take(await self._signed_entry(campaign["head"]["seq"]))
        await self._note_restores(campaign)

    async def _note_restores(self, campaign: Json) -> None:
        restores = _restores_in(campaign)
        await self._record.edit(lambda remembered: setattr(remembered, "restores", restores))

    async def _signed_entry(self, seq: int) -> list[Json]:
        entry = await self._get("entries", seq)
        return [it for it in await self._signers.signed([entry]) if it["seq"] == seq]


def _run_after(previous: Json, headers: list[Json]) -> list[Json]:
    """As many as follow from it, one after another."""
    for count, header in enumerate(headers):
        if (header["seq"], header["prev"]) != (previous["seq"] + 1, previous["hash"]):
            return headers[:count]
        previous = header
    return headers


def _restores_in(campaign: Json) -> list[Restore]:
    """A restore's time goes into calm words, so it must be a time and nothing more."""
    listed = campaign.get("restores", [])[-10:]
    return [Restore(seq=int(it["seq"]), at=it["at"]) for it in listed if _TIME.fullmatch(it["at"])]
