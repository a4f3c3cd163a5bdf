"""Who attacks whom, and what a table may rule differently."""

from typing import Annotated, Literal

from pydantic import Field

from rollbook.inputs.fields import Choice, Flag, Sentence, Seq
from rollbook.inputs.model import KEYED_BY_CHOICE, Input
from rollbook.refusals import AlreadyCited, AlreadyCountered, pointer_to
from rollbook.rules.pip_combat.from_sheets import appearance
from rollbook.rules.pip_combat.sides import AnySide, CharacterHelper, LoneHelper, RolledPart
from rollbook.rules.request import Citation, Link, RollRequest
from rollbook.rules.sheet import Appearance, Path

COUNTERED_BY = Link(
    "countered_by", "the counterattack on this attack", AlreadyCountered, can_be_freed=True
)
CITED_BY = Link("cited_by", "the roll that used this part", AlreadyCited)
"""Never freed, since the part's dice have been seen."""


class Outcome(Choice):
    ROLLED = "rolled"
    DEFENDED = "defended"
    STANDOFF = "standoff"
    HIT = "hit"
    CRITICAL_HIT = "critical_hit"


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


def countering(attack: int) -> Citation:
    return Citation(attack, "/counter_to", COUNTERED_BY.name)


class PipCombatRequest(RollRequest):
    system: Literal["pip-combat"]
    part: Part | None = Field(
        None, description="Roll only this side or helper, for an exchange to cite."
    )
    attacker: AnySide | None = None
    defender: AnySide | None = None
    helper: LoneHelper | None = Field(None, description="The helper to roll, with `part: helper`.")
    counter_to: Seq | None = Field(None, description="The `seq` of the attack that this answers.")
    allow_counter: Flag = Field(True, description="A `gm` may rule a counterattack out.")
    stakes: Annotated[dict[Outcome, Sentence], KEYED_BY_CHOICE] = Field(default_factory=dict)

    def citations(self) -> list[Citation]:
        parts = [
            (path, who.rolled) for path, who in self._everyone() if isinstance(who, RolledPart)
        ]
        cited = [
            Citation(seq, pointer_to(*path, "rolled"), CITED_BY.name) for path, seq in sorted(parts)
        ]
        if self.counter_to is not None:
            cited.append(countering(self.counter_to))
        return cited

    def answers(self) -> int | None:
        return self.counter_to

    def referee_fields(self) -> list[str]:
        return [] if self.allow_counter else ["allow_counter"]

    def appearances(self) -> list[Appearance]:
        return [
            appearance(who.character, path, alone=self.part is not None)
            for path, who in self._everyone()
            if isinstance(who, CharacterHelper)
        ]

    def off_sheet(self) -> list[str]:
        others = [path for path, who in self._everyone() if not isinstance(who, CharacterHelper)]
        return ["/part"] if self.part else [pointer_to(*path) for path in others]

    def own_pools(self) -> dict[str, Path]:
        return {
            str(path[0]): path
            for path, who in self._everyone()
            if len(path) == 1 and not isinstance(who, RolledPart)
        }

    def _everyone(self) -> list[tuple[Path, Input]]:
        """Each side, and then each side's helpers."""
        leaders = {"attacker": self.attacker, "defender": self.defender, "helper": self.helper}
        everyone: list[tuple[Path, Input]] = [((role,), it) for role, it in leaders.items() if it]
        for role, side in (("attacker", self.attacker), ("defender", self.defender)):
            for index, helper in enumerate(side.helpers if side else []):
                everyone.append(((role, "helpers", index), helper))
        return everyone
