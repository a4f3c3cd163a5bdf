"""Rolling, alone or in a batch, and asking for the odds first."""

from typing import Annotated, Any, cast

from pydantic import Field

from rollbook.inputs.model import MAX_MISTAKES, Input
from rollbook.ledger.access import may_read
from rollbook.ledger.citations import read_cited
from rollbook.ledger.kinds.rolls import ROLL, as_cited
from rollbook.ledger.registry import understands
from rollbook.ledger.settings import house_rules_for
from rollbook.ledger.state import Key, SeedName
from rollbook.proof.stream import DiceStream
from rollbook.refusals import Invalid, Mistake, NeedsLaterVersion, pointer_to
from rollbook.rules.chance import Odds
from rollbook.rules.dice import Draw
from rollbook.rules.registry import GAMES, read_roll_request
from rollbook.rules.request import RollRequest
from rollbook.service.append import Answered, Appended, append
from rollbook.service.auth import load_as_caller
from rollbook.service.context import Context
from rollbook.service.index import MAX_APPEND
from rollbook.service.rate_limit import count_rolls
from rollbook.service.retry import with_retries
from rollbook.service.state import StoredState
from rollbook.service.view import Entries, EntryView
from rollbook.service.writer import Writer


class Batch(Input):
    rolls: Annotated[list[Any], Field(min_length=1, max_length=MAX_APPEND)]

    def requests(self) -> list[RollRequest]:
        requests: list[RollRequest] = []
        mistakes: list[Mistake] = []
        for position, document in enumerate(self.rolls):
            try:
                requests.append(_read_batched(document))
            except Invalid as refusal:
                mistakes += refusal.within(pointer_to("rolls", position)).mistakes
        if mistakes:
            raise Invalid(*mistakes[:MAX_MISTAKES])
        return requests


def _read_batched(document: object) -> RollRequest:
    request = read_roll_request(document)
    if citations := request.citations():
        raise Invalid.at(
            citations[0].pointer, "a batch may not cite an entry; send this roll alone"
        )
    return request


def roll(context: Context, request: RollRequest) -> Answered[EntryView]:
    def write(writer: Writer) -> None:
        count_rolls(writer, 1)
        _add_roll(writer, request, position=0)

    return append(context, ROLL, request.normalised(), write, Appended.entry)


def roll_batch(context: Context, requests: list[RollRequest]) -> Answered[Entries]:
    def write(writer: Writer) -> None:
        count_rolls(writer, len(requests))
        for position, request in enumerate(requests):
            try:
                _add_roll(writer, request, position)
            except Invalid as refusal:
                raise refusal.within(pointer_to("rolls", position)) from None

    batch = [request.normalised() for request in requests]
    return append(context, ROLL, batch, write, Appended.entries)


def odds(context: Context, request: RollRequest) -> Odds:
    def attempt() -> Odds:
        state, caller = load_as_caller(context)
        game = GAMES[request.system]
        _load_cited(state, caller.key, request)
        cited = as_cited(read_cited(state, caller.key, request.citations()))
        chances = game.odds(request, house_rules_for(state.campaign.settings, game), cited)
        return cast("Odds", {"system": game.system, **chances})

    return with_retries(context, attempt)


def _add_roll(writer: Writer, request: RollRequest, position: int) -> None:
    state, key, nonce = writer.state, writer.caller.key, writer.nonce

    def draw_under(seed: SeedName) -> Draw:
        return DiceStream(writer.seed(seed), state.id, key.id, nonce, position).draw

    _load_cited(state, key, request)
    writer.add(ROLL.draft(state, key, GAMES[request.system], request, nonce, position, draw_under))


def _load_cited(state: StoredState, key: Key, request: RollRequest) -> None:
    """In one round trip. The ledger refuses those that are missing, or sealed from `key`."""
    seqs = [each.seq for each in request.citations() if each.seq <= state.campaign.head["seq"]]
    for record in state.records(seqs):
        if may_read(key, record) and not understands(record.entry["kind"], record.body):
            seq = record.entry["seq"]
            raise NeedsLaterVersion(f"Only a later version of Rollbook can cite entry {seq}.")
