"""That a secret side's part is followed by its exchange, where its author's rights are checked."""

from rollbook.inputs.model import Json
from rollbook.ledger.kinds.rolls import ROLL
from rollbook.verify.report import Failure


class SecretSideChecker:
    def __init__(self) -> None:
        self._first: Json | None = None
        """The first of the parts whose exchange is still to come."""

    def check(self, entry: Json) -> None:
        if part := self._first:
            if not _may_follow(entry, part):
                raise Failure(f"it should be the exchange that entry {part['seq']} was rolled for")
            if entry["seq"] == _exchange_of(part):
                self._first = None
        elif _exchange_of(entry) is not None:
            self._first = entry


def _exchange_of(entry: Json) -> int | None:
    is_readable_roll = entry["kind"] == ROLL.name and entry["body"]
    return entry["body"]["request"].get("exchange") if is_readable_roll else None


def _may_follow(entry: Json, part: Json) -> bool:
    """As its exchange, or as that exchange's other secret side."""
    if (entry["kind"], entry["author"]) != (ROLL.name, part["author"]):
        return False
    if entry["body"] is None:
        return True
    if entry["seq"] != _exchange_of(part):
        return _exchange_of(entry) == _exchange_of(part)
    return bool(len(entry["body"]["request"].get("secret_sides", ())) >= entry["seq"] - part["seq"])
