"""One campaign's place in a memory, which may fail."""

import logging
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from rollbook.client.alarms import Alarm, memory_failed
from rollbook.client.base_connection import BaseConnection
from rollbook.client.memory import Memory
from rollbook.client.remembered import Remembered

T = TypeVar("T")


class Record:
    """It tells `on_alarm` of each alarm that a change adds.

    The memory and `on_alarm` are the caller's, and may raise anything. That loses no answer.
    """

    def __init__(
        self,
        connection: BaseConnection,
        memory: Memory,
        name: str,
        on_alarm: Callable[[Alarm], object],
    ) -> None:
        self.latest = Remembered()
        """As of the last read or change."""
        self._connection = connection
        self._memory = memory
        self._name = name
        self._on_alarm = on_alarm

    async def read(self) -> Remembered:
        return await self.edit(lambda remembered: remembered)

    async def add(self, *alarms: Alarm) -> None:
        if alarms:
            await self.edit(lambda remembered: list(map(remembered.add, alarms)))

    async def edit(self, change: Callable[[Remembered], T]) -> T:
        # Or a cancelled call could keep an alarm, and never tell of it.
        return await self._connection.shield(self._edit_and_tell(change))

    async def _edit_and_tell(self, change: Callable[[Remembered], T]) -> T:
        remembered, result = await self._connection.run_blocking(partial(self._edit, change))
        for alarm in remembered.untold:
            await self._tell(alarm)
        return result

    def _edit(self, change: Callable[[Remembered], T]) -> tuple[Remembered, T]:
        outcomes: list[tuple[Remembered, T]] = []

        def rewrite(text: str | None, *notices: Alarm) -> str:
            remembered = Remembered.read(text)
            for notice in notices:
                remembered.add(notice)
            outcomes.append((remembered, change(remembered)))
            return remembered.as_text()

        try:
            self._memory.update(self._name, rewrite)
        except Exception as error:
            rewrite(self.latest.as_text(), memory_failed(error))
        self.latest = outcomes[-1][0]
        return outcomes[-1]

    async def _tell(self, alarm: Alarm) -> None:
        try:
            await self._connection.call_back(self._on_alarm, alarm)
        except Exception:
            logging.getLogger("rollbook.client").exception("on_alarm failed on %s", alarm["kind"])
