"""A roll told rule by rule."""

from collections.abc import Iterator

from rollbook.rules.game import Explanation, Mark, Rolled
from rollbook.rules.pool import show_sum, total_of
from rollbook.rules.three_rule.request import Outcome, ThreeRuleHouseRules, ThreeRuleRequest
from rollbook.rules.three_rule.resolution import ThreeRuleResult, doubles_by_face
from rollbook.rules.wording import count_of, list_of, show_faces

Roll = Rolled[ThreeRuleRequest, ThreeRuleHouseRules, ThreeRuleResult]

_SUGGESTED_MEANING = {
    Outcome.CRITICAL_FAILURE: "a complication",
    Outcome.FAILURE: "success at a cost, or a failure that helps",
    Outcome.SUCCESS: "a minimal success",
    Outcome.CRITICAL_SUCCESS: "an extra effect, such as more damage",
}


def explain(roll: Roll) -> Explanation:
    faces = roll.faces.get("pool", [])
    doubles = doubles_by_face(faces, roll.house_rules)
    outcome = roll.result["outcome"]
    successes = count_of(roll.result["successes"], "success")
    verdict = f"{outcome.replace('_', ' ')} ({successes})"
    steps = [_pool_step(roll), *_rule_steps(faces, doubles), f"The outcome is {verdict}."]
    if not roll.request.stakes.get(outcome):
        steps.append(
            f"The table decides what that means. Suggested: {_SUGGESTED_MEANING[outcome]}."
        )
    return {
        "summary": f"{roll.actor} rolls {count_of(len(faces), 'die')}: {verdict}.",
        "steps": steps,
        "marks": {"pool": list(_marks(faces, doubles))} if faces else {},
    }


def _pool_step(roll: Roll) -> str:
    terms = roll.request.pool_terms()
    step = f"The pool is {show_sum(terms)}."
    if total_of(terms) > 0:
        return step
    ruling = "rolls one die" if roll.result["pool"] else "rolls nothing and fails critically"
    return f"{step} At this table an empty pool {ruling}."


def _rule_steps(faces: list[int], doubles: dict[int, int]) -> Iterator[str]:
    if not faces:
        return
    yield f"The dice show {show_faces(faces)}."
    ones, sixes = faces.count(1), faces.count(6)
    if ones == len(faces):
        yield "Rule 1: the 1s are set aside, and no die is left."
        return
    yield f"Rule 1: the 1s are set aside ({count_of(ones, 'die') if ones else 'there are none'})."
    yield f"Rule 2: the 6s score {count_of(sixes, 'success')}." if sixes else "Rule 2: no 6s."
    if pairs := [f"{face}-{face}" for face, count in doubles.items() for _ in range(count)]:
        yield f"Rule 3: the doubles score {count_of(len(pairs), 'success')} ({list_of(pairs)})."
    else:
        yield "Rule 3: no doubles among the rest."
    if any(faces.count(face) // 2 > count for face, count in doubles.items()):
        yield "At this table a face scores one double at most."


def _marks(faces: list[int], doubles: dict[int, int]) -> Iterator[list[Mark]]:
    unpaired = {face: 2 * count for face, count in doubles.items()}
    for face in faces:
        if face == 1:
            yield ["failure"]
        elif face == 6:
            yield ["success"]
        elif unpaired.get(face):
            unpaired[face] -= 1
            yield ["double"]
        else:
            yield []
