"""What only `AsyncRollbook` does. The other tests here run against both clients."""

import asyncio
import functools
import logging
import threading

import httpx
import pytest

from rollbook import client
from rollbook.client import AsyncRollbook, pace
from rollbook.client.async_feed_socket import AsyncFeedSocket
from rollbook.server.gateway import make_event
from tests.client.wire import URL, Notebook, Wire
from tests.support.api import admin_of, make_app
from tests.support.cast import FROLON
from tests.support.dishonest import Cheat
from tests.support.server import listening

PATIENCE = 30
NEVER = 3600


def on_a_loop(test):
    """It must leave no task behind."""

    async def run(*given, **named):
        async with asyncio.timeout(PATIENCE):
            await test(*given, **named)
        assert asyncio.all_tasks() == {asyncio.current_task()}

    return functools.wraps(test)(lambda *given, **named: asyncio.run(run(*given, **named)))


class Gate(httpx.AsyncBaseTransport):
    """The real handlers, with no thread. Each answer is held back until `opened` is set."""

    def __init__(self, app):
        self.app, self.held, self.opened = app, asyncio.Queue(), asyncio.Event()

    async def handle_async_request(self, request):
        target = request.url.raw_path.decode()
        answer = self.app(make_event(request.method, target, request.headers, request.content))
        self.held.put_nowait(request)
        await self.opened.wait()
        return httpx.Response(answer["statusCode"], text=answer["body"])


@on_a_loop
async def test_calls_overlap_twenty_at_a_time_with_no_thread(gm):
    gate, threads = Gate(gm.app), set(threading.enumerate())
    async with AsyncRollbook(URL, gm.token, transport=gate) as rollbook:
        labels = [str(number) for number in range(50)]
        rolls = asyncio.gather(*(rollbook.roll(FROLON | {"label": each}) for each in labels))
        for _ in range(20):
            await gate.held.get()
        assert gm.read()["head"]["seq"] == 22
        gate.opened.set()
        assert [entry["body"]["request"]["label"] for entry in await rolls] == labels
    assert set(threading.enumerate()) <= threads


@on_a_loop
async def test_cancelled_calls_free_their_places_and_can_be_settled(gm):
    gate = Gate(gm.app)
    async with AsyncRollbook(URL, gm.token, transport=gate) as rollbook:
        calls = [rollbook.roll(FROLON, idempotency_key=f"roll-{number}") for number in range(25)]
        rolls = asyncio.gather(*calls)
        await gate.held.get()
        rolls.cancel()
        with pytest.raises(asyncio.CancelledError):
            await rolls
        gate.opened.set()
        assert (await rollbook.roll(FROLON, idempotency_key="roll-0"))["seq"] == 3
    assert len(gm.read_all("rolls")) == 20


@on_a_loop
async def test_a_pause_holds_up_no_other_call_and_can_be_cancelled():
    def answer(request):
        busy = request.url.path.endswith("systems")
        return httpx.Response(503 if busy else 200, json={"up": 1}, headers={"Retry-After": "60"})

    async with AsyncRollbook(URL, transport=httpx.MockTransport(answer)) as rollbook:
        waiting = asyncio.gather(*(rollbook.systems() for _ in range(25)))
        assert await asyncio.create_task(rollbook.health()) == {"up": 1}
        waiting.cancel()
        with pytest.raises(asyncio.CancelledError):
            await waiting


@on_a_loop
async def test_rolls_at_once_with_a_file_raise_no_alarm(gm, clock, monkeypatch, tmp_path):
    memory = client.FileMemory(tmp_path / "memory")
    async with Wire(gm.app, clock, monkeypatch).async_client(gm, memory=memory) as rollbook:
        await asyncio.gather(*(rollbook.roll(FROLON) for _ in range(12)))
        assert await rollbook.check_log() == []
        assert [entry["seq"] for entry in (await rollbook.evidence())["items"]] == [14]


@on_a_loop
async def test_a_slow_memory_blocks_no_loop_and_cancelling_loses_no_alarm(
    tmp_path, clock, monkeypatch
):
    loop, noting, may_go_on = asyncio.get_running_loop(), asyncio.Event(), threading.Event()
    gm, told = admin_of(Cheat(tmp_path)).open_campaign(), []

    class Slow(Notebook):
        def update(self, name, change):
            super().update(name, change)
            if "wrong_answer" in self[name]:
                loop.call_soon_threadsafe(noting.set)
                assert may_go_on.wait(PATIENCE)

    async def tell(alarm):
        await asyncio.sleep(0)
        told.append(alarm["kind"])

    wire = Wire(gm.app, clock, monkeypatch)
    async with wire.async_client(gm, memory=Slow(), on_alarm=tell) as rollbook:
        gm.post("/cheat/change_gimmick?campaign=hen-ogledd").expect(200)
        roll = asyncio.create_task(rollbook.roll(FROLON))
        await noting.wait()
        roll.cancel()
        with pytest.raises(asyncio.CancelledError):
            await roll
        may_go_on.set()
    assert told == ["wrong_answer"]


def test_an_async_memory_is_refused():
    class Awaited:
        async def update(self, name, change): ...

    with pytest.raises(TypeError, match="must not be async"):
        AsyncRollbook(URL, memory=Awaited())


class TestOnARealSocket:
    @pytest.fixture
    def admin(self, store):
        with listening(make_app(store)) as server:
            yield admin_of(server)

    @pytest.fixture
    def idle(self, monkeypatch):
        """It is given a follower's socket when that has nothing else to wait for."""
        sockets, activity = asyncio.Queue(), AsyncFeedSocket.activity
        opened = set()

        async def waiting(self, seconds):
            if self in opened and seconds > 1 and not self._has_activity():
                sockets.put_nowait(self)
            found = await activity(self, seconds)
            if found.opened:
                opened.add(self)
            return found

        monkeypatch.setattr(AsyncFeedSocket, "activity", waiting)
        monkeypatch.setattr(pace, "FIRST_PAUSE", 0.01)
        return sockets

    @on_a_loop
    async def test_it_follows_through_a_cut_to_a_revocation(self, gm, ana, idle, caplog):
        caplog.set_level(logging.DEBUG)
        async with AsyncRollbook(ana.app.url, ana.token) as rollbook:
            feed = rollbook.follow(interval=NEVER)
            for seq in (4, 5):
                entry = asyncio.ensure_future(anext(feed))
                socket = await idle.get()
                if seq == 4:
                    socket.close()
                    assert await idle.get() is not socket
                gm.roll(FROLON)
                assert (await entry)["seq"] == seq
            gm.send("DELETE", f"keys/{ana.id}")
            with pytest.raises(client.Unauthenticated):
                await anext(feed)
        ours = [each.getMessage() for each in caplog.records if not each.name.startswith("uvicorn")]
        assert "ticket=" not in str(ours)

    @pytest.mark.parametrize("how", ["cancelled", "closed", "dropped", "client closed"])
    @on_a_loop
    async def test_the_socket_ends_with_its_follower(self, gm, idle, how):
        async with AsyncRollbook(gm.app.url, gm.token) as rollbook:
            feed = rollbook.follow(interval=NEVER)
            entry = asyncio.ensure_future(anext(feed))
            socket = await idle.get()
            if how == "cancelled":
                entry.cancel()
            else:
                gm.roll(FROLON)
            await asyncio.wait([entry])
            if how == "closed":
                await feed.aclose()
            elif how == "dropped":
                del feed, entry
            elif how == "client closed":
                await rollbook.aclose()
            await asyncio.wait([socket.task])

    @on_a_loop
    async def test_a_refused_socket_says_why_without_its_address(self, gm):
        socket = AsyncFeedSocket(gm.app.url.replace("http", "ws") + "/v1/feed?ticket=secret", 5)
        ended = (await socket.activity(PATIENCE)).ended
        assert ended.startswith("its handshake was answered with status 40")
