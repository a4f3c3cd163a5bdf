"""What a state of the campaign rules out. From the contract: no Rollbook code."""

from urllib.parse import parse_qs, urlsplit

from tests.simulation.model import SIDES, claims
from tests.simulation.sheets import as_answered, as_written, places, secret_sides
from tests.support.api import ADMIN_TOKEN

_A_GOOD_ANSWER = {"trait": "Prowess"}
"""Every sheet in the simulation has it."""


def objections(state, ask, token_from):
    """The code of each refusal that would be right. `token_from` is `None` for the admin's."""
    key_id = ask.seat.id
    if state.deleted:
        return {"campaign_deleted" if ask.seat.token == ADMIN_TOKEN else "unauthenticated"}
    if token_from not in (None, state.token_from.get(key_id)) or key_id not in state.roles:
        return {"unauthenticated"}
    if key_id in state.revoked:
        return {"key_revoked" if token_from else "unauthenticated"}
    match route := (ask.method, *ask.path.split("?")[0].split("/")):
        case ("GET", "" | "rolls" | "entries" | "characters" | "calls" | "stats"):
            return set()
        case ("POST", "seeds", "reveal"):
            return set()
        case ("POST", "rolls"):
            return set(_to_roll(state, key_id, ask.body))
        case ("POST", "rolls", "batch"):
            return set(_to_batch(state, key_id, ask.body["rolls"]))
        case ("POST", "entries", seq, "answer"):
            return set(_to_answer(state, ask, int(seq)))
        case (_, "characters", character_id):
            return set(_to_sheet(state, ask, character_id))
    return _to_a_gm(state, route, ask) if state.is_gm(key_id) else {"forbidden"}


def is_forbidden_to_player(state, key_id, request):
    """By `players_roll`, or because the character is not hers."""
    own = {name: each.name for name, each in state.in_play.items() if each.player == key_id}
    named = places(request)
    if state.players_roll == "when_called" or any(
        place.acts and place.character not in own for place in named
    ):
        return True
    if state.players_roll == "anything":
        return False
    if request["system"] == "notation":
        return "actor" in request and request["actor"] not in own.values()
    if request["system"] == "three-rule":
        return "gimmick" in request
    repeats = len({place.character for place in named}) < len(named)
    return repeats or "part" in request or any("character" not in request[it] for it in SIDES)


def _to_a_gm(state, route, ask):
    match route:
        case ("POST", "calls"):
            return {code for call in ask.body["calls"] for code in _to_call(state, call)}
        case ("POST", "entries", seq, "cancel"):
            return set(_to_closing(state, int(seq)))
        case ("POST", "entries", seq, "void") if (int(seq), "voided_by") in state.links:
            return {"already_voided"}
        case ("POST", "entries", seq, "unseal") if (int(seq), "unsealed_by") in state.links:
            return {"not_sealed"}
        case ("POST", "keys", other, "token") if other in state.revoked:
            return {"key_revoked"}
        case ("POST", "invites") if ask.body.get("key") in state.revoked:
            return {"key_revoked"}
        case ("DELETE", "") if _last_in(ask.path) not in (None, state.seq):
            return {"log_moved_on"}
    return set()


def _last_in(path):
    return next(map(int, parse_qs(urlsplit(path).query).get("last", ())), None)


def _to_roll(state, key_id, request):
    if not state.is_gm(key_id):
        if "faces" in request and not state.settings["players_enter_faces"]:
            yield "forbidden"
        if is_forbidden_to_player(state, key_id, request):
            yield "forbidden"
    for seq, link in claims(request):
        yield from _to_claim(state, key_id, seq, link)
    for place in places(request):
        sheet = state.in_play.get(place.character)
        if not sheet:
            yield "no_such_character"
        elif not place.is_on(sheet) or (sheet.secret and _would_show(place, request)):
            yield "invalid_request"


def _would_show(place, request):
    if place.role in SIDES and "part" not in request:
        return False
    return place.role == "helper" or request.get("visibility", "blind") != "blind"


def _to_claim(state, key_id, seq, link):
    if seq > state.seq:
        yield "no_such_entry"
    elif not state.may_read(key_id, seq):
        yield "sealed"
    elif (seq, "voided_by") in state.links:
        yield "voided"
    elif (seq, link) in state.links:
        yield f"already_{link.removesuffix('_by')}"
    elif link == "countered_by" and not state.is_gm(key_id):
        attacked = state.characters.get(state.body(seq)["result"]["defender"].get("character"))
        if attacked and attacked.player != key_id:
            yield "forbidden"


def _to_batch(state, key_id, requests):
    for request in requests:
        codes = set(_to_roll(state, key_id, request))
        yield from codes
        if "no_such_character" not in codes and secret_sides(state, request):
            yield "invalid_request"


def _to_sheet(state, ask, character_id):
    key_id, character = ask.seat.id, state.in_play.get(character_id)
    if not character and ask.method != "PUT":
        yield "no_such_character"
    if not state.is_gm(key_id):  # Here a player changes only values.
        if not character or character.player != key_id or state.players_roll != "anything":
            yield "forbidden"
    elif ask.method == "PUT" or (character and ask.method == "PATCH"):
        written = as_written(character, ask)
        player, is_new = written["player"], written["player"] != (character and character.player)
        if player and (written["secret"] or (is_new and player in state.revoked)):
            yield "invalid_request"


def _to_call(state, call):
    """It must be possible to answer it now."""
    sides = (place for place in places(call["request"]) if place.role != "helper")
    sheets = [state.in_play.get(place.character) for place in sides]
    if None in sheets:
        yield "no_such_character"
    player = call.get("player") or next((it.player for it in sheets if it and it.player), None)
    if not player or player in state.revoked:
        yield "invalid_request"
    request, _ = as_answered(state, call | {"player": player}, _A_GOOD_ANSWER)
    yield from _to_roll(state, "admin", request)


def _to_closing(state, call):
    if (call, "answered_by") in state.links:
        yield "already_answered"
    if (call, "cancelled_by") in state.links:
        yield "cancelled"


def _to_answer(state, ask, seq):
    call = state.body(seq)
    if not state.may_read(ask.seat.id, seq):
        yield "sealed"
    elif call["player"] != ask.seat.id:
        yield "forbidden"
    elif seq not in state.open_calls:
        yield from _to_closing(state, seq)
    elif not ask.key:
        yield "invalid_idempotency_key"
    else:
        yield from _to_the_called_roll(state, call, ask.body)


def _to_the_called_roll(state, call, answer):
    """Only the trait is the player's to get wrong."""
    at_best, _ = as_answered(state, call, _A_GOOD_ANSWER)
    _, hers = as_answered(state, call, answer)
    if any(_to_roll(state, "admin", at_best)):
        yield "cannot_answer"
    elif answer and not hers:
        yield "invalid_request"
    if hers and not hers.is_on(state.in_play[hers.character]):
        yield "invalid_request"
