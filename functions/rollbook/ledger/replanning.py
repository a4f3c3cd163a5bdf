"""For the verifier: planning a recorded roll again, from the request that its caller made."""

from typing import cast

from rollbook.inputs.model import Json
from rollbook.ledger.calls import Answering, as_answered, call_to_answer, trait_left_to
from rollbook.ledger.filling import emptied, filled, part_at
from rollbook.ledger.kind import FalseEntry
from rollbook.ledger.plan import Planned, plan
from rollbook.ledger.recorded import RollBody, read_request
from rollbook.ledger.state import Key, State
from rollbook.proof.chain import Header
from rollbook.rules.game import AnyGame
from rollbook.rules.request import RollRequest


def plan_again(state: State, header: Header, body: RollBody, key: Key, game: AnyGame) -> Planned:
    seq = header["seq"]
    last = body["request"].get("exchange", seq)
    roll = body if last == seq else _exchange_of(state, header, last)
    recorded = roll["request"]
    first_seq = last - len(recorded.get("secret_sides", ()))
    request = _as_asked(state, game, roll, last)
    if call := recorded.get("call"):
        if roll["draw"]["nonce_by"] != "client":
            raise FalseEntry("it answers a call, and its nonce is not the answerer's")
        request = _as_called(state, key, call, request)
    rolls = plan(state, key, game, request, first_seq=first_seq, call=call)
    if first_seq + len(rolls) - 1 != last or seq < first_seq:
        raise FalseEntry("its secret sides are not those that the sheets call for")
    # Only a batch has other positions, and with a choice of them the service could choose the dice.
    if (call or len(rolls) > 1) and body["draw"]["position"] != seq - first_seq:
        raise FalseEntry(f"its position should be {seq - first_seq}")
    planned = rolls[seq - first_seq]
    if planned.origin:
        _check_recorded_as_planned(state, planned, body)
    return planned


def _check_recorded_as_planned(state: State, planned: Planned, body: RollBody) -> None:
    """Here, since this much can be told even when the rest of the roll rests on a sealed entry."""
    expected = filled(state, planned.request).normalised() | dict(planned.origin)
    recorded: Json = dict(body["request"])
    for field in sorted((expected.keys() | recorded.keys()) - {"follows"}):
        if expected.get(field) != recorded.get(field):
            source = "its call and the sheets" if "call" in expected else "the sheets"
            raise FalseEntry(f"its request.{field} is not what {source} in force make it")


def _exchange_of(state: State, part: Header, seq: int) -> RollBody:
    exchange = state.record(seq) if seq > part["seq"] and state.has_entry(seq) else None
    if not exchange or any(exchange.entry[each] != part[each] for each in ("kind", "author")):
        raise FalseEntry(f"it is a secret side of entry {seq}, and there is no such exchange")
    return cast("RollBody", exchange.body)


def _as_asked(state: State, game: AnyGame, roll: RollBody, seq: int) -> RollRequest:
    request = read_request(game, roll)
    if not roll["request"].keys() & {"sheets", "secret_sides"}:
        return request
    document = emptied(request, roll["request"].get("overrides", ()))
    cited = {each.pointer.rpartition("/")[0]: each for each in request.citations()}
    for pointer, character in roll["request"].get("secret_sides", {}).items():
        *path, field = cited[pointer].pointer.split("/")[1:]
        side = part_at(document, tuple(path))
        part = cast("RollBody | None", state.record(side.pop(field)).entry["body"])
        side |= _side_in(game, part, tuple(path), seq) if part else {"character": character}
    return request.read(document)


def _side_in(game: AnyGame, part: RollBody, path: tuple[str, ...], exchange: int) -> Json:
    if part["request"].get("exchange") != exchange:
        raise FalseEntry("its secret side was not rolled for it")
    return part_at(emptied(read_request(game, part), part["request"].get("overrides", ())), path)


def _as_called(state: State, key: Key, call: int, recorded: RollRequest) -> RollRequest:
    """All but the trait and the faces come from the call, so any other request will differ."""
    called = recorded.read(call_to_answer(state, key, call)["request"])
    hers = trait_left_to(state, key.id, called)
    trait = hers and part_at(recorded.normalised(), hers.path).get("trait")
    answer = Answering.read({"trait": trait, "faces": recorded.faces})
    return as_answered(state, key.id, called, answer)
