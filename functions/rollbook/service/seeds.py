"""Rotating the seeds: when a GM says so, or when anyone who rolls wants their dice checked."""

from datetime import datetime
from math import ceil

from rollbook.ledger.access import PLAYER_OR_GM, Caller
from rollbook.ledger.kinds.campaign import CAMPAIGN_OPENED
from rollbook.ledger.kinds.rolls import ROLL
from rollbook.ledger.kinds.seeds import SEED_REVEALED
from rollbook.ledger.state import ADMIN
from rollbook.refusals import RateLimited
from rollbook.service import layout
from rollbook.service.append import Answered, Appended, append
from rollbook.service.context import Context
from rollbook.service.log import fetch
from rollbook.service.rate_limit import count_rolls
from rollbook.service.state import StoredState
from rollbook.service.timestamps import timestamp
from rollbook.service.view import Entries
from rollbook.service.writer import Writer

SECONDS_BETWEEN_REVEALS = 60
MAX_LOOK_BACK = 500
"""Entries. With no roll or rotation among so many, the seeds are rotated to be safe."""
_AT_ONCE = 10


def rotate_seeds(context: Context) -> Answered[Entries]:
    def write(writer: Writer) -> None:
        _rotate(writer, writer.caller)

    return append(context, SEED_REVEALED, None, write, Appended.entries)


def reveal_seeds(context: Context) -> Answered[Entries]:
    def write(writer: Writer) -> None:
        if _may_have_been_used(writer.state):
            _check_not_too_soon(writer)
            _rotate(writer, Caller(ADMIN))  # Released verifiers take a rotation only from a GM.
        elif context.idempotency_key:
            count_rolls(writer, 1)  # The key is stored, so even this is a write.

    done = append(context, SEED_REVEALED, "reveal", write, Appended.entries, askers=PLAYER_OR_GM)
    return done._replace(created=bool(done.answer["items"]))


def _rotate(writer: Writer, author: Caller) -> None:
    public, hidden = writer.seed("public"), writer.seed("hidden")
    writer.add(SEED_REVEALED.draft(public, writer.replace_seeds()), author)
    writer.add(SEED_REVEALED.draft_hidden(hidden), author)
    writer.state.transaction.update(layout.head(writer.state.id), rotated_at=timestamp(writer.now))


def _may_have_been_used(state: StoredState) -> bool:
    """Told from headers alone, so the answer says nothing of a hidden roll."""
    newest_first = range(state.campaign.head["seq"], 0, -1)[:MAX_LOOK_BACK]
    for record in fetch(state, iter(newest_first), _AT_ONCE):
        if record.entry["kind"] in (ROLL.name, SEED_REVEALED.name, CAMPAIGN_OPENED.name):
            return record.entry["kind"] == ROLL.name
    return True


def _check_not_too_soon(writer: Writer) -> None:
    head = writer.state.transaction.read(layout.head(writer.state.id)) or {}
    if "rotated_at" not in head:
        return
    since = (writer.now - datetime.fromisoformat(head["rotated_at"])).total_seconds()
    # A time far ahead is passed over, or a clock that was once wrong would bar reveals for long.
    if abs(since) < SECONDS_BETWEEN_REVEALS:
        wait = min(ceil(SECONDS_BETWEEN_REVEALS - since), SECONDS_BETWEEN_REVEALS)
        detail = f"The seeds were revealed less than a minute ago. Try again in {wait} s."
        raise RateLimited(detail, retry_after=wait)
