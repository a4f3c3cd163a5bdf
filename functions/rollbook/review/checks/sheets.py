"""A player's change to her own sheet, shortly before a roll that read what she changed."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rollbook.ledger.characters import Character
from rollbook.review.check import MINUTE, Check, SheetChange
from rollbook.review.findings import Found, Kind
from rollbook.review.names import quoted
from rollbook.review.shapes import Request, Roll
from rollbook.review.table import Table
from rollbook.rules.pip_combat.from_sheets import READS
from rollbook.rules.sheet import value_key
from rollbook.rules.wording import list_of

SHORTLY = 10 * MINUTE
MAX_REMEMBERED = 25
"""Of one character's recent changes. The earliest is always kept, as it says how things stood."""
MAX_TOLD = 3

_HIT_DICE, _ARMOR = value_key("hit_dice"), value_key("armor")
_ATTACKING, _BLOCKING = value_key("attacking_dice"), value_key("blocking_dice")
_READS = {role: set(map(value_key, values.values())) for role, values in READS.items()}


class _Change(NamedTuple):
    seq: int
    time: float
    player: str
    before: Character
    after: Character
    wanted: bool


class SheetsChanged(Check):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._recent: dict[str, list[_Change]] = {}
        self._found: dict[tuple[int, str], Found] = {}
        self._wanted: set[tuple[int, str]] = set()

    def sheet(self, change: SheetChange) -> None:
        header, character = change.header, change.after.id
        if change.before and not change.by_gm:
            recent = self._still_recent(character, header.time)
            del recent[1:-MAX_REMEMBERED]
            made = (header.seq, header.time, header.author)
            recent.append(_Change(*made, change.before, change.after, change.wanted))

    def roll(self, roll: Roll) -> None:
        for character in roll.request.sheets.keys() & self._recent.keys():
            recent = self._still_recent(character, roll.time)
            if recent and (now := self.table.characters.get(character)):
                self._compare(roll, recent, now)

    def _still_recent(self, character: str, time: float) -> list[_Change]:
        earlier = self._recent.get(character, [])
        self._recent[character] = [each for each in earlier if time - each.time <= SHORTLY]
        return self._recent[character]

    def _compare(self, roll: Roll, recent: list[_Change], now: Character) -> None:
        reads, defends = _read_by(roll.request, now.id)
        # What she has put back as it was, or the GM has overruled, no longer counts.
        standing = _differences(recent[0].before, now, reads, defends=defends)
        hers = [
            each
            for each in recent
            if standing.keys()
            & _differences(each.before, each.after, reads, defends=defends).keys()
        ]
        if not hers:
            return
        told = list_of(list(standing.values())[:MAX_TOLD])
        text = f"Changed the sheet of {quoted(now.name)} shortly before it was rolled: {told}."
        which = (hers[-1].seq, told)
        seqs = [each.seq for each in hers]
        found = self._found.setdefault(
            which, Found(hers[-1].player, Kind.SHEET_CHANGED, seqs, text)
        )
        found.seqs.append(roll.seq)
        if roll.wanted or any(each.wanted for each in hers):
            self._wanted.add(which)

    def found(self, now: float) -> Iterator[Found]:
        return (found for which, found in self._found.items() if which in self._wanted)


def _read_by(request: Request, character: str) -> tuple[set[str], bool]:
    """The values of its sheet that a roll took, and whether the character defended."""
    sides = [(role, side) for role, side in request.sides() if side.character == character]
    named = [request.trait, *request.values] if request.character == character else []
    traits = filter(None, [*named, *(side.trait for _, side in sides)])
    reads = set(map(value_key, traits)).union(*(_READS[role] for role, _ in sides))
    return reads, any(role == "defender" for role, _ in sides)


def _differences(
    before: Character, after: Character, reads: set[str], *, defends: bool
) -> dict[str, str]:
    """In words, by value. Wounds are left out, and so are combat dice that were only moved."""
    old, new = _by_key(before.values), _by_key(after.values)
    spelt = {value_key(name): name for name in after.values or {}}
    told = {}
    for key in sorted(reads & new.keys()):
        if _is_notable(key, old, new):
            told[key] = f"{quoted(spelt[key])} from {old.get(key, 'nothing')} to {new[key]}"
    if defends and value_key(before.defends_with or "") != value_key(after.defends_with or ""):
        told[""] = f"its defence to {quoted(after.defends_with or '')}"
    return told


def _is_notable(key: str, old: Mapping[str, int], new: Mapping[str, int]) -> bool:
    if key in (_HIT_DICE, _ARMOR):
        return new[key] > old.get(key, 0)
    if key in (_ATTACKING, _BLOCKING):
        return new[key] > old.get(key, 0) and _combat_dice(new) > _combat_dice(old)
    return new[key] != old.get(key)


def _combat_dice(values: Mapping[str, int]) -> int:
    return values.get(_ATTACKING, 0) + values.get(_BLOCKING, 0)


def _by_key(values: Mapping[str, int] | None) -> dict[str, int]:
    return {value_key(name): value for name, value in (values or {}).items()}
