"""What a player asks for, and what a table may rule differently."""

from typing import Annotated, Literal

from pydantic import Field, ValidationInfo, field_validator

from rollbook.inputs.fields import Choice, Count, Name, Sentence
from rollbook.inputs.model import KEYED_BY_CHOICE, Input, Json
from rollbook.refusals import Invalid
from rollbook.rules.pool import Modifiers, Terms, modifier_terms
from rollbook.rules.request import CharacterRequest
from rollbook.rules.sheet import Appearance, Sheet


class Outcome(Choice):
    CRITICAL_FAILURE = "critical_failure"
    FAILURE = "failure"
    SUCCESS = "success"
    CRITICAL_SUCCESS = "critical_success"


class Doubles(Choice):
    PAIRS = "pairs"
    ONCE_PER_FACE = "once_per_face"


class EmptyPool(Choice):
    ONE_DIE = "one_die"
    CRITICAL_FAILURE = "critical_failure"


class ThreeRuleHouseRules(Input):
    doubles: Doubles = Field(
        Doubles.PAIRS, description="Whether four of a kind score two successes or one."
    )
    empty_pool: EmptyPool = Field(
        EmptyPool.ONE_DIE, description="What a pool of no dice, or fewer, does."
    )


class ThreeRuleRequest(CharacterRequest):
    system: Literal["three-rule"]
    trait: Name | None = Field(None, description="With `character`: the Gimmick on its sheet.")
    gimmick: Count | None = Field(
        None,
        validate_default=True,
        description="The pool before modifiers. Required, unless `character` gives it.",
    )
    modifiers: Modifiers = Field(default_factory=list)
    stakes: Annotated[dict[Outcome, Sentence], KEYED_BY_CHOICE] = Field(default_factory=dict)

    def pool_terms(self) -> Terms:
        return [(self.gimmick or 0, self.trait or "Gimmick"), *modifier_terms(self.modifiers)]

    def appearances(self) -> list[Appearance]:
        if not self.character:
            return []
        supplied = frozenset({"actor", "gimmick"})
        return [Appearance(self.character, (), "acts", supplied, _fill, "gimmick")]

    def off_sheet(self) -> list[str]:
        return [] if self.character else ["/gimmick"]

    @field_validator("trait")
    @classmethod
    def _only_with_a_sheet(cls, trait: str, info: ValidationInfo) -> str:
        if info.data.get("character", ...) is None:
            raise ValueError("names a value on a sheet, so it needs `character`")
        return trait

    @field_validator("gimmick")
    @classmethod
    def _needed_without_a_sheet(cls, gimmick: int | None, info: ValidationInfo) -> int | None:
        if gimmick is None and info.data.get("character", ...) is None:
            raise ValueError("is required")
        return gimmick


def _fill(sheet: Sheet, given: Json, pointer: str) -> Json:
    actor = {"actor": given.get("actor", sheet.name)}
    if "gimmick" in given:
        return actor
    trait, gimmick = sheet.trait(given.get("trait"), "/trait")
    if gimmick < 0:
        raise Invalid.at("/trait", f"{sheet.name}'s {trait} is {gimmick}; a Gimmick is 0 or more")
    return {**actor, "trait": trait, "gimmick": gimmick}
