"""Calling for rolls, listing the calls, and answering or cancelling one."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from rollbook.inputs.fields import Id
from rollbook.inputs.model import Input, read_each
from rollbook.ledger.access import may_read
from rollbook.ledger.calls import (
    ANSWERED_BY,
    CANCELLED_BY,
    OPEN_CALLS,
    THE_OPEN_CALLS,
    Answering,
    as_answered,
    call_to_answer,
    open_calls,
    trait_left_to,
)
from rollbook.ledger.characters import find_character
from rollbook.ledger.kinds.calls import (
    CALL_CANCELLED,
    ROLL_CALLED,
    Cancelling,
    called_for,
)
from rollbook.ledger.kinds.rolls import ROLL
from rollbook.ledger.plan import can_see_all_of
from rollbook.ledger.rehearsal import rehearse
from rollbook.ledger.state import ADMIN, Key, Record, State
from rollbook.refusals import (
    CannotAnswer,
    Conflict,
    Invalid,
    InvalidIdempotencyKey,
    NeedsLaterVersion,
    NoSuchCharacter,
    Refusal,
    TooManyCalls,
    pointer_to,
)
from rollbook.rules.registry import read_roll_request
from rollbook.rules.request import RollRequest
from rollbook.service import layout
from rollbook.service.append import Answered, Appended, append
from rollbook.service.auth import load_as_caller
from rollbook.service.context import Context
from rollbook.service.index import MAX_APPEND
from rollbook.service.loading import characters_in, cited_in, load_for
from rollbook.service.log import AT_ONCE, fetch, fill_page
from rollbook.service.paging import Page, Paging, cursor_at, read_seq_cursor
from rollbook.service.rate_limit import count_rolls
from rollbook.service.retry import with_retries
from rollbook.service.rolls import add_rolls, plan_for
from rollbook.service.view import Entries, EntryView
from rollbook.service.writer import Writer
from rollbook.store.base import Address

MAX_OPEN_CALLS = 500
MAX_NAMED = 25
"""Keys and characters in one request. Like each entry that is cited, each is part of its commit."""
MAX_CITED = 10


class NewCall(Input):
    player: Id | None = Field(
        None, description="The id of the key that is to answer. By default, the character's player."
    )
    request: dict[str, Any]


class Call(NamedTuple):
    player: str | None
    request: RollRequest


class NewCalls(Input):
    calls: Annotated[list[NewCall], Field(min_length=1, max_length=MAX_APPEND)]

    def each(self) -> list[Call]:
        return read_each(
            self.calls,
            lambda call: Call(call.player, read_roll_request(call.request)),
            lambda at: pointer_to("calls", at, "request"),
        )


def call_for_rolls(context: Context, calls: list[Call]) -> Answered[Entries]:
    requests = [call.request for call in calls]
    characters = characters_in(requests)
    _check_count(len(characters), MAX_NAMED, "keys and characters")
    _check_count(len(cited_in(requests)), MAX_CITED, "earlier entries")

    def write(writer: Writer) -> None:
        state = writer.state
        load_for(state, writer.caller.key, requests, _open_calls_of(context))
        players = [_player_of(state, call, position) for position, call in enumerate(calls)]
        _check_count(len(characters) + len(set(players)), MAX_NAMED, "keys and characters")
        if len(open_calls(state)) + len(calls) > MAX_OPEN_CALLS:
            raise TooManyCalls(f"At most {MAX_OPEN_CALLS} calls may be open. Cancel some first.")
        state.transaction.load(*(layout.key(state.id, player) for player in players))
        for position, (player, request) in enumerate(zip(players, requests, strict=True)):
            try:
                writer.add(ROLL_CALLED.draft(state, player, request))
            except Invalid as refusal:
                raise refusal.within(pointer_to("calls", position)) from None

    asked = [[call.player, call.request.normalised()] for call in calls]
    return append(context, ROLL_CALLED, asked, write, Appended.entries)


def _check_count(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise Invalid.at("/calls", f"names {count} {what}; the limit is {limit}")


def _player_of(state: State, call: Call, position: int) -> str:
    sides = (each for each in call.request.appearances() if each.role != "helps")
    players = (find_character(state, each.character).player for each in sides)
    if player := call.player or next(filter(None, players), None):
        return player
    detail = "is required, since no player's character acts or defends in the request"
    raise Invalid.at(pointer_to("calls", position, "player"), detail)


def answer(context: Context, seq: int, answering: Answering) -> Answered[EntryView]:
    def write(writer: Writer) -> None:
        state, key = writer.state, writer.caller.key
        request = called_for(call_to_answer(state, key, seq))
        if request is None:
            raise NeedsLaterVersion(f"Only a later version of Rollbook can answer entry {seq}.")
        if writer.nonce.by != "client":
            detail = "needs an Idempotency-Key: the dice of an answer are drawn from it"
            raise InvalidIdempotencyKey.at("", detail)
        count_rolls(writer, 1)
        load_for(state, ADMIN, [request], _open_calls_of(context))
        if answering.trait and not trait_left_to(state, key.id, request):
            # The trait may have been hers to choose until her character was retired or handed over.
            with _refusing_as_an_answer(state, key, request):
                rehearse(state, request)
        answered = as_answered(state, key.id, request, answering)
        with _refusing_as_an_answer(state, key, request):
            add_rolls(writer, plan_for(writer, answered, call=seq))

    asked = ["answer", seq, answering.normalised()]
    reads = layout.record(context.campaign, seq)
    return append(context, ROLL, asked, write, Appended.last_entry, reads=reads)


@contextmanager
def _refusing_as_an_answer(state: State, key: Key, called: RollRequest) -> Iterator[None]:
    """Only the trait and the faces are the player's to get wrong. The rest is the call's."""
    try:
        yield
    except NeedsLaterVersion:
        raise
    except Invalid as refusal:
        mistake, hers = refusal.mistakes[0], trait_left_to(state, key.id, called)
        if hers and mistake.pointer == f"{hers.pointer}/trait":
            raise Invalid.at("/trait", mistake.detail) from None
        if mistake.pointer.startswith("/faces/"):
            raise
        raise _cannot_answer(state, key, called, refusal) from None
    except (Conflict, NoSuchCharacter) as refusal:
        raise _cannot_answer(state, key, called, refusal) from None


def _cannot_answer(state: State, key: Key, called: RollRequest, why: Refusal) -> CannotAnswer:
    reason = why.detail if can_see_all_of(state, key, called) else "only the GM can see why"
    return CannotAnswer(f"The roll that was called for can no longer be made: {reason}")


def cancel(context: Context, seq: int, cancelling: Cancelling) -> Answered[EntryView]:
    def write(writer: Writer) -> None:
        writer.add(CALL_CANCELLED.draft(writer.state, seq, cancelling))

    asked = [seq, cancelling.normalised()]
    reads = (*layout.record(context.campaign, seq), _open_calls_of(context))
    return append(context, CALL_CANCELLED, asked, write, Appended.entry, reads=reads)


def list_calls(context: Context, paging: Paging) -> Page[EntryView]:
    first = read_seq_cursor(paging.cursor, "calls") if paging.cursor else 1

    def attempt() -> Page[EntryView]:
        state, caller = load_as_caller(context, _open_calls_of(context))
        seqs = (seq for seq in open_calls(state) if seq >= first and state.has_entry(seq))
        readable = (each for each in fetch(state, seqs, AT_ONCE) if _is_open_to(caller.key, each))
        calls = list(islice(readable, paging.limit + 1))
        items, _ = fill_page(state, caller.key, calls, paging.limit)
        more = len(items) < len(calls)
        return {"items": items, "next": cursor_at("calls", items[-1]["seq"] + 1) if more else None}

    return with_retries(context, attempt)


def _is_open_to(key: Key, call: Record) -> bool:
    return may_read(key, call) and not call.links.keys() & {ANSWERED_BY.name, CANCELLED_BY.name}


def _open_calls_of(context: Context) -> Address:
    return layout.item(context.campaign, OPEN_CALLS, THE_OPEN_CALLS)
