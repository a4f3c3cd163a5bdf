"""Rolls under a name that is not somebody else's, but looks like it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rollbook.inputs.fields import fold
from rollbook.review.check import Check, SheetChange
from rollbook.review.findings import Found, Kind
from rollbook.review.names import code_point, likenesses, oddness, quoted
from rollbook.review.shapes import Roll
from rollbook.review.table import Table

MAX_COMPARED = 25
"""Of the names that look alike, the plainest. Someone might make thousands."""
MAX_POINTED_OUT = 3


class _Name(NamedTuple):
    name: str
    owner: str | None
    """A key, or `None` for a character that has no player."""
    given: bool = False
    """Whether the GM gave it to a key or a character. Any other was only rolled under."""
    usual: bool = False
    """Whether its owner rolls under it more than any other."""
    renamed: bool = False
    """Whether its owner gave it to her own character."""

    def is_slip_for(self, other: "_Name") -> bool:
        hers = other.given or (other.usual and oddness(other.name) < oddness(self.name))
        return other.owner == self.owner and hers

    def imitates(self, other: "_Name") -> bool:
        if other.owner == self.owner:
            return False
        if fold(self.name) == fold(other.name):
            return self.renamed and other.given
        mine, theirs = oddness(self.name), oddness(other.name)
        if mine != theirs:
            return mine > theirs
        # Two players may well be Rene and René, but then each is that most of the time.
        return other.given or (other.usual and not self.usual)


class Lookalikes(Check):
    """It judges at the end, so it does not matter which of two names came first."""

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._given = {(each.name, each.player) for each in table.characters.values()}
        self._renamed: set[tuple[str, str]] = set()
        """The names that players gave their own characters, each with the player."""
        self._uses: dict[str, Counter[str]] = defaultdict(Counter)
        self._wanted: dict[tuple[str, str], list[int]] = defaultdict(list)

    def sheet(self, change: SheetChange) -> None:
        name, player = change.after.name, change.after.player
        if change.before and change.before.name != name and not change.by_gm:
            self._renamed.add((name, change.header.author))
            self._given.add((change.before.name, player))
            self._use(change.header.author, name, change.header.seq, wanted=change.wanted)
        else:
            self._given.add((name, player))

    def roll(self, roll: Roll) -> None:
        if roll.request.call is None:
            # Not from the result, which repeats the name in a part that may be another's.
            _, leader = next(roll.request.sides(), (None, None))
            for name in {roll.request.actor, leader.name if leader else None}:
                if name:
                    self._use(roll.author, name, roll.seq, wanted=roll.wanted and not roll.by_gm)

    def _use(self, player: str, name: str, seq: int, *, wanted: bool) -> None:
        self._uses[player][name] += 1
        if wanted:
            self._wanted[player, name].append(seq)

    def found(self, now: float) -> Iterator[Found]:
        keys = {(key.name, key_id) for key_id, key in self.table.keys.items()}
        given = [_Name(name, key, given=True) for name, key in keys | (self._given - self._renamed)]
        usual = {key: names.most_common(1)[0][0] for key, names in self._uses.items()}

        def rolled(name: str, key: str) -> _Name:
            return _Name(name, key, usual=name == usual[key], renamed=(name, key) in self._renamed)

        alike = _by_likeness(
            [*given, *(rolled(it, key) for key in usual for it in self._uses[key])]
        )
        taken = {fold(each.name) for each in given}
        for (player, name), seqs in self._wanted.items():
            used = rolled(name, player)
            others = [each for look in sorted(likenesses(name)) for each in alike[look]]
            # Anyone may roll for anyone under that one's very name, or misspell her own.
            if (fold(name) in taken and not used.renamed) or any(map(used.is_slip_for, others)):
                continue
            if other := next(filter(used.imitates, others), None):
                yield Found(player, Kind.LOOKALIKE_ACTOR, seqs, self._text(name, other))

    def _text(self, name: str, other: _Name) -> str:
        owner = quoted(self.table.name_of(other.owner)) if other.owner else "the GM"
        if not other.given:
            whose = f"a name that {owner} rolls under"
        elif other.owner and self.table.name_of(other.owner) == other.name:
            whose = "the name of another key"
        else:
            whose = f"the name of a character of {owner}"
        strange = dict.fromkeys(
            code_point(each)
            for each in name
            if each.isprintable() and not each.isascii() and each not in other.name
        )
        spelt = f" (with {', '.join(list(strange)[:MAX_POINTED_OUT])})" if strange else ""
        return (
            f"Used the name {quoted(name)}{spelt}, which looks like {quoted(other.name)}, {whose}."
        )


def _by_likeness(names: list[_Name]) -> dict[str, list[_Name]]:
    """Given names first, and then the plainest."""
    alike: dict[str, list[_Name]] = defaultdict(list)
    for each in sorted(
        names, key=lambda it: (not it.given, oddness(it.name), it.name, it.owner or "")
    ):
        for look in likenesses(each.name):
            if len(alike[look]) < MAX_COMPARED:
                alike[look].append(each)
    return alike
