"""An expression, as the tree that the parser makes of it."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from rollbook.rules.dice import FATE_OFFSET
from rollbook.rules.notation.modifiers import Drop, Exact, Modifier, Score

OPERATORS: dict[str, Callable[[Exact, Exact], Exact]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": Fraction,
}
FUNCTIONS: dict[str, Callable[[Exact], Exact]] = {
    "-": lambda value: -value,
    "abs": lambda value: max(value, -value),
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda value: math.floor(value + Fraction(1, 2)),
}


class Span(NamedTuple):
    """Where in the text a node was written, as a slice."""

    start: int
    end: int


class Number(NamedTuple):
    span: Span
    value: Exact


class Dice(NamedTuple):
    span: Span
    group: str
    number: int
    sides: int
    fate: bool
    modifiers: tuple[Modifier, ...]

    @property
    def faces(self) -> range:
        lowest = 1 - FATE_OFFSET if self.fate else 1
        return range(lowest, lowest + self.sides)


class Pool(NamedTuple):
    """`{a, b}`: whole expressions, whose totals its modifiers treat as faces."""

    span: Span
    members: tuple["Node", ...]
    modifiers: tuple[Drop | Score, ...]


class Call(NamedTuple):
    """One of `FUNCTIONS`, which include the minus sign."""

    span: Span
    function: str
    argument: "Node"


class Chain(NamedTuple):
    """`OPERATORS` of one precedence, from left to right. Being flat keeps a long sum shallow."""

    span: Span
    first: "Node"
    rest: tuple[tuple[str, "Node"], ...]


Node = Number | Dice | Pool | Call | Chain


class Expression(NamedTuple):
    text: str
    root: Node
    dice: tuple[Dice, ...]
    """Every dice term, from the left."""
    comment_at: int
    """Where the `#` is, or else the length of the text."""
    references: tuple[Number, ...]
    """Each `@Name`, with its value."""
