from rollbook import refusals
from rollbook.api.responses import path_of_entry
from rollbook.api.route import CAMPAIGN
from rollbook.api.router import Router
from rollbook.api.routes.rolls import RESTING_ON_OTHERS, ROLLING, USING_UP
from rollbook.ledger.access import ANY_KEY
from rollbook.ledger.calls import Answering
from rollbook.ledger.kinds.calls import CALL_CANCELLED, ROLL_CALLED, Cancelling
from rollbook.ledger.kinds.rolls import ROLL
from rollbook.service import calls
from rollbook.service.append import Answered
from rollbook.service.context import Context
from rollbook.service.paging import Page, Paging
from rollbook.service.view import Entries, EntryView

router = Router("Calls", "A call is a roll that a gm asks one player to make.")

_CLOSING = (refusals.NotACall, refusals.AlreadyAnswered, refusals.Cancelled)


@router.operation(
    "POST",
    CAMPAIGN + "/calls",
    function="write",
    who=ROLL_CALLED.writers,
    summary="Call for rolls",
    errors=[*RESTING_ON_OTHERS, *USING_UP, refusals.TooManyCalls, refusals.NeedsLaterVersion],
    examples={
        "a_trait_of_her_choice": {
            "calls": [
                {"request": {"system": "three-rule", "character": "karl", "label": "The cliff"}}
            ]
        }
    },
)
def call_for_rolls(context: Context, body: calls.NewCalls) -> Answered[Entries]:
    """All the calls are recorded, or none is. A call that could not be answered now is refused."""
    return calls.call_for_rolls(context, body.each())


@router.operation(
    "GET", CAMPAIGN + "/calls", function="read", who=ANY_KEY, summary="List the open calls"
)
def list_calls(context: Context, query: Paging) -> Page[EntryView]:
    """It lists the calls that the caller may read, oldest first."""
    return calls.list_calls(context, query)


@router.operation(
    "POST",
    CAMPAIGN + "/entries/{seq}/answer",
    function="write",
    who=ROLL.writers,
    summary="Answer a call",
    errors=[refusals.Sealed, *_CLOSING, refusals.CannotAnswer, *ROLLING],
    needs_idempotency_key=True,
    examples={"with_a_trait": {"trait": "Prowess"}},
    location=path_of_entry,
)
def answer_call(context: Context, seq: int, body: Answering) -> Answered[EntryView]:
    """Only the key that the call names may answer, and it must send an `Idempotency-Key`."""
    return calls.answer(context, seq, body)


@router.operation(
    "POST",
    CAMPAIGN + "/entries/{seq}/cancel",
    function="write",
    who=CALL_CANCELLED.writers,
    summary="Cancel a call",
    errors=_CLOSING,
    examples={"with_a_reason": {"reason": "She takes the stairs"}},
    location=path_of_entry,
)
def cancel_call(context: Context, seq: int, body: Cancelling) -> Answered[EntryView]:
    """The call stays in the log. A `call_cancelled` entry, as hidden as the call, marks it."""
    return calls.cancel(context, seq, body)
