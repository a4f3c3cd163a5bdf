"""A program for mypy to read. Each `ignore` marks a mistake that it must find."""

from collections.abc import Mapping
from contextlib import aclosing
from typing import Any, assert_type

import httpx

from rollbook.client import Alarm, AsyncRollbook, CampaignDeleted, Entry, Invite, Rollbook


class Labelled(Rollbook):
    def roll(self, request: Mapping[str, Any], *, idempotency_key: str | None = None) -> Entry:
        return super().roll({**request, "label": "Ours"}, idempotency_key=idempotency_key)


def blocking(client: Labelled) -> None:
    assert_type(client.in_campaign("demo"), Labelled)
    assert_type(client.entry(1), Entry)
    assert_type(next(client.invites()), Invite)
    client.entry("1")  # type: ignore[arg-type]


async def tell(alarm: Alarm) -> None: ...


async def awaiting() -> None:
    async with AsyncRollbook("http://127.0.0.1", on_alarm=tell) as client:
        assert_type(client.in_campaign("demo").acting_as("ana"), AsyncRollbook)
        assert_type(await client.roll_batch([{}], idempotency_key="once"), list[Entry])
        assert_type([invite async for invite in client.invites()], list[Invite])
        try:
            async with aclosing(client.follow(after=0)) as feed:
                assert_type(await anext(feed), Entry)
        except CampaignDeleted as deleted:
            assert_type(deleted.entry, Entry)
        client.roll({})  # type: ignore[unused-coroutine]
        await client.invite(seats=2)  # type: ignore[call-arg]
        await client.entry("1")  # type: ignore[arg-type]
        await client.keys()  # type: ignore[misc]
    AsyncRollbook("http://127.0.0.1", transport=httpx.HTTPTransport())  # type: ignore[arg-type]
