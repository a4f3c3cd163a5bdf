"""What a player asks for."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from rollbook.inputs.fields import AS_TEXT, Choice, Sentence, Whole
from rollbook.inputs.model import KEYED_BY_CHOICE, Input
from rollbook.refusals import Invalid
from rollbook.rules.notation.limits import MAX_CHARACTERS
from rollbook.rules.request import RollRequest


class Outcome(Choice):
    ROLLED = "rolled"
    SUCCESS = "success"
    FAILURE = "failure"


class NotationHouseRules(Input):
    """There are none: an expression means the same at every table."""


def _parses(text: str) -> str:
    from rollbook.rules.notation.parsing import parse  # No other game's roll needs it.

    try:
        parse(text)
    except Invalid as refusal:
        # As a ValueError it is reported together with the request's other mistakes.
        raise ValueError(refusal.mistakes[0].detail) from None
    return text


ExpressionText = Annotated[
    str, Field(min_length=1, max_length=MAX_CHARACTERS), AS_TEXT, AfterValidator(_parses)
]


class NotationRequest(RollRequest):
    system: Literal["notation"]
    expression: ExpressionText = Field(
        description="Dice and arithmetic, as Foundry VTT reads them.",
        examples=["1d20+5", "4d6kh3", "8d10cs>=7df=1"],
    )
    target: Whole | None = Field(None, description="The total to meet or beat.")
    stakes: Annotated[dict[Outcome, Sentence], KEYED_BY_CHOICE] = Field(default_factory=dict)

    def outcome_of(self, total: int) -> Outcome:
        if self.target is None:
            return Outcome.ROLLED
        return Outcome.SUCCESS if total >= self.target else Outcome.FAILURE
