"""Distributions that are priced but not yet worked out, and arithmetic on them."""

import math
import operator
from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from rollbook.rules.notation.modifiers import Exact
from rollbook.rules.notation.odds.budget import Budget, check_bits, price_of_pass, price_of_product
from rollbook.rules.notation.odds.packing import Ways, pack, price_of_packing, slot_for, unpack
from rollbook.rules.notation.syntax import FUNCTIONS
from rollbook.rules.notation.worst_case import Bounds

_BYTES_PER_ENTRY = 130
_MOST_SLOTS = 1_000_000


class Plan(NamedTuple):
    bounds: Bounds
    scale: int
    """Values are held multiplied by this, which makes them whole."""
    size: int
    """There are no more different values than this."""
    out_of: int
    """The ways add up to this, less those of rolls that are left out."""
    work: Callable[[], Ways]

    @property
    def slots(self) -> int:
        """How many scaled values lie within the bounds."""
        return int((self.bounds.high - self.bounds.low) * self.scale) + 1

    @property
    def bits(self) -> int:
        return self.out_of.bit_length()

    @property
    def entry_bits(self) -> int:
        return self.bits + self.scale.bit_length()

    def within(self, budget: Budget, steps: float) -> "Plan":
        """This plan, once `steps` and room for its result are reserved."""
        check_bits(self.bits)
        size = min(self.size, self.slots)
        budget.reserve(steps, size * (_BYTES_PER_ENTRY + self.entry_bits // 7))
        return self._replace(size=size)


def certain(value: Exact) -> Plan:
    return Plan(Bounds(value, value), value.denominator, 1, 1, lambda: {value.numerator: 1})


def mapped(
    plan: Plan, function: Callable[[Exact], Exact], bounds: Bounds, scale: int, budget: Budget
) -> Plan:
    def work() -> Ways:
        result: Ways = defaultdict(int)
        for value, ways in plan.work().items():
            exact = value if plan.scale == 1 else Fraction(value, plan.scale)
            result[int(function(exact) * scale)] += ways
        return result

    each = (2.5 if plan.scale == 1 else 6 + plan.scale.bit_length() / 60) + price_of_pass(plan.bits)
    return Plan(bounds, scale, plan.size, plan.out_of, work).within(budget, plan.size * each)


def called(function: str, plan: Plan, budget: Budget) -> Plan:
    scale = plan.scale if function in ("-", "abs") else 1
    return mapped(plan, FUNCTIONS[function], plan.bounds.through(function), scale, budget)


def combined(left: Plan, sign: str, right: Plan, budget: Budget) -> Plan:
    """Of two independent parts."""
    if sign == "-":
        return _sum(left, called("-", right, budget), budget)
    if sign == "/":  # A divisor holds no dice, so its bounds are its value.
        return _product(left, certain(Fraction(1, right.bounds.low)), budget)
    return _sum(left, right, budget) if sign == "+" else _product(left, right, budget)


def rescaled(plan: Plan, scale: int) -> Ways:
    return {value * (scale // plan.scale): ways for value, ways in plan.work().items()}


def _product(left: Plan, right: Plan, budget: Budget) -> Plan:
    plan = Plan(
        left.bounds.combined("*", right.bounds),
        left.scale * right.scale,
        left.size * right.size,
        left.out_of * right.out_of,
        lambda: _pair_by_pair(left.work(), operator.mul, right.work()),
    )
    return plan.within(budget, _price_of_pairs(left, right))


def _sum(left: Plan, right: Plan, budget: Budget) -> Plan:
    """Packed if the values lie close together, else pair by pair: whichever is cheaper."""
    scale, out_of = math.lcm(left.scale, right.scale), left.out_of * right.out_of
    slot = slot_for(out_of)
    slots = [min(each._replace(scale=scale).slots, _MOST_SLOTS) for each in (left, right)]
    by_pairs = _price_of_pairs(left, right)
    packed = price_of_product(*(each * slot for each in slots))
    packed += 2 * price_of_packing(sum(slots), slot)
    packs = packed < by_pairs and max(slots) < _MOST_SLOTS
    if packs:
        budget.reserve(0, sum(slots) * slot // 2 + max(slots) * _BYTES_PER_ENTRY)

    def work() -> Ways:
        one, other = rescaled(left, scale), rescaled(right, scale)
        if not packs:
            return _pair_by_pair(one, operator.add, other)
        low, other_low = min(one, default=0), min(other, default=0)
        return unpack(pack(one, low, slot) * pack(other, other_low, slot), low + other_low, slot)

    plan = Plan(
        left.bounds.combined("+", right.bounds), scale, left.size * right.size, out_of, work
    )
    return plan.within(budget, (packed if packs else by_pairs) + 0.3 * (left.size + right.size))


def _pair_by_pair(left: Ways, combine: Callable[[int, int], int], right: Ways) -> Ways:
    result: Ways = defaultdict(int)
    for value, ways in left.items():
        for other_value, other_ways in right.items():
            result[combine(value, other_value)] += ways * other_ways
    return result


def _price_of_pairs(left: Plan, right: Plan) -> float:
    product = price_of_product(left.entry_bits, right.entry_bits)
    passes = 3 * price_of_pass(left.entry_bits + right.entry_bits)
    return left.size * right.size * (0.1 + product + passes)
