"""Pip combat, as the registry sees it."""

from typing import ClassVar

from rollbook.rules.dice import Tray
from rollbook.rules.game import Cast, Cited, Explanation, Game
from rollbook.rules.pip_combat.explanation import Roll, explain
from rollbook.rules.pip_combat.lineup import helper_group
from rollbook.rules.pip_combat.odds_shape import PipCombatOdds
from rollbook.rules.pip_combat.request import (
    CITED_BY,
    COUNTERED_BY,
    MAX_HELPERS,
    Outcome,
    PipCombatHouseRules,
    PipCombatRequest,
    countering,
)
from rollbook.rules.pip_combat.resolution import resolve
from rollbook.rules.pip_combat.result import PipCombatResult
from rollbook.rules.pool import MAX_MODIFIERS, MAX_POOL
from rollbook.rules.request import Citation


class PipCombat(Game[PipCombatRequest, PipCombatHouseRules, PipCombatResult]):
    system = "pip-combat"
    version = 1
    title = "Pip combat"
    outcomes = Outcome
    limits: ClassVar = {"pool": MAX_POOL, "modifiers": MAX_MODIFIERS, "helpers": MAX_HELPERS}
    request_model = PipCombatRequest
    house_rules_model = PipCombatHouseRules
    result_shape = PipCombatResult
    odds_shape = PipCombatOdds
    links = (COUNTERED_BY, CITED_BY)

    def resolve(
        self, request: PipCombatRequest, house_rules: PipCombatHouseRules, tray: Tray, cited: Cited
    ) -> PipCombatResult:
        return resolve(request, house_rules, tray, cited)

    def explain(self, roll: Roll) -> Explanation:
        return explain(roll)

    def odds(
        self, request: PipCombatRequest, house_rules: PipCombatHouseRules, cited: Cited
    ) -> PipCombatOdds:
        from rollbook.rules.pip_combat.odds import odds  # A roll has no need of it.

        return odds(request, house_rules, cited)

    def cast(self, result: PipCombatResult) -> Cast:
        attacker, defender = result.get("attacker"), result.get("defender")
        others = {
            helper_group(role, index): helper["name"]
            for role, side in (("attacker", attacker), ("defender", defender))
            for index, helper in enumerate(side.get("helpers", []) if side else [])
        }
        if attacker and defender:
            others["defender"] = defender["name"]
        lead = attacker or defender or result["helper"]
        return Cast(lead["name"], defender["name"] if defender else None, others)

    def freed_by_voiding(self, result: PipCombatResult) -> list[Citation]:
        return [countering(result["counter_to"])] if "counter_to" in result else []
