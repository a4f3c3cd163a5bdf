from rollbook.api.reply import Reply, created, json_reply
from rollbook.api.request import Request
from rollbook.inputs.model import Input
from rollbook.ledger.kinds.corrections import Unsealing, Voiding
from rollbook.rules.registry import read_roll_request
from rollbook.service import referee, rolls
from rollbook.service.append import Answered
from rollbook.service.view import EntryView


def roll(request: Request) -> Reply:
    asked = read_roll_request(request.document())
    return _new_entry(request, rolls.roll(request.retryable_context(), asked))


def roll_batch(request: Request) -> Reply:
    asked = request.body(rolls.Batch).requests()
    return _new_entries(rolls.roll_batch(request.retryable_context(), asked))


def odds(request: Request) -> Reply:
    return json_reply(rolls.odds(request.context, read_roll_request(request.document())))


def void(request: Request) -> Reply:
    voided = referee.void(request.retryable_context(), request.seq(), request.body(Voiding))
    return _new_entry(request, voided)


def unseal(request: Request) -> Reply:
    unsealed = referee.unseal(request.retryable_context(), request.seq(), request.body(Unsealing))
    return _new_entry(request, unsealed)


def rotate_seeds(request: Request) -> Reply:
    request.body(Input)
    return _new_entries(referee.rotate_seeds(request.retryable_context()))


def _new_entry(request: Request, answered: Answered[EntryView]) -> Reply:
    entry, replayed = answered
    location = f"{request.base_path()}/v1/campaigns/{entry['campaign']}/entries/{entry['seq']}"
    return created(entry, replayed=replayed, location=location)


def _new_entries(answered: Answered[list[EntryView]]) -> Reply:
    return created({"items": answered.answer}, replayed=answered.replayed)
