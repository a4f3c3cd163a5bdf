"""One campaign's place in a memory, which may fail."""

import logging
from collections.abc import Callable
from typing import TypeVar

from rollbook.client.alarms import Alarm, memory_failed
from rollbook.client.memory import Memory
from rollbook.client.remembered import Remembered

T = TypeVar("T")


class Record:
    """It tells `on_alarm` of each alarm that a change adds.

    The memory and `on_alarm` are the caller's, and may raise anything. That loses no answer.
    """

    def __init__(self, memory: Memory, name: str, on_alarm: Callable[[Alarm], None]) -> None:
        self.latest = Remembered()
        """As of the last read or change."""
        self._memory = memory
        self._name = name
        self._on_alarm = on_alarm

    def read(self) -> Remembered:
        return self.edit(lambda remembered: remembered)

    def add(self, *alarms: Alarm) -> None:
        if alarms:
            self.edit(lambda remembered: list(map(remembered.add, alarms)))

    def edit(self, change: Callable[[Remembered], T]) -> T:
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
        self.latest, result = outcomes[-1]
        for alarm in outcomes[-1][0].untold:
            self._tell(alarm)
        return result

    def _tell(self, alarm: Alarm) -> None:
        try:
            self._on_alarm(alarm)
        except Exception:
            logging.getLogger("rollbook.client").exception("on_alarm failed on %s", alarm["kind"])
