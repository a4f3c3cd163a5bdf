"""Parts that no exchange has used."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rollbook.review.check import PATIENCE, Check
from rollbook.review.findings import Found, Kind
from rollbook.review.names import likeness, quoted
from rollbook.review.shapes import Header, Roll
from rollbook.review.table import Table
from rollbook.rules.wording import count_of


class _Part(NamedTuple):
    seq: int
    time: float
    hidden: bool


class UnusedParts(Check):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._unused: dict[tuple[str, str, str], list[_Part]] = defaultdict(list)
        self._latest: dict[str, dict[tuple[str, str], int]] = defaultdict(dict)
        """By player, role and name: her last part, until she rolls anything but a part."""
        self._one_of_several: set[int] = set()
        self._unread: dict[int, float] = {}
        """The times of the rolls that may have used a part without this copy showing it."""

    def roll(self, roll: Roll) -> None:
        for _, side in roll.request.sides():
            self._unread.pop(side.rolled or 0, None)  # It was a part itself.
        if not (role := roll.request.part):
            self._latest.pop(roll.author, None)
        elif roll.chosen_by_player:
            latest, whose = self._latest[roll.author], (role, likeness(roll.actor))
            if latest.get(whose, 0) >= roll.batch:
                self._one_of_several.add(roll.seq)
            latest[whose] = roll.seq
            if roll.wanted and not roll.header.cited_by:
                part = _Part(roll.seq, roll.time, roll.body.visibility != "public")
                self._unused[roll.author, role, roll.actor].append(part)

    def unread_roll(self, header: Header) -> None:
        self._unread[header.seq] = header.time

    def found(self, now: float) -> Iterator[Found]:
        unread = list(self._unread)

        def may_be_used(part: _Part) -> bool:
            following = bisect(unread, part.seq)
            return (
                following < len(unread) and self._unread[unread[following]] - part.time <= PATIENCE
            )

        for (player, role, name), parts in self._unused.items():
            latest = self._latest[player].get((role, likeness(name)))
            waiting = None if latest in self._one_of_several else latest
            if left := [
                part
                for part in parts
                if (part.seq != waiting or now - part.time > PATIENCE) and not may_be_used(part)
            ]:
                seqs = [part.seq for part in left]
                yield Found(player, Kind.UNUSED_PART, seqs, _text(role, name, left))


def _text(role: str, name: str, parts: list[_Part]) -> str:
    hidden = sum(part.hidden for part in parts)
    what = f"{'hidden ' if hidden == len(parts) else ''}{role} part"
    some = f", {hidden:,} of them hidden" if 0 < hidden < len(parts) else ""
    return f"Rolled {count_of(len(parts), what)} for {quoted(name)} that no roll has used{some}."
