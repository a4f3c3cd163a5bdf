"""Calling for a roll, and cancelling the call. The answer is an ordinary roll."""

from rollbook.inputs.fields import Sentence
from rollbook.inputs.model import Input
from rollbook.ledger.access import GM, Secrecy, secrecy, visibility_of
from rollbook.ledger.calls import (
    CALL_KIND,
    CANCELLED_BY,
    OPEN_CALLS,
    RollCalledBody,
    check_still_open,
    find_call,
    mark_closed,
    mark_open,
)
from rollbook.ledger.kind import Draft, EntryExplanation, EntryKind, one_line
from rollbook.ledger.kinds.keys import find_roller
from rollbook.ledger.state import ADMIN, Key, State
from rollbook.proof.chain import Header
from rollbook.refusals import Invalid
from rollbook.rules.registry import read_roll_request
from rollbook.rules.request import Citation, RollRequest, Visibility


class RollCalled(EntryKind[RollCalledBody]):
    name = CALL_KIND
    body_type = RollCalledBody
    writers = GM
    may_be_sealed = True
    collections = (OPEN_CALLS,)

    def draft(self, state: State, player: str, request: RollRequest) -> Draft[RollCalledBody]:
        from rollbook.ledger.rehearsal import rehearse_call  # A roll has no need of it.

        key = find_roller(state, player, "/player")
        try:
            public = rehearse_call(state, key, request) == Visibility.PUBLIC
        except Invalid as refusal:
            raise refusal.within("/request") from None
        hidden = secrecy(Visibility.PUBLIC if public else Visibility.PRIVATE, reader=key.id)
        return Draft(
            self, {**hidden, "player": key.id, "name": key.name, "request": request.normalised()}
        )

    def understands(self, body: RollCalledBody) -> bool:
        return called_for(body) is not None

    def apply(self, state: State, header: Header, body: RollCalledBody) -> None:
        mark_open(state, header["seq"])

    def redraft(
        self, state: State, header: Header, body: RollCalledBody, key: Key
    ) -> Draft[RollCalledBody]:
        return self.draft(state, body["player"], read_roll_request(body["request"]))

    def explain(self, author: str, body: RollCalledBody) -> EntryExplanation:
        from rollbook.ledger.call_explanation import explain  # A roll has no need of it.

        summary = f"{author} calls on {body['name']} to roll {body['request']['system']}"
        request = called_for(body)
        return explain(summary, request) if request else one_line(summary)


class Cancelling(Input):
    reason: Sentence


class CallCancelledBody(Secrecy):
    seq: int
    """Of the call."""
    reason: str


class CallCancelled(EntryKind[CallCancelledBody]):
    name = "call_cancelled"
    body_type = CallCancelledBody
    writers = GM
    may_be_sealed = True
    links = (CANCELLED_BY,)
    collections = (OPEN_CALLS,)

    def draft(self, state: State, seq: int, cancelling: Cancelling) -> Draft[CallCancelledBody]:
        call = find_call(state, ADMIN, seq)
        check_still_open(state, seq)
        hidden = secrecy(visibility_of(state.record(seq)), reader=call["player"])
        return Draft(self, {**hidden, "seq": seq, "reason": cancelling.reason})

    def citations(self, body: CallCancelledBody) -> list[Citation]:
        return [Citation(body["seq"], "", CANCELLED_BY.name)]

    def apply(self, state: State, header: Header, body: CallCancelledBody) -> None:
        mark_closed(state, body["seq"])

    def redraft(
        self, state: State, header: Header, body: CallCancelledBody, key: Key
    ) -> Draft[CallCancelledBody]:
        return self.draft(state, body["seq"], Cancelling.read({"reason": body["reason"]}))

    def explain(self, author: str, body: CallCancelledBody) -> EntryExplanation:
        return one_line(f"{author} cancels the call in entry {body['seq']}: {body['reason']}")


ROLL_CALLED = RollCalled()
CALL_CANCELLED = CallCancelled()


def called_for(body: RollCalledBody) -> RollRequest | None:
    """`None` if it asks for anything of a later version's."""
    try:
        return read_roll_request(body["request"])
    except Invalid:
        return None
