"""The part of a roll that is signed."""

from typing import NotRequired

from typing_extensions import TypedDict

from rollbook.rules.notation.request import Outcome


class NotationResult(TypedDict):
    outcome: Outcome
    exact: str
    """A fraction in lowest terms, such as `7/2`; a whole number has no denominator."""
    total: int
    """`exact`, rounded down."""
    stopped_at_limit: NotRequired[bool]
    """There, and true, if the limit on dice held back an explosion or a reroll."""
    consequence: NotRequired[str]
