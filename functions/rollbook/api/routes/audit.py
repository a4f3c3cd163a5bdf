from rollbook.api.route import CAMPAIGN
from rollbook.api.router import Router
from rollbook.ledger.access import ANY_KEY
from rollbook.service import entries, search, stats
from rollbook.service.context import Context
from rollbook.service.paging import Page
from rollbook.service.view import EntryView

router = Router("Audit", "These routes read the log.")


@router.operation("GET", CAMPAIGN + "/rolls", function="read", who=ANY_KEY, summary="Find rolls")
def find_rolls(context: Context, query: search.RollQuery) -> Page[EntryView]:
    """A roll must match every filter.

    A filter on the body never matches a roll that the caller may not read.
    """
    return search.find_rolls(context, query)


@router.operation(
    "GET", CAMPAIGN + "/entries", function="read", who=ANY_KEY, summary="Read the log"
)
def list_entries(context: Context, query: entries.LogQuery) -> Page[EntryView]:
    """It lists every entry in order and skips no `seq`, for following a game or exporting it."""
    return entries.list_entries(context, query)


@router.operation(
    "GET", CAMPAIGN + "/entries/{seq}", function="read", who=ANY_KEY, summary="Read an entry"
)
def get_entry(context: Context, seq: int) -> EntryView:
    """The `body` is `null` if the caller may not read it."""
    return entries.get_entry(context, seq)


@router.operation(
    "GET",
    CAMPAIGN + "/stats",
    function="read",
    who=ANY_KEY,
    summary="Test the dice for fairness",
    costly=True,
)
def get_stats(context: Context, query: stats.StatsQuery) -> stats.Stats:
    """It counts the public dice that the service drew, including those of voided rolls.

    It covers the latest stretch of the log, and `next` leads to the stretch before.
    """
    return stats.stats(context, query)
