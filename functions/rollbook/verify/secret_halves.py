"""That a blind entry which is half of something is followed by its open half.

A secret sheet needs its character, or it would seem to be in force. A secret side's part needs its
exchange, since that is where its author's rights are checked.
"""

from rollbook.inputs.model import Json
from rollbook.ledger.kinds.characters import CHARACTER_SET, SECRET_SHEET_SET
from rollbook.ledger.kinds.rolls import ROLL
from rollbook.verify.report import Failure


class SecretHalfChecker:
    def __init__(self) -> None:
        self._waiting: Json | None = None

    def check(self, entry: Json) -> None:
        if (secret := self._waiting) is None:
            if entry["kind"] == SECRET_SHEET_SET.name or _exchange_of(entry) is not None:
                self._waiting = entry
        elif _completes(entry, secret):
            self._waiting = None
        elif not _is_other_side(entry, secret):
            raise Failure(f"it should be the open half of entry {secret['seq']}")

    def finish(self) -> None:
        if self._waiting:
            raise Failure("it is half of something, and the log ends there", self._waiting["seq"])


def _exchange_of(entry: Json) -> int | None:
    is_readable_roll = entry["kind"] == ROLL.name and entry["body"]
    return entry["body"]["request"].get("exchange") if is_readable_roll else None


def _completes(entry: Json, secret: Json) -> bool:
    body = entry["body"]
    if secret["kind"] == SECRET_SHEET_SET.name:
        return bool(entry["kind"] == CHARACTER_SET.name and body.get("sheet") == secret["seq"])
    if not _is_roll_beside(entry, secret) or entry["seq"] != _exchange_of(secret):
        return False
    return not body or len(body["request"].get("secret_sides", ())) >= entry["seq"] - secret["seq"]


def _is_other_side(entry: Json, part: Json) -> bool:
    exchange = _exchange_of(part)
    if exchange is None or entry["seq"] >= exchange or not _is_roll_beside(entry, part):
        return False
    return not entry["body"] or _exchange_of(entry) == exchange


def _is_roll_beside(entry: Json, part: Json) -> bool:
    return (entry["kind"], entry["author"]) == (ROLL.name, part["author"])
