"""Voiding and unsealing. Neither changes an entry: each adds one that points at it."""

from typing import Any, cast

from typing_extensions import TypedDict

from rollbook.inputs.fields import Flag, Sentence
from rollbook.inputs.model import Input
from rollbook.ledger.access import GM, UNSEALED_BY, Secrecy, is_open, secrecy, visibility_of
from rollbook.ledger.citations import VOIDED_BY, already_used, free
from rollbook.ledger.kind import Draft, EntryExplanation, EntryKind, FalseEntry, one_line
from rollbook.ledger.kinds.rolls import check_is_roll
from rollbook.ledger.kinds.seeds import SEED_REVEALED
from rollbook.ledger.recorded import RollBody, citations_of, game_of, has_origin, result_of
from rollbook.ledger.state import Key, State
from rollbook.proof.canonical import digest
from rollbook.proof.chain import Header
from rollbook.refusals import ConfirmationRequired, NotSealed
from rollbook.rules.request import Citation


class Voiding(Input):
    reason: Sentence


class RollVoidedBody(Secrecy):
    seq: int
    """Of the roll."""
    reason: str


class RollVoided(EntryKind[RollVoidedBody]):
    name = "roll_voided"
    body_type = RollVoidedBody
    writers = GM
    may_be_sealed = True
    links = (VOIDED_BY,)

    def draft(self, state: State, seq: int, voiding: Voiding) -> Draft[RollVoidedBody]:
        roll = state.find_record(seq)
        check_is_roll(roll)
        if VOIDED_BY.name in roll.links:
            raise already_used(seq, VOIDED_BY)
        shared_with = None if is_open(roll) else roll.body.get("shared_with")
        hidden = secrecy(visibility_of(roll), roll.entry["author"], shared_with)
        return Draft(self, {**hidden, "seq": seq, "reason": voiding.reason})

    def citations(self, body: RollVoidedBody) -> list[Citation]:
        return [Citation(body["seq"], "", VOIDED_BY.name)]

    def apply(self, state: State, header: Header, body: RollVoidedBody) -> None:
        roll = cast("RollBody | None", state.record(body["seq"]).entry["body"])
        if not roll or not (game := game_of(roll)):
            return
        for citation in game.freed_by_voiding(result_of(roll)):
            # A sealed void frees nothing on behalf of the rolls that its roll cites: those who see
            # only them could not tell why it was free again. Nor could an older verifier.
            opaque = header["sealed"] or has_origin(roll)
            cited = [] if opaque else [each.seq for each in citations_of(roll)]
            free(state, citation, if_used_by=[body["seq"], *cited])

    def redraft(
        self, state: State, header: Header, body: RollVoidedBody, key: Key
    ) -> Draft[RollVoidedBody]:
        return self.draft(state, body["seq"], Voiding.read({"reason": body["reason"]}))

    def explain(self, author: str, body: RollVoidedBody) -> EntryExplanation:
        return one_line(f"{author} voids entry {body['seq']}: {body['reason']}")


class Unsealing(Input):
    confirm: Flag = False


class EntryUnsealedBody(TypedDict):
    seq: int
    """Of the sealed entry."""
    body: dict[str, Any]
    """That entry's body."""


class EntryUnsealed(EntryKind[EntryUnsealedBody]):
    name = "entry_unsealed"
    body_type = EntryUnsealedBody
    writers = GM
    links = (UNSEALED_BY,)

    def draft(self, state: State, seq: int, unsealing: Unsealing) -> Draft[EntryUnsealedBody]:
        record = state.find_record(seq)
        if is_open(record):
            raise NotSealed(f"Entry {seq} is open to all already.")
        if record.entry["kind"] == SEED_REVEALED.name and not unsealing.confirm:
            detail = "must be true: unsealing a hidden seed gives away every roll made under it"
            raise ConfirmationRequired.at("/confirm", detail)
        return Draft(self, EntryUnsealedBody(seq=seq, body=record.body))

    def citations(self, body: EntryUnsealedBody) -> list[Citation]:
        return [Citation(body["seq"], "", UNSEALED_BY.name)]

    def redraft(
        self, state: State, header: Header, body: EntryUnsealedBody, key: Key
    ) -> Draft[EntryUnsealedBody]:
        if digest(body["body"]) != state.find_record(body["seq"]).entry["body_hash"]:
            raise FalseEntry(f"the body that it shows is not entry {body['seq']}'s")
        return self.draft(state, body["seq"], Unsealing(confirm=True))

    def explain(self, author: str, body: EntryUnsealedBody) -> EntryExplanation:
        return one_line(f"{author} unseals entry {body['seq']}")


ROLL_VOIDED = RollVoided()
ENTRY_UNSEALED = EntryUnsealed()
