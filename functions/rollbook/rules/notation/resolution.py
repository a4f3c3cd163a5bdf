"""From an expression and its dice to the result."""

import math

from rollbook.rules.dice import Tray
from rollbook.rules.notation.evaluation import evaluate
from rollbook.rules.notation.request import NotationRequest
from rollbook.rules.notation.result import NotationResult


def resolve(request: NotationRequest, tray: Tray) -> NotationResult:
    evaluation = evaluate(request.parsed(), tray, request.faces)
    total = math.floor(evaluation.value)
    result: NotationResult = {
        "outcome": request.outcome_of(total),
        "exact": str(evaluation.value),
        "total": total,
    }
    if evaluation.stopped:
        result["stopped_at_limit"] = True
    return result
