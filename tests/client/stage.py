"""A follower, the real handlers, scripted sockets and a timetable, all on one fake clock."""

import heapq
import itertools
from collections import Counter

from rollbook.client import async_connection, feed_socket
from rollbook.client.base_feed_socket import Activity
from rollbook.service.feed import message
from tests.client.wire import Wire, delivered
from tests.support.cast import FROLON


class Curtain(Exception):
    """The time is up."""


class Stage(Wire):
    """`fate` befalls each request, and `handshake` each new socket."""

    def __init__(self, gm, clock, monkeypatch, loop):
        super().__init__(gm.app, clock, monkeypatch, loop)
        self.gm, self.fate, self.handshake = gm, delivered, ScriptedSocket.open
        self.sockets, self.asked, self.arrivals = [], [], []
        self._timetable, self._order = [], itertools.count()
        monkeypatch.setattr(feed_socket, "FeedSocket", self._new_socket)
        monkeypatch.setattr(async_connection, "AsyncFeedSocket", self._new_socket)
        monkeypatch.setattr(async_connection.AsyncConnection, "_keep", lambda _, task: task)
        self.sleep = self.pass_time

    def at(self, moment, action, *arguments):
        heapq.heappush(self._timetable, (moment, next(self._order), action, arguments))

    def set(self, name, value):
        setattr(self, name, value)

    def roll(self, tell=True):
        seq = self.gm.roll(FROLON)["seq"]
        if tell:
            self.tell(seq)
        return seq

    def tell(self, seq):
        self.send(message(self.gm.campaign, seq))

    def send(self, text):
        for socket in self.sockets:
            if socket.is_open:
                socket.messages.append(text)

    def drop_sockets(self):
        for socket in self.sockets:
            socket.end()

    def follow(self, seat, *, until, memory=None, on_alarm=print, **options):
        """Notes in `arrivals` when each entry came."""

        def stop():
            raise Curtain

        self.at(until, stop)
        client = self.client(seat, memory=memory, on_alarm=on_alarm)
        try:
            for entry in client.follow(**{"socket": True} | options):
                self.arrivals.append((entry["seq"], round(self.clock.elapsed, 2)))
        except Curtain:
            assert all(socket.closed_by_client for socket in self.sockets)

    def requests_between(self, start, end):
        return Counter(what for moment, what in self.asked if start <= moment < end)

    def handle_request(self, request):
        what = request.url.path.rpartition("/")[2].replace(self.gm.campaign, "campaign")
        self.asked.append((self.clock.elapsed, what))
        self.fates = [self.fate]
        return super().handle_request(request)

    def pass_time(self, seconds, woken=lambda: False):
        end = self.clock.elapsed + seconds
        while not woken():
            if not self._timetable or self._timetable[0][0] > end:
                self.clock.elapsed = end
                return
            moment, _, action, arguments = heapq.heappop(self._timetable)
            self.clock.elapsed = max(self.clock.elapsed, moment)
            action(*arguments)

    def _new_socket(self, url, timeout):
        self.sockets.append(socket := ScriptedSocket(self))
        self.handshake(socket)
        return socket


class ScriptedSocket:
    task = None

    def __init__(self, stage):
        self.stage, self.made_at = stage, stage.clock.elapsed
        self.is_open = self.closed_by_client = self._opened = False
        self.messages, self._ended = [], None

    def open(self):
        self.is_open = self._opened = not self._ended

    def end(self):
        self.is_open, self._ended = False, "it was scripted to"

    def close(self):
        self.closed_by_client = True
        self.end()

    async def activity(self, seconds):
        self.stage.pass_time(seconds, lambda: self._opened or self.messages or self._ended)
        activity = Activity(self._opened, self.messages, self._ended)
        self._opened, self.messages = False, []
        return activity
