"""What an exchange, or one part of it, records."""

from typing import NotRequired

from typing_extensions import TypedDict

from rollbook.rules.pip_combat.request import Outcome


class HelperResult(TypedDict):
    """`pool` is there for dice rolled in this entry, and `rolled` for those of a cited part."""

    name: str
    character: NotRequired[str]
    """The id of the sheet, if it rolled from one."""
    pool: NotRequired[int]
    rolled: NotRequired[int]
    successes: int
    fumble: bool


class SideResult(HelperResult):
    """`successes` includes the help that counted."""

    crits: int
    soft_crits: NotRequired[int]
    helpers: NotRequired[list[HelperResult]]


class Damage(TypedDict):
    dice: int
    total: int


class Identity(TypedDict):
    name: str
    id: NotRequired[str]
    character: NotRequired[str]


class PipCombatResult(TypedDict):
    """An exchange has both sides, `damage` and `may_counter`. A part has its one roller."""

    outcome: Outcome
    attacker: NotRequired[SideResult]
    defender: NotRequired[SideResult]
    helper: NotRequired[HelperResult]
    damage: NotRequired[Damage]
    may_counter: NotRequired[bool]
    counter_to: NotRequired[int]
    counters: NotRequired[int]
    """In place of `counter_to`, in a roll that rests on a sheet or a call."""
    against: NotRequired[Identity]
    """On a counterattack's attacker part: whom the exchange must name as its defender."""
    consequence: NotRequired[str]
