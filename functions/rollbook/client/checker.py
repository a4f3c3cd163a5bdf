"""What a client with a memory checks, around each request."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple

from rollbook.client import alarms
from rollbook.client.asked import MISSHAPEN, Asked
from rollbook.client.base_connection import BaseConnection
from rollbook.client.chain import NO_GOOD_ANSWER, Chain, Get, Lost
from rollbook.client.errors import RollbookError
from rollbook.client.record import Record
from rollbook.client.remembered import Remembered, Unsettled
from rollbook.client.shapes import Json
from rollbook.client.signers import Signers

_HASH_LENGTH = 64


class Asking(NamedTuple):
    asked: Asked
    write: Unsettled


class Checker:
    """For one campaign. Once a write has been sent, what it finds is an alarm, never an error."""

    def __init__(
        self,
        connection: BaseConnection,
        campaign: str,
        record: Record,
        get: Get,
        get_jwks: Callable[[], Awaitable[Json]],
    ) -> None:
        self.record = record
        self._get = get
        self._signers = Signers(connection, campaign, record, get_jwks)
        self._chain = Chain(record, self._signers, get)
        self._has_looked = False

    async def look(self) -> Json:
        """Reads the campaign, and chains its head to the one remembered."""
        # Read first: another caller may remember a later head while this request is on its way.
        known = await self.record.read()
        campaign = await self._get()
        try:
            if not known.keys:
                await self._signers.pin_first()
            async with self._chain.noting_a_loss(known):
                await self._chain.catch_up(known, campaign)
        except MISSHAPEN as error:
            raise _cannot_be_checked(repr(error)) from error
        for name, write in self.record.latest.unsettled.items():
            await self._settle(name, write)
        self._has_looked = True
        return campaign

    async def look_once(self) -> None:
        if not self._has_looked:
            with suppress(RollbookError):
                await self.look()

    async def see(self, entries: list[Json]) -> list[Json]:
        """Returns the headers of those that are well signed."""
        if not (entries and (known := await self.record.read()).keys):
            return []
        headers = await self._signers.signed(entries)
        async with self._chain.noting_a_loss(known):
            await self._chain.take(headers)
        return headers

    async def see_end(self, last: int, known: Remembered) -> None:
        """A listing of the log, begun when `known` was read, has stopped at `last`."""
        async with self._chain.noting_a_loss(known):
            if known.furthest and last < known.furthest["seq"]:
                raise Lost(known.furthest)

    async def asking(self, asked: Asked, call: int | None) -> Asking:
        """Before a write is sent, so that the service is bound before it knows a roll's nonce."""
        commitments = _commitments_in(await self.look()) if asked.kind == "roll" else None
        if call:
            entry = await self._get("entries", call)
            await self.see([entry])
            if str(entry.get("seq")) != str(call):
                raise _cannot_be_checked(f"it is not entry {call}")
            asked = asked._replace(call=entry)
        write = await self.record.edit(lambda it: it.sending(_name_of(asked), commitments))
        return Asking(asked, write)

    async def answered(self, asking: Asking, entries: list[Json]) -> None:
        name, answer = _name_of(asking.asked), next(iter(await self.see(entries)), None)
        if faults := asking.asked.faults_in(entries):
            await self.record.add(alarms.wrong_answer(asking.asked._asdict(), entries, faults))
        if not answer:
            return

        def note(remembered: Remembered) -> Unsettled:
            write = remembered.unsettled.setdefault(name, asking.write)
            write["answer"] = answer
            return write

        write = await self.record.edit(note)
        if _is_new_roll(write, answer) and _names_another_seed(entries[0], write):
            await self.record.add(alarms.seed_changed(answer))
        await self._settle(name, write)

    async def _settle(self, name: str, write: Unsettled) -> None:
        """Chains an answer to the log as it was before. If it cannot yet, each look tries again."""
        if not (answer := write["answer"]):
            return
        with suppress(*NO_GOOD_ANSWER):
            async with self._chain.noting_a_loss(self.record.latest):
                between = await self._chain.between(write["head"], answer) if write["head"] else []
                # A blind roll shows no commitment, so only this tells of it.
                rotated = any(it["kind"] == "seed_revealed" for it in between)
                if _is_new_roll(write, answer) and rotated:
                    await self.record.add(alarms.seed_changed(answer))
                await self.record.edit(lambda remembered: remembered.unsettled.pop(name, None))


def _name_of(asked: Asked) -> str:
    return f"{asked.author} {asked.nonce}"


def _is_new_roll(write: Unsettled, answer: Json) -> bool:
    """And not the replay of one that was made before the commitments were read."""
    head = write["head"]
    return bool(write["commitments"]) and (not head or answer["seq"] > head["seq"])


def _names_another_seed(roll: Json, write: Unsettled) -> bool:
    with suppress(*MISSHAPEN):
        known = (write["commitments"] or {})["hidden" if roll["sealed"] else "public"]
        return bool(roll["body"]["draw"]["commitment"] != known)
    return False


def _commitments_in(campaign: Json) -> dict[str, str]:
    match campaign:
        case {"commitments": {"public": str(public), "hidden": str(hidden)}}:
            return {"public": public[:_HASH_LENGTH], "hidden": hidden[:_HASH_LENGTH]}
    raise _cannot_be_checked("it names no commitments")


def _cannot_be_checked(why: str) -> RollbookError:
    return RollbookError(f"The service's answer cannot be checked: {why}.")
