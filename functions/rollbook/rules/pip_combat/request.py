"""Who attacks whom, and what a table may rule differently."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Discriminator, Field, Tag

from rollbook.inputs.fields import AS_WHOLE, Choice, Count, Flag, Name, Sentence, Seq
from rollbook.inputs.model import KEYED_BY_CHOICE, UNION_TAG, Input
from rollbook.refusals import AlreadyCited, AlreadyCountered
from rollbook.rules.pool import Modifiers, Terms, modifier_terms
from rollbook.rules.request import Citation, Link, RollRequest

BASE_DICE = 3
MAX_HELPERS = 10

COUNTERED_BY = Link(
    "countered_by", "the counterattack on this attack", AlreadyCountered, can_be_freed=True
)
CITED_BY = Link("cited_by", "the roll that used this part", AlreadyCited)
"""Never freed, since the part's dice have been seen."""


class Outcome(Choice):
    CRITICAL_HIT = "critical_hit"
    HIT = "hit"
    STANDOFF = "standoff"
    DEFENDED = "defended"
    ROLLED = "rolled"


class Part(Choice):
    ATTACKER = "attacker"
    DEFENDER = "defender"
    HELPER = "helper"


class Ties(Choice):
    STANDOFF = "standoff"
    DEFENDER = "defender"


class CritCancel(Choice):
    ANY = "any"
    ONE_FOR_ONE = "one_for_one"


class BonusDamage(Choice):
    ONCE = "once"
    PER_TRIPLE = "per_triple"


class Fumble(Choice):
    LOSES_ALL = "loses_all"
    KEEPS_HELP = "keeps_help"


class PipCombatHouseRules(Input):
    ties: Ties = Field(Ties.STANDOFF, description="Who has the better of equal successes.")
    crit_cancel: CritCancel = Field(
        CritCancel.ANY, description="How many of the attacker's crits a defender's crit undoes."
    )
    bonus_damage: BonusDamage = Field(
        BonusDamage.ONCE, description="Whether each crit and soft crit adds damage dice again."
    )
    fumble: Fumble = Field(
        Fumble.LOSES_ALL, description="Whether a fumbler loses the helpers' successes too."
    )


class Helper(Input):
    name: Name
    id: Name | None = Field(None, description="Tells apart those who share a name.")
    trait: Name | None = None
    pips: Annotated[int, Field(ge=1, le=6), AS_WHOLE]
    hit_dice: Count = Field(description="Those that remain.")

    def pool_terms(self) -> Terms:
        return [(self.hit_dice, "hit dice")]


class RolledPart(Input):
    rolled: Seq = Field(description="The `seq` of a part that was rolled earlier.")


_HERE, _EARLIER = UNION_TAG + "here", UNION_TAG + "earlier"


def _when_rolled(given: object) -> str:
    rolled = given.get("rolled") if isinstance(given, dict) else getattr(given, "rolled", None)
    return _HERE if rolled is None else _EARLIER


Helpers = Annotated[
    list[
        Annotated[
            Annotated[Helper, Tag(_HERE)] | Annotated[RolledPart, Tag(_EARLIER)],
            Discriminator(_when_rolled),
        ]
    ],
    Field(max_length=MAX_HELPERS),
]


class Side(Helper):
    combat_dice: Count = 0
    armor: Count = Field(0, description="Takes dice from a defender; does nothing on an attacker.")
    modifiers: Modifiers = Field(default_factory=list)
    helpers: Helpers = Field(default_factory=list)

    def pool_terms(self, *, defending: bool = False, countering: bool = False) -> Terms:
        return [
            (BASE_DICE, "base"),
            *super().pool_terms(),
            (self.combat_dice, "combat dice"),
            *modifier_terms(self.modifiers),
            (-self.armor if defending else 0, "armor"),
            (1 if countering else 0, "counterattack"),
        ]


class RolledSide(RolledPart):
    helpers: Helpers = Field(
        default_factory=list, description="Help beyond any that the part itself had."
    )


AnySide = Annotated[
    Annotated[Side, Tag(_HERE)] | Annotated[RolledSide, Tag(_EARLIER)], Discriminator(_when_rolled)
]


def countering(attack: int) -> Citation:
    return Citation(attack, "/counter_to", COUNTERED_BY.name)


class PipCombatRequest(RollRequest):
    system: Literal["pip-combat"]
    part: Part | None = Field(None, description="Roll this one alone, for a later exchange.")
    attacker: AnySide | None = None
    defender: AnySide | None = None
    helper: Helper | None = Field(None, description="Only with `part: helper`.")
    counter_to: Seq | None = Field(None, description="The `seq` of the attack that this answers.")
    allow_counter: Flag = Field(True, description="A `gm` may rule a counterattack out.")
    stakes: Annotated[dict[Outcome, Sentence], KEYED_BY_CHOICE] = Field(default_factory=dict)

    def citations(self) -> list[Citation]:
        cited = [Citation(seq, pointer, CITED_BY.name) for seq, pointer in self._parts()]
        if self.counter_to is not None:
            cited.append(countering(self.counter_to))
        return cited

    def referee_fields(self) -> list[str]:
        return [] if self.allow_counter else ["allow_counter"]

    def _parts(self) -> Iterator[tuple[int, str]]:
        for role, side in (("attacker", self.attacker), ("defender", self.defender)):
            if isinstance(side, RolledPart):
                yield side.rolled, f"/{role}/rolled"
            for index, helper in enumerate(side.helpers if side else []):
                if isinstance(helper, RolledPart):
                    yield helper.rolled, f"/{role}/helpers/{index}/rolled"
