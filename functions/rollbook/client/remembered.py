"""What a client remembers of one campaign. Its JSON is a stored format."""

import json
from collections.abc import Collection
from dataclasses import dataclass, field, fields
from operator import itemgetter
from typing import Any, Self, TypedDict

from rollbook.client.alarms import Alarm
from rollbook.client.shapes import Json, Restore

MAX_ALARMS = 10
"""Of each kind."""
MAX_AHEAD = 20
MAX_UNSETTLED = 50


class Unsettled(TypedDict):
    """A write, from before it is first sent until its answer is chained to the log."""

    head: Json | None
    """The furthest entry that had been seen, unless the log has lost entries since."""
    commitments: dict[str, str] | None
    """For a roll: those in use before the service saw its nonce."""
    answer: Json | None


@dataclass
class Remembered:
    """Its entries are signed headers, without their bodies."""

    keys: list[Json] = field(default_factory=list)
    """The pinned JWKs. The first is in use."""
    head: Json | None = None
    """The last entry that is chained to the first that was seen."""
    ahead: list[Json] = field(default_factory=list)
    """Those seen beyond a gap, in order."""
    losses: int = 0
    """How often the log has been found to have lost entries."""
    resume_after: int = 0
    """Where a feed goes on from, after the last of those."""
    restores: list[Restore] = field(default_factory=list)
    """Those that can explain no further loss."""
    unsettled: dict[str, Unsettled] = field(default_factory=dict)
    """By author and nonce."""
    alarms: list[Alarm] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.untold: list[Alarm] = []
        """Raised since this was read, whether or not there was room to keep them."""

    @classmethod
    def read(cls, text: str | None) -> Self:
        remembered = cls() if text is None else cls(**json.loads(text))
        if not remembered._is_whole():
            raise ValueError("what it holds for this campaign is damaged")
        return remembered

    def as_text(self) -> str:
        return json.dumps({each.name: getattr(self, each.name) for each in fields(self)})

    def _is_whole(self) -> bool:
        writes = self.unsettled.values()
        entries = [*self.held, *(it[end] for it in writes for end in ("head", "answer") if it[end])]
        return (
            all(map(is_receipt, entries))
            and all(each.keys() >= {"kid", "x"} for each in self.keys)
            and all(each.keys() >= Alarm.__required_keys__ for each in self.alarms)
        )

    @property
    def held(self) -> list[Json]:
        return [self.head, *self.ahead] if self.head else []

    @property
    def furthest(self) -> Json | None:
        return next(reversed(self.held), None)

    def pin(self, jwks: Json) -> None:
        listed = [jwk["x"] for jwk in jwks["keys"]]
        self.keys = [*jwks["keys"], *(jwk for jwk in self.keys if jwk["x"] not in listed)]

    def pin_if_first(self, jwks: Json) -> None:
        self.keys = self.keys or jwks["keys"]

    def take(self, entry: Json) -> Json | None:
        """Returns the entry that it contradicts, if any."""
        if kept := next((each for each in self.held if contradict(each, entry)), None):
            return kept
        self.head = self.head or entry
        if entry["seq"] > self.head["seq"] and entry not in self.ahead:
            self.ahead = sorted([*self.ahead, entry], key=itemgetter("seq"))
        while self.ahead and self.ahead[0]["seq"] == self.head["seq"] + 1:
            self.head = self.ahead.pop(0)
        # The earliest stay, or later entries could push out the receipt for a roll.
        del self.ahead[MAX_AHEAD - 1 : -1]
        return None

    def start_again(self, loss: Alarm, resume_after: int) -> None:
        """From the log as it now is. What was lost stays in the alarm."""
        self.add(loss)
        self.head, self.ahead = None, []
        self.losses, self.resume_after = self.losses + 1, resume_after
        for write in self.unsettled.values():
            write["head"] = write["answer"] = None

    def sending(self, name: str, commitments: dict[str, str] | None) -> Unsettled:
        """A retry is held to what was known the first time."""
        now = Unsettled(head=self.furthest, commitments=commitments, answer=None)
        write = self.unsettled.setdefault(name, now)
        self.unsettled = dict(list(self.unsettled.items())[-MAX_UNSETTLED:])
        return write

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
        held = (*self.held, *(entry for it in self.alarms for entry in it["kept"]))
        items = list({entry["hash"]: entry for entry in held}.values())
        return {"keys": self.keys, "items": items, "alarms": self.alarms}


def contradict(one: Json, other: Json) -> bool:
    """Whether two entries cannot be of one log. Only neighbours and namesakes can tell."""
    earlier, later = sorted((one, other), key=lambda entry: entry["seq"])
    claims = {0: later["hash"], 1: later["prev"]}
    return bool(claims.get(later["seq"] - earlier["seq"], earlier["hash"]) != earlier["hash"])


def is_receipt(entry: Any) -> bool:
    return [type(entry.get(name)) for name in ("seq", "hash", "prev")] == [int, str, str]
