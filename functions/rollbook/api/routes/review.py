from rollbook.api.route import CAMPAIGN
from rollbook.api.router import Router
from rollbook.ledger.access import GM_OR_AUDITOR
from rollbook.service.context import Context
from rollbook.service.review import Review, ReviewQuery, review_log

router = Router("Review", "A review finds patterns in the log that a GM may want to ask about.")


@router.operation(
    "GET",
    CAMPAIGN + "/review",
    function="read",
    who=GM_OR_AUDITOR,
    summary="Review the log",
    costly=True,
)
def review(context: Context, query: ReviewQuery) -> Review:
    """It lists, by player, what a GM may want to ask about. It states facts, and accuses nobody.

    It covers the latest stretch of the log, and `next` leads to the stretch before.
    """
    return review_log(context, query)
