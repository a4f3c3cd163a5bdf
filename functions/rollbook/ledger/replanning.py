"""For the verifier: planning a recorded roll again, from the request that its caller made."""

from typing import cast

from rollbook.inputs.model import Json
from rollbook.ledger.calls import Answering, as_answered, call_to_answer, trait_left_to
from rollbook.ledger.filling import emptied, filled, part_at
from rollbook.ledger.kind import FalseEntry
from rollbook.ledger.plan import Planned, plan, sheets_used
from rollbook.ledger.recorded import RollBody, read_request
from rollbook.ledger.state import Key, State
from rollbook.proof.chain import Header
from rollbook.rules.game import AnyGame
from rollbook.rules.request import RollRequest


def plan_again(state: State, header: Header, body: RollBody, key: Key, game: AnyGame) -> Planned:
    recorded = body["request"]
    request = _as_asked(state.requests.get(header["seq"]) or read_request(game, body), body)
    if "exchange" in recorded:
        # Whether its author had the right to it is checked with that exchange.
        origin = sheets_used(state, request) | {"exchange": recorded["exchange"]}
        planned = Planned(game, request, origin)
    else:
        planned = _with_secret_sides(state, header["seq"], body, key, game, request)
    if planned.origin:
        _check_recorded_as_planned(state, planned, body, "its request")
    return planned


def _with_secret_sides(
    state: State, seq: int, body: RollBody, key: Key, game: AnyGame, request: RollRequest
) -> Planned:
    sides, call = body["request"].get("secret_sides", {}), body["request"].get("call")
    if sides:
        request = _rejoined(state, game, request, sides)
    if call:
        if body["draw"]["nonce_by"] != "client":
            raise FalseEntry("it answers a call, and its nonce is not the answerer's")
        request = _as_called(state, key, call, request)
    first_seq = seq - len(sides)
    *parts, planned = plan(state, key, game, request, first_seq=first_seq, call=call)
    if len(parts) != len(sides):
        raise FalseEntry("its secret sides are not those that the sheets call for")
    # Only a batch has other positions, and with a choice of them the service could choose the dice.
    if (call or parts) and body["draw"]["position"] != len(parts):
        raise FalseEntry(f"its position should be {len(parts)}")
    for place, part in enumerate(parts, first_seq):
        if rolled := _body_of(state, place):
            _check_recorded_as_planned(state, part, rolled, f"entry {place}'s request")
    return planned


def _check_recorded_as_planned(state: State, planned: Planned, body: RollBody, whose: str) -> None:
    """Here, since this much can be told even when the rest of the roll rests on a sealed entry."""
    expected = filled(state, planned.request).normalised() | dict(planned.origin)
    recorded: Json = dict(body["request"])
    for field in sorted((expected.keys() | recorded.keys()) - {"follows"}):
        if expected.get(field) != recorded.get(field):
            source = "its call and the sheets" if "call" in expected else "the sheets"
            raise FalseEntry(f"{whose}.{field} is not what {source} in force make it")


def _as_asked(request: RollRequest, body: RollBody) -> RollRequest:
    if "sheets" not in body["request"]:
        return request
    return request.read(emptied(request, body["request"].get("overrides", ())))


def _rejoined(
    state: State, game: AnyGame, exchange: RollRequest, sides: dict[str, str]
) -> RollRequest:
    """With each secret side as its part gives it, or just by its id if that is withheld."""
    document = exchange.normalised()
    cited = {each.pointer.rpartition("/")[0]: each for each in exchange.citations()}
    for pointer, character in sides.items():
        *steps, field = cited[pointer].pointer.split("/")[1:]
        side = part_at(document, tuple(steps))
        if part := _body_of(state, side.pop(field)):
            side |= part_at(_as_asked(read_request(game, part), part).normalised(), tuple(steps))
        side["character"] = character
    return exchange.read(document)


def _body_of(state: State, seq: int) -> RollBody | None:
    return cast("RollBody | None", state.find_record(seq).entry["body"])


def _as_called(state: State, key: Key, call: int, recorded: RollRequest) -> RollRequest:
    """All but the trait and the faces come from the call, so any other request will differ."""
    called = recorded.read(call_to_answer(state, key, call)["request"])
    hers = trait_left_to(state, key.id, called)
    trait = hers and part_at(recorded.normalised(), hers.path).get("trait")
    answer = Answering.read({"trait": trait, "faces": recorded.faces})
    return as_answered(state, key.id, called, answer)
