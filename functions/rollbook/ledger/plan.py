"""From one roll request to the rolls that record it: one, or an exchange and its secret sides."""

from typing import NamedTuple

from rollbook.inputs.model import Json
from rollbook.ledger.access import may_read, reads_everything, visibility_of
from rollbook.ledger.characters import find_character, live_character
from rollbook.ledger.citations import check_usable, read_cited
from rollbook.ledger.filling import overrides_in
from rollbook.ledger.recorded import Origin
from rollbook.ledger.rights import check_may_answer, check_may_ask, check_may_enter_faces
from rollbook.ledger.state import ADMIN, Key, State
from rollbook.refusals import Invalid, pointer_to
from rollbook.rules.game import AnyGame
from rollbook.rules.registry import LINKS
from rollbook.rules.request import RollRequest, Visibility
from rollbook.rules.sheet import Appearance
from rollbook.rules.wording import list_of

_SHARED_WITH_PARTS = ("label", "tags")
_BLIND = {"visibility": Visibility.BLIND}


class Planned(NamedTuple):
    """One entry's roll. Its author has been found to have the right to it."""

    game: AnyGame
    request: RollRequest
    """Still to be filled in."""
    origin: Origin


def plan(
    state: State,
    key: Key,
    game: AnyGame,
    request: RollRequest,
    *,
    first_seq: int,
    call: int | None = None,
) -> list[Planned]:
    """Secret sides come first, and the roll that the caller is answered with comes last.

    It reads no value from a sheet, so a verifier who may not read a secret one can plan too.
    """
    appearances = request.appearances()
    _check_rights(state, key, request, appearances, called=call is not None)
    secret = [each for each in appearances if find_character(state, each.character).secret]
    rolls = _hide(game, request, secret, first_seq) if secret else [Planned(game, request, {})]
    if len(rolls) > 1 or (call and not can_see_all_of(state, key, request)):
        _check_faces_tell_nothing(request, secret)
    if appearances:
        for each in rolls:
            each.origin.update(sheets_used(state, each.request))
    if call:
        rolls[-1].origin["call"] = call
    return rolls


def can_see_all_of(state: State, key: Key, request: RollRequest) -> bool:
    """Whether `key` may read every sheet and entry that the request rests on."""
    characters = (live_character(state, each.character) for each in request.appearances())
    return reads_everything(key) or (
        not any(each and each.secret for each in characters)
        and all(may_read(key, state.find_record(each.seq)) for each in request.citations())
    )


def visibility_for(state: State, request: RollRequest) -> str:
    if request.visibility:
        return request.visibility
    answered = request.answers()
    return Visibility.PUBLIC if answered is None else visibility_of(state.record(answered))


def _check_rights(
    state: State, key: Key, request: RollRequest, appearances: list[Appearance], *, called: bool
) -> None:
    asker = ADMIN if called else key  # The request of a call is a GM's. Only its faces are hers.
    check_may_ask(state, asker, request, appearances)
    check_may_enter_faces(state, key, request)
    if citations := request.citations():
        cited = read_cited(state, asker, citations)
        check_usable(state, citations, LINKS)
        if (answered := request.answers()) is not None:
            check_may_answer(state, asker, cited[answered])


def _hide(
    game: AnyGame, request: RollRequest, secret: list[Appearance], first_seq: int
) -> list[Planned]:
    for each in secret:
        if each.role == "helps":
            detail = f"helpers roll in the open, and {each.character} is secret"
            raise Invalid.at(f"{each.pointer}/character", detail)
    rest, parts = request.normalised(), []
    shared = {name: rest[name] for name in _SHARED_WITH_PARTS if name in rest}
    for seq, each in enumerate(secret, first_seq):
        if not (apart := game.set_aside(rest, each.path, seq)):
            return [Planned(game, _blind(request, rest), {})]
        part, rest = apart
        origin = Origin(exchange=first_seq + len(secret))
        parts.append(Planned(game, request.read({**part, **shared, **_BLIND}), origin))
    sides = {each.pointer: each.character for each in secret}
    return [*parts, Planned(game, request.read(rest), Origin(secret_sides=sides))]


def _blind(request: RollRequest, document: Json) -> RollRequest:
    if request.visibility not in (None, Visibility.BLIND):
        raise Invalid.at("/visibility", "must be blind, since the roll would show a secret sheet")
    return request.read(document | _BLIND)


def _check_faces_tell_nothing(request: RollRequest, secret: list[Appearance]) -> None:
    """Faces that do not fit are refused, which would measure a hidden pool or a hidden result."""
    hidden = [each.path for each in secret]
    allowed = [group for group, path in request.own_pools().items() if path not in hidden]
    for group in request.faces:
        if group not in allowed:
            can = f"only {list_of(allowed)} can" if allowed else "none can"
            detail = f"cannot be entered: beside hidden dice, {can}"
            raise Invalid.at(pointer_to("faces", group), detail)


def sheets_used(state: State, request: RollRequest) -> Origin:
    appearances = request.appearances()
    sheets = {each.character: find_character(state, each.character).sheet for each in appearances}
    origin: Origin = {"sheets": sheets} if sheets else {}
    if overrides := overrides_in(request.normalised(), appearances):
        origin["overrides"] = overrides
    return origin
