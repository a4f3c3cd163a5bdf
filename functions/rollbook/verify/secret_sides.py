"""That a secret side's part is followed by its exchange, where its author's rights are checked."""

from rollbook.inputs.model import Json
from rollbook.ledger.kinds.rolls import ROLL
from rollbook.verify.report import Failure


class SecretSideChecker:
    def __init__(self) -> None:
        self._first: Json | None = None
        """The first of the parts whose exchange is still to come."""

    def check(self, entry: Json) -> None:
        is_roll, first = entry["kind"] == ROLL.name, self._first
        request = entry["body"]["request"] if is_roll and entry["body"] else None
        if first:
            exchange = first["body"]["request"]["exchange"]
            same_roll = is_roll and entry["author"] == first["author"]
            if not same_roll or (
                request and not _belongs(request, entry["seq"], first["seq"], exchange)
            ):
                raise Failure(f"it should be the exchange that entry {first['seq']} was rolled for")
            if entry["seq"] == exchange:
                self._first = None
        elif request and "exchange" in request:
            self._first = entry


def _belongs(request: Json, seq: int, first: int, exchange: int) -> bool:
    if seq < exchange:
        return bool(request.get("exchange") == exchange)
    return seq == exchange and len(request.get("secret_sides", ())) >= seq - first
