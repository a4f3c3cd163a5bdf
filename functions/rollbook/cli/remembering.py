"""Where the command line keeps what it has seen, and how it tells of an alarm."""

import os
from pathlib import Path

from rich.console import Console

from rollbook.cli.terminal import make_console, note, say
from rollbook.client import Alarm, FileMemory

OFF = "off"


def memory_at(place: str | None) -> FileMemory | None:
    if place and place.strip().lower() == OFF:
        return None
    folder = os.environ.get("XDG_STATE_HOME") or "~/.local/state"
    return FileMemory(place or Path(folder, "rollbook", "memory.sqlite3"))


def show_alarm(console: Console, alarm: Alarm) -> None:
    lead, style = ("ALARM: ", "bold red") if alarm["level"] == "alarm" else ("Notice: ", "yellow")
    say(console, (alarm["text"], style), lead=lead)


class Teller:
    """On standard error: a notice when it is found, and an alarm each time until acknowledged."""

    def __init__(self) -> None:
        self._told: set[str] = set()

    def tell(self, alarm: Alarm) -> None:
        if alarm["id"] not in self._told:
            self._told.add(alarm["id"])
            show_alarm(make_console(stderr=True), alarm)

    def remind(self, still_open: list[Alarm]) -> None:
        alarms = [each for each in still_open if each["level"] == "alarm"]
        for alarm in alarms:
            self.tell(alarm)
        if alarms:
            note(ADVICE)


ADVICE = (
    "Save the evidence with `rollbook evidence > evidence.json`. "
    "When it is settled, run `rollbook alarms --acknowledge`."
)
