"""Calls that are still open, though their player has had the chance to answer."""

from collections import defaultdict
from collections.abc import Iterator

from rollbook.review.check import PATIENCE, Check
from rollbook.review.findings import Found, Kind
from rollbook.review.shapes import CallBody, Header, Roll
from rollbook.review.table import Table
from rollbook.rules.wording import count_of


class UnansweredCalls(Check):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._open: dict[str, list[tuple[int, float]]] = defaultdict(list)
        self._last_chose: dict[str, int] = {}

    def call(self, header: Header, call: CallBody, *, wanted: bool) -> None:
        settled = header.answered_by or header.cancelled_by
        if wanted and not settled and not self.table.is_gm(call.player):
            self._open[call.player].append((header.seq, header.time))

    def roll(self, roll: Roll) -> None:
        if roll.chosen_by_player:
            self._last_chose[roll.author] = roll.seq

    def found(self, now: float) -> Iterator[Found]:
        for player, calls in self._open.items():
            chose = self._last_chose.get(player, 0)
            if seqs := [seq for seq, time in calls if seq < chose or now - time > PATIENCE]:
                text = f"Has not answered {count_of(len(seqs), 'call')} for a roll."
                yield Found(player, Kind.UNANSWERED_CALL, seqs, text)
