"""The calls in a campaign's state, and the roll that answers one."""

from typing import Annotated, Any, NamedTuple, cast

from pydantic import Field

from rollbook.inputs.fields import Name, Whole
from rollbook.inputs.model import KEYED_BY_CHOICE, Input
from rollbook.ledger.access import Secrecy
from rollbook.ledger.characters import live_character
from rollbook.ledger.citations import already_used, read_cited
from rollbook.ledger.filling import part_at
from rollbook.ledger.state import Collection, Key, State
from rollbook.refusals import AlreadyAnswered, Cancelled, Forbidden, Invalid, NotACall
from rollbook.rules.request import Citation, Link, RollRequest
from rollbook.rules.sheet import Appearance

CALL_KIND = "roll_called"

# A player who could not see that her blind roll had answered a call would be asked for it for ever.
ANSWERED_BY = Link(
    "answered_by", "the roll that answered this call", AlreadyAnswered, always_shown=True
)
CANCELLED_BY = Link(
    "cancelled_by", "the entry that cancelled this call", Cancelled, always_shown=True
)


class RollCalledBody(Secrecy):
    player: str
    """The id of the key that is to answer."""
    name: str
    """That key's name."""
    request: dict[str, Any]
    """A roll request, tidied. It holds nothing from a sheet."""


class OpenCalls(NamedTuple):
    """There is one of these, so that listing the open calls takes no search."""

    id: str
    seqs: list[int]


OPEN_CALLS = Collection("calls", OpenCalls)
THE_OPEN_CALLS = "open"


class Answering(Input):
    trait: Name | None = Field(None, description="Her character's, unless the call names one.")
    faces: Annotated[dict[str, list[Whole]], KEYED_BY_CHOICE] = Field(
        default_factory=dict, description="Physical dice, by group."
    )


def open_calls(state: State) -> list[int]:
    found = state.get(OPEN_CALLS, THE_OPEN_CALLS)
    return found.seqs if found else []


def mark_open(state: State, seq: int) -> None:
    state.put(OPEN_CALLS, OpenCalls(THE_OPEN_CALLS, [*open_calls(state), seq]))


def mark_closed(state: State, seq: int) -> None:
    others = [each for each in open_calls(state) if each != seq]
    state.put(OPEN_CALLS, OpenCalls(THE_OPEN_CALLS, others))


def answering(call: int) -> Citation:
    return Citation(call, "", ANSWERED_BY.name)


def find_call(state: State, key: Key, seq: int) -> RollCalledBody:
    if (kind := state.find_record(seq).entry["kind"]) != CALL_KIND:
        raise NotACall(f"Entry {seq} is not a call: its kind is {kind}.")
    return cast("RollCalledBody", read_cited(state, key, [answering(seq)])[seq].body)


def check_still_open(state: State, seq: int) -> None:
    for link in (ANSWERED_BY, CANCELLED_BY):
        if link.name in state.record(seq).links:
            raise already_used(seq, link)


def call_to_answer(state: State, key: Key, seq: int) -> RollCalledBody:
    call = find_call(state, key, seq)
    if call["player"] != key.id:
        raise Forbidden(f"Only the key that it names may answer entry {seq}: {call['name']}'s.")
    check_still_open(state, seq)
    return call


def trait_left_to(state: State, player: str, request: RollRequest) -> Appearance | None:
    """Her character's place in the request, unless the call has said what it rolls."""
    for each in request.appearances():
        character = live_character(state, each.character)
        if character and character.player == player:
            given = part_at(request.normalised(), each.path)
            return each if each.leaves_trait_open(given) else None
    return None


def as_answered(state: State, player: str, request: RollRequest, answer: Answering) -> RollRequest:
    document = request.normalised() | {"faces": answer.faces, "visibility": request.visibility}
    if answer.trait:
        if not (hers := trait_left_to(state, player, request)):
            raise Invalid.at("/trait", "does not belong: this call leaves no trait to choose")
        part_at(document, hers.path)["trait"] = answer.trait
    return request.read(document)
