"""Joins a client to the real handlers in this process, over a network that fails when told to."""

import asyncio

import httpx

from rollbook.client import AsyncRollbook, Rollbook, async_connection, connection, following
from rollbook.server.gateway import make_event

URL = "https://rollbook.test"


def request_lost(request, deliver):
    raise httpx.ConnectError("[Errno 111] Connection refused")


def answer_lost(request, deliver):
    deliver()
    raise httpx.ReadTimeout("timed out")


def delivered(request, deliver):
    return deliver()


def answering(status, text="", **headers):
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return lambda request, deliver: httpx.Response(status, text=text, headers=named)


def after(action):
    """The request is answered, and `action` happens before the answer arrives."""

    def fate(request, deliver):
        answer = deliver()
        action()
        return answer

    return fate


class Notebook(dict):
    """A memory."""

    def update(self, name, change):
        self[name] = change(self.get(name))


class Wire(httpx.BaseTransport, httpx.AsyncBaseTransport):
    """`fates` decides what becomes of the next requests. Sleeping moves the service's clock.

    Given a `LoopThread`, its clients are async ones that run there.
    """

    def __init__(self, app, clock, monkeypatch, loop=None):
        self.app, self.clock, self.loop = app, clock, loop
        self.fates, self.requests, self.pauses = [], [], []
        monkeypatch.setattr(connection, "sleep", lambda seconds: self.sleep(seconds))
        monkeypatch.setattr(async_connection, "sleep", self._sleep_async)
        monkeypatch.setattr(following, "monotonic", clock.monotonic)

    def client(self, seat, **options):
        if self.loop:
            return self.loop.blocking(self.async_client(seat, **options))
        return Rollbook(URL, seat.token, transport=self, **options)

    def async_client(self, seat, **options):
        return AsyncRollbook(URL, seat.token, transport=self, **options)

    async def handle_async_request(self, request):
        return await asyncio.to_thread(self.handle_request, request)  # A fate may use a client.

    async def _sleep_async(self, seconds):
        await asyncio.to_thread(self.sleep, seconds)

    def handle_request(self, request):
        self.requests.append(request)

        def deliver():
            target = request.url.raw_path.decode()
            sent = {**request.headers, "x-forwarded-proto": request.url.scheme}
            answer = self.app(make_event(request.method, target, sent, request.content))
            status, headers = answer["statusCode"], answer["headers"]
            return httpx.Response(status, headers=headers, text=answer["body"])

        return (self.fates.pop(0) if self.fates else delivered)(request, deliver)

    def sleep(self, seconds):
        self.pauses.append(seconds)
        self.clock.sleep(seconds)
        assert len(self.pauses) < 200, "waiting for something that is not coming"
