"""What a client remembers of one campaign. Its JSON is a stored format."""

import json
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, fields
from typing import Self, TypedDict, TypeVar

from rollbook.client.alarms import Alarm, memory_failed
from rollbook.client.memory import Memory
from rollbook.client.shapes import Json, Restore

T = TypeVar("T")

MAX_ALARMS = 10
"""Of each kind."""
MAX_UNANSWERED = 50


class Before(TypedDict):
    """The campaign as it was before the service first saw a roll's nonce."""

    commitments: dict[str, str]
    head: Json | None


@dataclass
class Remembered:
    """Its entries are signed headers, without their bodies."""

    keys: list[Json] = field(default_factory=list)
    """The pinned JWKs. The first is in use."""
    head: Json | None = None
    """The last entry that is chained to the first that was seen."""
    ahead: Json | None = None
    """The furthest that was seen beyond a gap."""
    restores: list[Restore] = field(default_factory=list)
    """Those that can explain no further loss."""
    unanswered: dict[str, Before] = field(default_factory=dict)
    alarms: list[Alarm] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.untold: list[Alarm] = []
        """Raised since this was read, whether or not there was room to keep them."""

    @classmethod
    def read(cls, text: str | None) -> Self:
        return cls() if text is None else cls(**json.loads(text))

    def as_text(self) -> str:
        return json.dumps({each.name: getattr(self, each.name) for each in fields(self)})

    @property
    def furthest(self) -> Json | None:
        return self.ahead or self.head

    def pin(self, jwks: Json) -> None:
        listed = [jwk["x"] for jwk in jwks["keys"]]
        self.keys = [*jwks["keys"], *(jwk for jwk in self.keys if jwk["x"] not in listed)]

    def pin_if_first(self, jwks: Json) -> None:
        self.keys = self.keys or jwks["keys"]

    def take(self, entry: Json) -> Json | None:
        """Returns the entry that it contradicts, if any."""
        for kept in filter(None, (self.head, self.ahead)):
            if contradict(kept, entry):
                return kept
        if not self.head or entry["seq"] == self.head["seq"] + 1:
            self.head = entry
        elif entry["seq"] > (self.ahead or self.head)["seq"]:
            self.ahead = entry
        if self.ahead and self.ahead["seq"] <= self.head["seq"] + 1:
            self.head, self.ahead = self.ahead, None
        return None

    def start_again(self, loss: Alarm, restores: list[Restore]) -> None:
        """From the log as it now is. What was lost stays in the alarm."""
        self.add(loss)
        self.head, self.ahead, self.restores = None, None, restores
        for before in self.unanswered.values():
            before["head"] = None

    def sending(self, name: str, commitments: dict[str, str]) -> Before:
        """A retry is held to what was known the first time."""
        before = self.unanswered.setdefault(
            name, Before(commitments=commitments, head=self.furthest)
        )
        self.unanswered = dict(list(self.unanswered.items())[-MAX_UNANSWERED:])
        return before

    def add(self, alarm: Alarm) -> None:
        """An open alarm never gives way, so a flood cannot wash its evidence out."""
        if any(each["id"] == alarm["id"] for each in self.alarms):
            return
        self.untold.append(alarm)
        alike = [each for each in self.alarms if each["kind"] == alarm["kind"]]
        if len(alike) >= MAX_ALARMS:
            spare = [each for each in alike if each["acknowledged"] or each["level"] == "notice"]
            if not spare:
                return
            self.alarms.remove(spare[0])
        self.alarms.append(alarm)

    def open_alarms(self) -> list[Alarm]:
        return [each for each in self.alarms if not each["acknowledged"]]

    def acknowledge(self, ids: Collection[str] | None) -> list[Alarm]:
        chosen = [each for each in self.open_alarms() if ids is None or each["id"] in ids]
        for alarm in chosen:
            alarm["acknowledged"] = True
            if "jwks" in alarm:
                self.pin(alarm["jwks"])
        return chosen

    def as_evidence(self) -> Json:
        held = (self.head, self.ahead, *(entry for it in self.alarms for entry in it["kept"]))
        items = list({entry["hash"]: entry for entry in held if entry}.values())
        return {"keys": self.keys, "items": items, "alarms": self.alarms}


def contradict(one: Json, other: Json) -> bool:
    """Whether two entries cannot be of one log. Only neighbours and namesakes can tell."""
    earlier, later = sorted((one, other), key=lambda entry: entry["seq"])
    claims = {0: later["hash"], 1: later["prev"]}
    return bool(claims.get(later["seq"] - earlier["seq"], earlier["hash"]) != earlier["hash"])


class Record:
    """One campaign's place in a memory. It tells `on_alarm` of each alarm that a change adds."""

    def __init__(self, memory: Memory, name: str, on_alarm: Callable[[Alarm], None]) -> None:
        self._memory = memory
        self._name = name
        self._on_alarm = on_alarm
        self._latest: str | None = None

    def read(self) -> Remembered:
        return self.edit(lambda remembered: remembered)

    def add(self, *alarms: Alarm) -> None:
        if alarms:
            self.edit(lambda remembered: list(map(remembered.add, alarms)))

    def edit(self, change: Callable[[Remembered], T]) -> T:
        outcomes: list[tuple[T, list[Alarm]]] = []

        def rewrite(text: str | None, *notices: Alarm) -> str:
            remembered = Remembered.read(text)
            for notice in notices:
                remembered.add(notice)
            outcomes.append((change(remembered), remembered.untold))
            self._latest = remembered.as_text()
            return self._latest

        latest = self._latest
        try:
            self._memory.update(self._name, rewrite)
        except Exception as error:  # The caller's store may fail in any way. No roll is lost by it.
            rewrite(latest, memory_failed(error))
        result, added = outcomes[-1]
        for alarm in added:
            self._on_alarm(alarm)
        return result
