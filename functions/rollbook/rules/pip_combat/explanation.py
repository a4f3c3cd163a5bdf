"""An exchange told rule by rule. Of a cited part it tells only what the result holds."""

from collections.abc import Iterator
from typing import cast

from rollbook.rules.game import Explanation, Mark, Rolled
from rollbook.rules.pip_combat.hand import SOFT_FACES, Hand, count_successes, read_hand
from rollbook.rules.pip_combat.lineup import helper_group
from rollbook.rules.pip_combat.request import Outcome, PipCombatHouseRules, PipCombatRequest
from rollbook.rules.pip_combat.resolution import help_counts, standing_crits
from rollbook.rules.pip_combat.result import HelperResult, PipCombatResult, SideResult
from rollbook.rules.pip_combat.sides import AnySide, CharacterHelper, Helper, RolledPart, RolledSide
from rollbook.rules.pool import Terms, show_sum
from rollbook.rules.wording import count_of, list_of, show_faces

Roll = Rolled[PipCombatRequest, PipCombatHouseRules, PipCombatResult]


def explain(roll: Roll) -> Explanation:
    request, result = roll.request, roll.result
    story = _Story(roll)
    if "counter_to" in result:
        story.steps.append(f"This is the counterattack that entry {result['counter_to']} earned.")
    if request.attacker:
        story.tell_side("attacker", request.attacker, result["attacker"])
    if request.defender:
        story.tell_side("defender", request.defender, result["defender"])
    if request.helper:
        story.tell_helper("helper", request.helper, result["helper"], lost=False)
    if request.part is None:
        story.steps += _verdict_steps(roll)
    if "damage" in roll.faces:
        story.marks["damage"] = [[] for _ in roll.faces["damage"]]
    return {"summary": _summary(roll), "steps": story.steps, "marks": story.marks}


class _Story:
    """Collects the steps and marks of each roller in turn."""

    def __init__(self, roll: Roll) -> None:
        self._roll = roll
        self.steps: list[str] = []
        self.marks: dict[str, list[list[Mark]]] = {}

    def tell_side(self, role: str, side: AnySide, result: SideResult) -> None:
        defending = role == "defender"
        helpers = result.get("helpers", [])
        lost = not help_counts(result["fumble"], self._roll.house_rules)
        if isinstance(side, RolledSide):
            self._tell_part(result, 0 if lost else sum(each["successes"] for each in helpers))
        else:
            numbers = side.in_numbers()
            countering = not defending and "counter_to" in self._roll.result
            terms = numbers.pool_terms(defending=defending, countering=countering)
            self._tell_dice(role, numbers, terms, ("crit",) if defending else ("crit", "soft_crit"))

        for index, helper in enumerate(side.helpers):
            self.tell_helper(helper_group(role, index), helper, helpers[index], lost=lost)
        if helpers:
            teamwork = "the fumble loses the help too, and" if lost else "with that help,"
            successes = count_of(result["successes"], "success")
            self.steps.append(f"Teamwork: {teamwork} {result['name']} has {successes}.")

    def tell_helper(
        self,
        group: str,
        helper: Helper | CharacterHelper | RolledPart,
        result: HelperResult,
        *,
        lost: bool,
    ) -> None:
        if isinstance(helper, RolledPart):
            self._tell_part(result)
        else:
            numbers = helper.in_numbers()
            self._tell_dice(group, numbers, numbers.pool_terms(), (), lost=lost)

    def _tell_part(self, result: HelperResult, added_help: int = 0) -> None:
        score = _score(result, result["successes"] - added_help)
        self.steps.append(f"{result['name']} rolled in entry {result['rolled']}: {score}.")

    def _tell_dice(
        self,
        group: str,
        sheet: Helper,
        terms: Terms,
        counted: tuple[Mark, ...],
        *,
        lost: bool = False,
    ) -> None:
        """`counted` are the kinds of crit that do anything for this roller."""
        faces = self._roll.faces.get(group, [])
        self.steps.append(f"{sheet.name}'s pool is {show_sum(terms)}.")
        if not faces:
            self.steps.append(f"{sheet.name} has no dice to roll, and so no successes.")
            return
        trait = count_of(sheet.pips, "pip") + (f" of {sheet.trait}" if sheet.trait else "")
        successes = count_of(count_successes(faces, sheet.pips), "success")
        self.steps.append(f"{sheet.name} rolls {show_faces(faces)} at {trait}: {successes}.")
        hand = read_hand(faces, sheet.pips)
        self.steps += _triple_steps(sheet, faces, hand, counted)
        self.marks[group] = _marks(faces, sheet.pips, counted, lost=lost or hand.fumble)


def _score(roller: HelperResult, successes: int) -> str:
    """As in `4 successes and 1 crit`."""
    score = count_of(successes, "success")
    if crits := cast("SideResult", roller).get("crits"):
        return f"{score} and {count_of(crits, 'crit')}"
    return f"{score} and a fumble" if roller["fumble"] else score


def _triple_steps(
    sheet: Helper, faces: list[int], hand: Hand, counted: tuple[Mark, ...]
) -> Iterator[str]:
    if cancelled := _cancelled_triples(faces):
        yield f"Triples of 1s and of 6s cancel one for one: {cancelled} of each."
    if hand.fumble:
        yield f"Fumble: a triple of 1s loses all of {sheet.name}'s successes."
    if hand.crits and "crit" in counted:
        yield f"Crit: {sheet.name} has {count_of(hand.crits, 'triple')} of 6s."
    if hand.soft_crits and "soft_crit" in counted:
        which = list_of([f"{face}s" for face in SOFT_FACES if faces.count(face) >= 3])
        yield f"Soft crit: {sheet.name} has {count_of(hand.soft_crits, 'triple')} of {which}."


def _cancelled_triples(faces: list[int]) -> int:
    return min(faces.count(1), faces.count(6)) // 3


def _marks(
    faces: list[int], pips: int, counted: tuple[Mark, ...], *, lost: bool
) -> list[list[Mark]]:
    scoring: Mark = "discarded" if lost else "success"
    marks: list[list[Mark]] = [[scoring] if face <= pips else [] for face in faces]
    for face in set(faces):
        if not (in_triples := faces.count(face) // 3 * 3):
            continue
        triple: Mark = "fumble" if face == 1 else "crit" if face == 6 else "soft_crit"
        cancelled = 3 * _cancelled_triples(faces) if face in (1, 6) else 0
        dice = [die for die, shown in zip(marks, faces, strict=True) if shown == face]
        for die in dice[:cancelled]:
            die.append("cancelled")
        if triple in ("fumble", *counted):
            for die in dice[cancelled:in_triples]:
                die.append(triple)
    return marks


def _verdict_steps(roll: Roll) -> Iterator[str]:
    result = roll.result
    attacker, defender = result["attacker"], result["defender"]
    standing = standing_crits(attacker["crits"], defender["crits"], roll.house_rules)
    if neutralised := attacker["crits"] - standing:
        theirs, ours = count_of(neutralised, "crit"), count_of(defender["crits"], "crit")
        yield f"With {ours}, {defender['name']} neutralises {theirs} of the attack."
    yield _comparison(result)
    if dice := result["damage"]["dice"]:
        extra = f" and {dice - 1} more for triples" if dice > 1 else ""
        faces = show_faces(roll.faces["damage"])
        yield f"A hit rolls 1 damage die{extra}: {faces}, for {result['damage']['total']} damage."
    elif attacker.get("soft_crits"):
        yield "The soft crit is wasted: it counts only on a hit."
    if result["may_counter"]:
        yield f"{defender['name']} may counterattack, with one more die."
    elif result["outcome"] == Outcome.DEFENDED:
        yield (
            "A counterattack that loses earns no reprisal."
            if "counter_to" in result
            else "The referee has ruled out a counterattack."
        )


def _comparison(result: PipCombatResult) -> str:
    attacker, defender = result["attacker"], result["defender"]
    score = f"{count_of(attacker['successes'], 'success')} to {defender['successes']}"
    match result["outcome"]:
        case Outcome.CRITICAL_HIT:
            return f"The crit stands, so {attacker['name']} hits whatever the score ({score})."
        case Outcome.HIT:
            return f"With {score}, {attacker['name']} hits."
        case Outcome.STANDOFF:
            return f"With {score} it is a standoff: no hit, and no counterattack."
    tied = attacker["successes"] == defender["successes"]
    ruling = ": at this table ties go to the defender" if tied else ""
    return f"With {score}, {defender['name']} defends{ruling}."


def _summary(roll: Roll) -> str:
    result = roll.result
    attack = "counterattack" if "counter_to" in result else "attack"
    if roll.request.part is not None:
        roller = result.get("attacker") or result.get("defender") or result["helper"]
        purpose = {"attacker": attack, "defender": "defend", "helper": "help"}[roll.request.part]
        return f"{roller['name']} rolls to {purpose}: {_score(roller, roller['successes'])}."
    attacker, defender = result["attacker"], result["defender"]
    summary = (
        f"{attacker['name']} {attack}s {defender['name']}: {result['outcome'].replace('_', ' ')}, "
        f"{count_of(attacker['successes'], 'success')} to {defender['successes']}"
    )
    if result["damage"]["dice"]:
        return f"{summary}, for {result['damage']['total']} damage."
    return (
        f"{summary}. {defender['name']} may counterattack."
        if result["may_counter"]
        else f"{summary}."
    )
