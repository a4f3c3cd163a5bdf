"""Following a log: the reading, waiting and connecting that `Pace` asks for."""

import logging
from collections.abc import AsyncGenerator, AsyncIterator
from time import monotonic
from typing import TYPE_CHECKING

from rollbook.client.caller import Caller
from rollbook.client.errors import RollbookError, will_pass
from rollbook.client.pace import Pace, Step
from rollbook.client.shapes import Entry

if TYPE_CHECKING:
    from rollbook.client.base_feed_socket import BaseFeedSocket

_log = logging.getLogger("rollbook.client")


class Follower:
    """Entries only ever come from reading the log. A socket just says when that is worth it."""

    def __init__(
        self, caller: Caller, after: int | None, interval: float, socket: bool | None
    ) -> None:
        self._caller, self._after, self._interval = caller, after, interval
        self._wants_socket = not caller.connection.has_own_transport if socket is None else socket
        self._socket: BaseFeedSocket | None = None
        self._has_begun = False

    async def begin(self) -> None:
        """The only step at which an outage is an error."""
        head = (await self._caller.look())["head"]["seq"]
        self._last: int = head if self._after is None else self._after
        self._losses = self._caller.known.losses
        campaign, socket = str(self._caller.campaign), self._wants_socket
        self._pace = Pace(campaign, self._last, self._interval, socket=socket, now=monotonic)
        self._has_begun = True

    async def entries(self) -> AsyncGenerator[Entry, None]:
        if not self._has_begun:
            await self.begin()
        try:
            while True:
                await self._wait(self._pace.pause())
                match step := self._pace.take_step():
                    case Step.READ | Step.CHECK:
                        async for entry in self._read(step):
                            yield entry
                    case Step.CONNECT:
                        await self._connect()
                    case Step.DISCONNECT:
                        self._do_without_socket("it did not tell of an entry")
        finally:
            self._close_socket()

    async def _wait(self, seconds: float) -> None:
        if self._socket:
            opened, messages, ended = await self._socket.activity(seconds)
            if opened:
                _log.info("The feed's socket is open.")
                self._pace.opened()
            self._pace.heard(messages)
            if ended:
                self._do_without_socket(ended)
        elif seconds:
            await self._caller.connection.pause(seconds)

    async def _read(self, step: Step) -> AsyncIterator[Entry]:
        failed = False
        try:
            if step is Step.READ or await self._caller.may_have_entries(after=self._last):
                async for entry in self._caller.log(self._last):
                    if self._caller.known.losses != self._losses:
                        break
                    self._last = entry["seq"]
                    yield entry
        except RollbookError as error:
            if not will_pass(error):
                raise
            _log.info("Cannot read the log for now: %s", error.detail)
            failed = True
        if self._go_back_after_a_loss() or failed:
            self._pace.could_not_read(self._last)
        else:
            self._pace.has_read(self._last)

    def _go_back_after_a_loss(self) -> bool:
        known = self._caller.known
        if known.losses == self._losses:
            return False
        self._last, self._losses = min(self._last, known.resume_after), known.losses
        return True

    async def _connect(self) -> None:
        try:
            # Once only: the pace says when to try again, and there is polling to do meanwhile.
            ticket = await self._caller.ticket(retries=0)
            self._socket = self._caller.connection.open_socket(ticket.get("url"))
        except RollbookError as error:
            self._do_without_socket(error.detail)

    def _do_without_socket(self, cause: str) -> None:
        _log.info("Polling until the feed has a socket: %s", cause)
        self._close_socket()
        self._pace.closed()

    def _close_socket(self) -> None:
        socket, self._socket = self._socket, None
        if socket:
            socket.close()
