"""Who is at the table: the keys and the characters, as far as the review has read."""

from collections.abc import Iterable

from rollbook.ledger.characters import Character
from rollbook.ledger.state import ADMIN, Key, Role
from rollbook.review.names import likeness


class Table:
    """A character that it starts with may be newer than the entry being read: mind its `sheet`."""

    def __init__(self, keys: Iterable[Key], characters: Iterable[Character]) -> None:
        self.keys = {key.id: key for key in (ADMIN, *keys)}
        self.characters: dict[str, Character] = {}
        self._in_play: dict[str, set[str]] = {}
        """Ids, by the likeness of their names."""
        for character in characters:
            self.put(character)

    def put(self, character: Character) -> None:
        self.retire(character.id)
        self.characters[character.id] = character
        if not character.retired_at:
            self._in_play.setdefault(likeness(character.name), set()).add(character.id)

    def retire(self, character_id: str) -> None:
        if character := self.characters.get(character_id):
            self._in_play.get(likeness(character.name), set()).discard(character_id)

    def only_one_named(self, name: str) -> Character | None:
        named = self._in_play.get(likeness(name), set())
        return self.characters[next(iter(named))] if len(named) == 1 else None

    def name_of(self, key_id: str) -> str:
        return self.keys[key_id].name if key_id in self.keys else key_id

    def is_gm(self, key_id: str) -> bool:
        return key_id in self.keys and self.keys[key_id].role == Role.GM
