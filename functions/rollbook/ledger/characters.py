"""The characters in a campaign's state."""

from typing import NamedTuple

from rollbook.ledger.state import BodyWithheld, Collection, State
from rollbook.refusals import NoSuchCharacter
from rollbook.rules.sheet import Sheet


class Character(NamedTuple):
    id: str
    name: str
    player: str | None
    secret: bool
    can_defend: bool
    sheet: int
    """The `seq` of the entry that holds its values."""
    values: dict[str, int] | None
    """`None` for a verifier who may not read them."""
    defends_with: str | None
    retired_at: str | None = None

    def as_sheet(self) -> Sheet:
        if self.values is None:
            raise BodyWithheld
        return Sheet(self.name, self.values, self.defends_with)


class Roster(NamedTuple):
    """One key's characters, so that a roll can tell a name of hers without reading them all."""

    id: str
    names: dict[str, str]
    """By character id."""


CHARACTERS = Collection("character", Character)
ROSTERS = Collection("roster", Roster)


def live_character(state: State, character_id: str) -> Character | None:
    character = state.get(CHARACTERS, character_id)
    return character if character and not character.retired_at else None


def find_character(state: State, character_id: str) -> Character:
    if character := live_character(state, character_id):
        return character
    if state.get(CHARACTERS, character_id):
        raise NoSuchCharacter(f"The character {character_id} has been retired.")
    raise NoSuchCharacter(f"This campaign has no character with the id {character_id}.")


def characters_of(state: State, key_id: str) -> dict[str, str]:
    roster = state.get(ROSTERS, key_id)
    return roster.names if roster else {}


def put_character(state: State, character: Character) -> None:
    before = live_character(state, character.id)
    state.put(CHARACTERS, character)
    player = None if character.retired_at else character.player
    if before and before.player and before.player != player:
        names = characters_of(state, before.player)
        others = {each: name for each, name in names.items() if each != character.id}
        state.put(ROSTERS, Roster(before.player, others))
    if player and not (before and (before.player, before.name) == (player, character.name)):
        names = characters_of(state, player) | {character.id: character.name}
        state.put(ROSTERS, Roster(player, names))
