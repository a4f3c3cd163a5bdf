"""Voiding and unsealing. Neither changes an entry: each adds one that points at it."""

from rollbook.inputs.fields import Flag, Sentence
from rollbook.inputs.model import Input
from rollbook.ledger.access import is_open, secrecy, visibility_of
from rollbook.ledger.rolls import not_a_roll
from rollbook.ledger.state import Draft, Kind, State, find_record
from rollbook.refusals import Conflict, Invalid


class Voiding(Input):
    reason: Sentence


class Unsealing(Input):
    confirm: Flag = False


def draft_void(state: State, seq: int, voiding: Voiding) -> Draft:
    roll = find_record(state, seq)
    if roll.entry["kind"] != Kind.ROLL:
        raise not_a_roll(roll)
    if "voided_by" in roll.links:
        raise Conflict(f"Entry {seq} has been voided already.", code="already_voided")
    hidden = secrecy(visibility_of(roll), reader=roll.entry["author"])
    return Draft(Kind.ROLL_VOIDED, hidden | {"seq": seq, "reason": voiding.reason})


def draft_unseal(state: State, seq: int, unsealing: Unsealing) -> Draft:
    record = find_record(state, seq)
    if is_open(record):
        raise Conflict(f"Entry {seq} is open to all already.", code="not_sealed")
    if record.entry["kind"] == Kind.SEED_REVEALED and not unsealing.confirm:
        detail = "must be true: unsealing a hidden seed gives away every roll made under it"
        raise Invalid.at("/confirm", detail, code="confirmation_required")
    return Draft(Kind.ENTRY_UNSEALED, {"seq": seq, "body": record.body})
