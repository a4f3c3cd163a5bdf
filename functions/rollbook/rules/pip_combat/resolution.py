"""Rolling a lineup's dice, and judging the exchange."""

from typing import NamedTuple, cast

from rollbook.refusals import Invalid
from rollbook.rules.dice import Tray
from rollbook.rules.game import Cited
from rollbook.rules.pip_combat.hand import Hand, read_hand
from rollbook.rules.pip_combat.lineup import Earlier, Lineup, Roller, Team, line_up
from rollbook.rules.pip_combat.request import (
    BonusDamage,
    CritCancel,
    Fumble,
    Outcome,
    Part,
    PipCombatHouseRules,
    PipCombatRequest,
    Ties,
)
from rollbook.rules.pip_combat.result import HelperResult, PipCombatResult, SideResult


class Verdict(NamedTuple):
    outcome: Outcome
    damage_dice: int


def resolve(
    request: PipCombatRequest, house_rules: PipCombatHouseRules, tray: Tray, cited: Cited
) -> PipCombatResult:
    lineup = line_up(request, cited)
    result: PipCombatResult = {"outcome": Outcome.ROLLED}
    match request.part:
        case Part.HELPER:
            result["helper"], _ = _roll(lineup.teams[Part.HELPER].leader, tray)
        case Part.ATTACKER:
            result["attacker"], _ = _roll_team(lineup.teams[Part.ATTACKER], house_rules, tray)
        case Part.DEFENDER:
            result["defender"], _ = _roll_team(lineup.teams[Part.DEFENDER], house_rules, tray)
        case None:
            result = _exchange(request, lineup, house_rules, tray)
    if lineup.counter:
        result["counter_to"] = lineup.counter.to
        if request.part:
            result["against"] = lineup.counter.against
    return result


def judge(attack: Hand, defence: Hand, pips: int, house_rules: PipCombatHouseRules) -> Verdict:
    """Each hand's successes include its help. `pips` are those of the attack trait."""
    crits = standing_crits(attack.crits, defence.crits, house_rules)
    if crits or attack.successes > defence.successes:
        dice = damage_dice(crits + attack.soft_crits, pips, house_rules)
        return Verdict(Outcome.CRITICAL_HIT if crits else Outcome.HIT, dice)
    if attack.successes == defence.successes and house_rules.ties is Ties.STANDOFF:
        return Verdict(Outcome.STANDOFF, 0)
    return Verdict(Outcome.DEFENDED, 0)


def damage_dice(triples: int, pips: int, house_rules: PipCombatHouseRules) -> int:
    """For a hit with that many standing crits and soft crits."""
    bonuses = triples if house_rules.bonus_damage is BonusDamage.PER_TRIPLE else min(triples, 1)
    return 1 + pips * bonuses


def standing_crits(attacker: int, defender: int, house_rules: PipCombatHouseRules) -> int:
    if house_rules.crit_cancel is CritCancel.ONE_FOR_ONE:
        return max(attacker - defender, 0)
    return 0 if defender else attacker


def help_counts(fumble: bool, house_rules: PipCombatHouseRules) -> bool:
    return not fumble or house_rules.fumble is Fumble.KEEPS_HELP


def defence_earns_counter(request: PipCombatRequest, lineup: Lineup) -> bool:
    return request.allow_counter and lineup.counter is None


def _exchange(
    request: PipCombatRequest, lineup: Lineup, house_rules: PipCombatHouseRules, tray: Tray
) -> PipCombatResult:
    _check_entered_damage(request, lineup)
    attackers = lineup.teams[Part.ATTACKER]
    attacker, attack = _roll_team(attackers, house_rules, tray)
    defender, defence = _roll_team(lineup.teams[Part.DEFENDER], house_rules, tray)
    outcome, dice = judge(attack, defence, attackers.leader.pips, house_rules)
    return {
        "outcome": outcome,
        "attacker": attacker,
        "defender": defender,
        "damage": {"dice": dice, "total": sum(tray.roll("damage", dice))},
        "may_counter": outcome is Outcome.DEFENDED and defence_earns_counter(request, lineup),
    }


def _check_entered_damage(request: PipCombatRequest, lineup: Lineup) -> None:
    # Otherwise drawn dice would decide whether the entered ones fit, and so whether we refuse.
    if "damage" not in request.faces:
        return
    drawn = [
        each.group for each in lineup.rollers() if each.pool and each.group not in request.faces
    ]
    if drawn:
        detail = f"may be entered only when all other dice are too; {drawn[0]} is missing"
        raise Invalid.at("/faces/damage", detail)


def _roll_team(team: Team, house_rules: PipCombatHouseRules, tray: Tray) -> tuple[SideResult, Hand]:
    leader, hand = _roll(team.leader, tray)
    helpers = [_roll(helper, tray)[0] for helper in team.helpers]
    if helpers and help_counts(hand.fumble, house_rules):
        hand = hand._replace(successes=hand.successes + sum(each["successes"] for each in helpers))
    side = cast("SideResult", {**leader, "successes": hand.successes, "crits": hand.crits})
    if isinstance(team.leader, Roller):  # A part's soft crits would say too much about its faces.
        side["soft_crits"] = hand.soft_crits
    if helpers:
        side["helpers"] = helpers
    return side, hand


def _roll(who: Roller | Earlier, tray: Tray) -> tuple[HelperResult, Hand]:
    result: HelperResult = {"name": who.identity["name"], "successes": 0, "fumble": False}
    if "character" in who.identity:
        result["character"] = who.identity["character"]
    if isinstance(who, Earlier):
        result["rolled"], hand = who.seq, who.hand
    else:
        result["pool"], hand = who.pool, read_hand(tray.roll(who.group, who.pool), who.pips)
    result["successes"], result["fumble"] = hand.successes, hand.fumble
    return result, hand
