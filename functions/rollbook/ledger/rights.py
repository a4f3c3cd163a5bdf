"""What a player may roll and which sheets she may keep. None of it binds a GM."""

from collections import Counter

from rollbook.inputs.fields import fold
from rollbook.inputs.model import Json
from rollbook.ledger.characters import CHARACTERS, characters_of, find_character
from rollbook.ledger.filling import overrides_in, part_at
from rollbook.ledger.recorded import RecordedRoll
from rollbook.ledger.settings import players_roll
from rollbook.ledger.state import Key, PlayersRoll, Record, Role, State
from rollbook.refusals import Forbidden
from rollbook.rules.request import RollRequest
from rollbook.rules.sheet import Appearance

_MAY_SET = {"defends": {"character"}, "helps": {"character", "trait"}}


def check_keeps_sheet(state: State, key: Key, character_id: str) -> None:
    if key.role == Role.GM:
        return
    rule = players_roll(state.campaign.settings)
    if rule in (PlayersRoll.OWN_CHARACTERS, PlayersRoll.WHEN_CALLED):
        raise Forbidden(f"Only a gm keeps the sheets at this table, where players_roll is {rule}.")
    character = state.get(CHARACTERS, character_id)
    if character is None or character.retired_at or character.player != key.id:
        raise Forbidden("A player may change only her own characters, and only a gm makes one.")


def check_may_enter_faces(state: State, key: Key, request: RollRequest) -> None:
    if request.faces and key.role != Role.GM and not state.campaign.settings["players_enter_faces"]:
        raise Forbidden("Only a gm may enter faces, unless players_enter_faces is turned on.")


def check_may_ask(
    state: State, key: Key, request: RollRequest, appearances: list[Appearance]
) -> None:
    if key.role == Role.GM:
        return
    rule = players_roll(state.campaign.settings)
    if rule == PlayersRoll.WHEN_CALLED:
        raise Forbidden("At this table a player only answers calls: players_roll is when_called.")
    if fields := request.referee_fields():
        raise Forbidden(f"Only a gm may set {', '.join(fields)}.")
    document = request.normalised() if appearances else {}
    for each in appearances:
        _check_appearance(state, key, each, part_at(document, each.path))
    if rule == PlayersRoll.OWN_CHARACTERS:
        _check_only_sheets(request, appearances, document)
        _check_actor(state, key, request.actor)


def check_may_answer(state: State, key: Key, answered: Record) -> None:
    if key.role == Role.GM or not (character_id := RecordedRoll.of(answered).answerable_by):
        return
    character = state.get(CHARACTERS, character_id)
    if character is None or character.player != key.id:
        seq = answered.entry["seq"]
        raise Forbidden(f"Only {character_id}'s player, or a gm, may answer entry {seq}.")


def _check_appearance(state: State, key: Key, appearance: Appearance, given: Json) -> None:
    character = find_character(state, appearance.character)
    if appearance.role == "acts":
        if character.player != key.id:
            raise Forbidden(f"A player acts only as her own characters, and not {character.name}.")
    elif more := sorted(given.keys() - _MAY_SET[appearance.role]):
        raise Forbidden(
            f"{character.name} {appearance.role} as the sheet says, "
            f"so only a gm may set {appearance.pointer}/{more[0]}."
        )


def _check_only_sheets(request: RollRequest, appearances: list[Appearance], document: Json) -> None:
    if pointers := request.off_sheet():
        raise _against_the_rule(f"rolls this game from sheets alone, and so not with {pointers[0]}")
    if pointers := [each for each in overrides_in(document, appearances) if each != "/actor"]:
        raise _against_the_rule(f"may not override a sheet, as {pointers[0]} does")
    for character, count in Counter(each.character for each in appearances).items():
        if count > 1:
            raise _against_the_rule(f"may not use {character} twice in one roll")


def _check_actor(state: State, key: Key, actor: str | None) -> None:
    if actor is None or fold(actor) == fold(key.name):
        return
    if fold(actor) not in map(fold, characters_of(state, key.id).values()):
        raise _against_the_rule("may name no actor but herself or one of her characters")


def _against_the_rule(what: str) -> Forbidden:
    return Forbidden(f"At this table a player {what}: players_roll is own_characters.")
