"""The limits. Each figure is read from the constant that enforces it."""

import re

from docs.markdown import table
from rollbook.api.arguments import IDEMPOTENCY_KEY
from rollbook.inputs import document, fields
from rollbook.ledger import character_requests, settings
from rollbook.ledger.kinds import characters
from rollbook.rules import pool, request, sheet
from rollbook.rules.defined.request import MAX_TERMS
from rollbook.rules.notation import limits as notation
from rollbook.rules.pip_combat.sides import MAX_HELPERS
from rollbook.service import (
    allowance,
    budgets,
    calls,
    context,
    feed,
    index,
    invites,
    joining,
    log,
    paging,
    rate_limit,
    rolls,
    search,
    seeds,
    stats,
)
from rollbook.service.characters import MAX_PAGE


def _longest(pattern):
    return max(length for length in range(1000) if re.fullmatch(pattern, "a" * length))


# Each row is what is limited, the limit, and its unit.
_LIMITS = {
    "requests": [
        ("A request's body", document.MAX_BODY_BYTES // 1024, "KiB"),
        ("Nesting in a body", document.MAX_DEPTH, "levels"),
        ("The id of a campaign or a character", _longest(fields.ID_PATTERN), "characters"),
        ("A name, label, tag or trait, or a modifier's reason", fields.MAX_NAME, "characters"),
        ("A stake, or the reason for a void or a cancellation", fields.MAX_SENTENCE, "characters"),
        ("An `Idempotency-Key`", _longest(IDEMPOTENCY_KEY), "visible ASCII characters"),
        ("The time in which a request may call storage", context.TIME_LIMIT_SECONDS, "seconds"),
    ],
    "rolls": [
        ("A roll's `tags`", request.MAX_TAGS, "tags"),
        ("A roll's `metadata`, names included", request.MAX_METADATA_BYTES, "bytes of UTF-8"),
        ("A pool, after modifiers and armor", pool.MAX_POOL, "dice"),
        ("A pool's `modifiers`", pool.MAX_MODIFIERS, "modifiers"),
        ("A side's `helpers`", MAX_HELPERS, "helpers"),
        ("An expression's length", notation.MAX_CHARACTERS, "characters"),
        ("An expression's dice, before explosions and rerolls", notation.MAX_DICE, "dice"),
        ("A die in an expression", notation.MAX_SIDES, "sides"),
        ("One input of a defined game", MAX_TERMS, "terms to add up"),
        ("A batch", index.MAX_APPEND, "rolls"),
        ("The sheets that a batch rolls from", rolls.MAX_BATCH_CHARACTERS, "sheets"),
    ],
    "campaigns": [
        ("A campaign's `games`", settings.MAX_GAMES, "systems"),
        ("A sheet", sheet.MAX_VALUES, "values"),
        ("A value on a sheet", character_requests.MAX_VALUE, "either side of zero"),
        ("The name of a value", character_requests.MAX_VALUE_NAME, "characters"),
        ("The sheets that one key plays", characters.MAX_OWN_CHARACTERS, "sheets"),
        ("One request for calls", index.MAX_APPEND, "calls"),
        ("The keys and sheets that one request for calls names", calls.MAX_NAMED, "in all"),
        ("The entries that one request for calls cites", calls.MAX_CITED, "entries"),
        ("A campaign's open calls", calls.MAX_OPEN_CALLS, "calls"),
        ("An invite's `uses`", invites.MAX_USES, "people"),
        ("An invite's `hours`", invites.MAX_HOURS, "hours"),
        ("An invite's `code`, with the link around it", joining.MAX_LINK, "characters"),
        ("A key's open sockets to the feed", feed.SOCKETS_OF_A_KEY, "sockets"),
    ],
    "rates": [
        ("A `player` key's rolls", rate_limit.ROLLS_A_MINUTE, "in any minute"),
        ("A campaign's reveals", 1, f"in {seeds.SECONDS_BETWEEN_REVEALS} seconds"),
        ("A key's requests for stats and reviews", budgets.SUMMARIES.a_minute, "a minute in all"),
        ("A key's requests for odds", budgets.ODDS.a_minute, "a minute"),
        ("Work on odds that counts as one more request", budgets.SLOW_SECONDS * 1000, "ms"),
    ],
    "pages": [
        (f"A page's `limit` ({paging.DEFAULT_LIMIT} by default)", paging.MAX_LIMIT, "items"),
        ("A page of characters", MAX_PAGE, "items"),
        ("The size at which a page of entries ends", log.MAX_PAGE_BYTES / 1e6, "MB"),
        ("The entries that one search for rolls examines", search.MAX_EXAMINED, "entries"),
        ("The bytes that one request reads from the log", allowance.MAX_BYTES / 1e6, "MB"),
        ("The unmeasured entries that one request reads", allowance.MAX_UNMEASURED, "entries"),
        ("The entries that one request for stats examines", stats.MAX_EXAMINED, "entries"),
        ("The dice that one request for stats counts", stats.MAX_DICE, "dice"),
        ("The sizes of die that one request for stats counts", stats.MAX_SIZES, "sizes"),
        ("The size at which stats count any hidden entry", index.LARGE_BYTES, "bytes"),
    ],
}


def sections():
    return {name: table(["What", "Limit"], map(_row, rows)) for name, rows in _LIMITS.items()}


def _row(limit):
    what, figure, unit = limit
    return [what, f"{figure:,.10g} {unit}"]
