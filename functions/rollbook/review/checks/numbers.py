"""Numbers that a player typed, which favour her more than what the log already says of them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rollbook.ledger.characters import Character
from rollbook.review.check import MINUTE, Check
from rollbook.review.findings import Found, Kind
from rollbook.review.names import likeness, quoted
from rollbook.review.shapes import Header, Roll, Side
from rollbook.review.table import Table
from rollbook.rules.sheet import COMBAT_VALUES, spelt_as_in, value_key

ONE_SITTING = 6 * 60 * MINUTE
"""After this, a character may have grown, and a monster may be another of the same name."""

_IN_WORDS = {"hit_dice": "hit dice", "combat_dice": "combat dice", "gimmick": "Gimmick"}


class _Stated(NamedTuple):
    number: int
    seq: int
    time: float


class _Known(NamedTuple):
    field: str
    number: int
    seq: int
    source: str
    """That entry, in words."""


class _Claim(NamedTuple):
    """A roller whose numbers are typed, or are from a sheet that was overridden."""

    name: str
    numbers: dict[str, int]
    role: str
    trait: str | None
    is_foe: bool
    id: str | None = None
    character: str | None = None

    def favours(self, field: str, known: int) -> bool:
        # Armor takes dice from a defender.
        gain = (self.numbers[field] - known) * (-1 if field == "armor" else 1)
        return gain < 0 if self.is_foe else gain > 0


class OtherNumbers(Check):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._pips: dict[tuple[str | None, ...], _Stated] = {}
        """By roller, role and trait, and by the player who typed them or `None` for the GM."""
        self._hit_dice: dict[str, dict[str | None, _Stated]] = {}
        """By name and id, as the GM last typed them, until a hit may have taken some."""
        self._found: dict[tuple[str, str], list[int]] = defaultdict(list)

    def roll(self, roll: Roll) -> None:
        for claim in _claims(roll):
            if roll.by_gm:
                self._remember(roll, claim)
            elif roll.chosen_by_player:
                self._judge(roll, claim)
        result = roll.body.result
        if result.outcome in ("hit", "critical_hit") and result.defender:
            self._hit_dice.pop(likeness(result.defender.name or ""), None)

    def unread_roll(self, header: Header) -> None:
        self._hit_dice.clear()  # It may have been a hit on anyone.

    def _remember(self, roll: Roll, claim: _Claim) -> None:
        if "pips" in claim.numbers and not claim.character:
            self._pips[_pips_of(claim, None)] = _Stated(claim.numbers["pips"], roll.seq, roll.time)
            hit_dice = _Stated(claim.numbers["hit_dice"], roll.seq, roll.time)
            self._hit_dice.setdefault(likeness(claim.name), {})[claim.id] = hit_dice

    def _judge(self, roll: Roll, claim: _Claim) -> None:
        if claim.character:
            character = self.table.characters.get(claim.character)
        else:
            character = self.table.only_one_named(claim.name)
        known = _on_sheet(roll, claim, character) if character else self._typed_earlier(roll, claim)
        if beaten := next((it for it in known if claim.favours(it.field, it.number)), None):
            given = f"{_IN_WORDS.get(beaten.field, beaten.field)} {claim.numbers[beaten.field]}"
            text = (
                f"Rolled {quoted(claim.name)} with {given}, where {beaten.source} {beaten.number}."
            )
            if roll.wanted:
                self._found[roll.author, text] += [beaten.seq, roll.seq]
        elif claim.trait and "pips" in claim.numbers:
            # With no trait named, other pips might simply be another trait's.
            stated = _Stated(claim.numbers["pips"], roll.seq, roll.time)
            self._pips[_pips_of(claim, roll.author)] = stated

    def _typed_earlier(self, roll: Roll, claim: _Claim) -> Iterator[_Known]:
        def lately(stated: _Stated | None) -> _Stated | None:
            return stated if stated and roll.time - stated.time <= ONE_SITTING else None

        if pips := lately(self._pips.get(_pips_of(claim, None))):
            yield _Known("pips", pips.number, pips.seq, "the GM's roll had")
        elif pips := lately(self._pips.get(_pips_of(claim, roll.author))):
            yield _Known("pips", pips.number, pips.seq, "an earlier roll of that trait had")
        dice = lately(self._hit_dice.get(likeness(claim.name), {}).get(claim.id))
        if dice and claim.is_foe:
            yield _Known("hit_dice", dice.number, dice.seq, "the GM's roll, with no hit since, had")

    def found(self, now: float) -> Iterator[Found]:
        for (player, text), seqs in self._found.items():
            yield Found(player, Kind.OTHER_NUMBERS, seqs, text)


def _pips_of(claim: _Claim, typed_by: str | None) -> tuple[str | None, ...]:
    return likeness(claim.name), claim.id, claim.role, value_key(claim.trait or ""), typed_by


def _claims(roll: Roll) -> Iterator[_Claim]:
    request = roll.request
    if request.gimmick is not None and (request.overrides or not request.character):
        numbers = {"gimmick": request.gimmick}
        yield _Claim(roll.actor, numbers, "", request.trait, False, character=request.character)
    for role, side in request.sides():
        if side.name and side.pips and (request.overrides or not side.character):
            # Whoever counters may be on either side, so a counterattack has no foe to go by.
            is_foe = role == "defender" and not request.part
            if not (is_foe and request.counter_to):
                numbers = _numbers(role, side)
                yield _Claim(side.name, numbers, role, side.trait, is_foe, side.id, side.character)


def _numbers(role: str, side: Side) -> dict[str, int]:
    numbers = {"pips": side.pips or 0, "hit_dice": side.hit_dice, "combat_dice": side.combat_dice}
    return numbers | {"armor": side.armor} if role == "defender" else numbers


def _on_sheet(roll: Roll, claim: _Claim, character: Character) -> Iterator[_Known]:
    """For each of the claim's numbers, the most favourable that the sheet could have given."""
    if (values := character.values) is None or character.sheet > roll.seq:
        return
    traits = {name: value for name, value in values.items() if name not in COMBAT_VALUES}
    usual = character.defends_with if claim.role == "defender" else None
    trait = spelt_as_in(traits, claim.trait or "") or spelt_as_in(traits, usual or "")
    best = min if claim.is_foe else max
    rating = traits[trait] if trait else best(traits.values(), default=None)
    blocking = values.get("blocking_dice", 0)
    allowed = {
        "gimmick": rating,
        "pips": rating,
        "hit_dice": values.get("hit_dice", 0),
        "combat_dice": blocking if claim.is_foe else blocking + values.get("attacking_dice", 0),
        "armor": values.get("armor", 0),
    }
    for field in claim.numbers:
        if (number := allowed[field]) is not None:
            yield _Known(field, number, character.sheet, "the sheet allows")
