"""Rolls that chance had no part in, as far as the log can show."""

from collections import defaultdict
from collections.abc import Iterator

from rollbook.review.check import Check
from rollbook.review.expressions import gist_of
from rollbook.review.findings import Found, Kind
from rollbook.review.names import quoted
from rollbook.review.shapes import Roll
from rollbook.review.table import Table
from rollbook.rules.wording import count_of


class TypedFaces(Check):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._typed: dict[str, list[int]] = defaultdict(list)

    def roll(self, roll: Roll) -> None:
        typed = any(group.source == "physical" for group in roll.body.dice)
        if typed and roll.wanted and not roll.by_gm:
            self._typed[roll.author].append(roll.seq)

    def found(self, now: float) -> Iterator[Found]:
        for player, seqs in self._typed.items():
            text = f"Typed in the faces of {count_of(len(seqs), 'roll')}."
            yield Found(player, Kind.TYPED_FACES, seqs, text)


class NoDice(Check):
    """Notation alone: the pool games have rules for an empty pool, and it is no gain."""

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._fixed: dict[tuple[str, str], list[int]] = defaultdict(list)

    def roll(self, roll: Roll) -> None:
        gist = gist_of(roll.request) if roll.wanted and roll.chosen_by_player else None
        if gist and gist.is_fixed:
            why = "whose dice cannot change its total" if roll.body.dice else "which has no dice"
            what = f"{quoted(roll.request.expression or '')}, {why}"
            self._fixed[roll.author, what].append(roll.seq)

    def found(self, now: float) -> Iterator[Found]:
        for (player, what), seqs in self._fixed.items():
            yield Found(player, Kind.NO_DICE, seqs, f"Rolled {what}.")
