"""A counterattack that a player made for somebody else, which spends it."""

from collections.abc import Iterator
from typing import NamedTuple

from rollbook.review.check import Check
from rollbook.review.findings import Found, Kind
from rollbook.review.names import quoted
from rollbook.review.shapes import Header, Roll, Side
from rollbook.review.table import Table


class _Defence(NamedTuple):
    author: str
    is_part: bool
    strength: tuple[int, int] | None = None


class CountersForAnother(Check):
    """Only after a player's attack. Whoever answers the GM's is doing what players do."""

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._parts: dict[int, _Defence] = {}
        self._due: dict[int, _Defence] = {}
        self._found: list[Found] = []

    def unread_roll(self, header: Header) -> None:
        if header.cited_by:
            self._parts[header.seq] = _Defence(header.author, is_part=True)

    def roll(self, roll: Roll) -> None:
        request, result = roll.request, roll.body.result
        if (side := request.defender) and result.defender:
            given = _Defence(roll.author, bool(request.part), _strength(side))
            defence = self._parts.pop(side.rolled or 0, given)
            if request.part and roll.header.cited_by:
                self._parts[roll.seq] = defence
            # The service itself lets no other player answer for a defender from a sheet.
            elif result.may_counter and not roll.by_gm and not result.defender.character:
                self._due[roll.seq] = defence
        attack = request.counter_to
        if attack and (due := self._due.pop(attack, None)) and (why := self._whose(roll, due)):
            text = f"Made the counterattack of {quoted(roll.actor)}, {why}."
            self._found.append(
                Found(roll.author, Kind.COUNTER_FOR_ANOTHER, [attack, roll.seq], text)
            )

    def _whose(self, counter: Roll, defence: _Defence) -> str | None:
        if not (counter.chosen_by_player and counter.wanted and counter.request.attacker):
            return None
        if defence.author != counter.author:
            rolled = quoted(self.table.name_of(defence.author))
            return f"whose defence {rolled} had rolled" if defence.is_part else None
        now, then = _strength(counter.request.attacker), defence.strength
        if now and then and (now[0] < then[0] or now[1] < then[1]):
            return "after attacking it, and with fewer pips or dice than it had defended with"
        return None

    def found(self, now: float) -> Iterator[Found]:
        return iter(self._found)


def _strength(side: Side) -> tuple[int, int] | None:
    """Its pips, and its hit dice less any penalty. Combat dice are split afresh for each roll."""
    penalty = min(sum(each.dice for each in side.modifiers), 0)
    return (side.pips, side.hit_dice + penalty) if side.pips else None
