"""A campaign's characters."""

from collections.abc import Callable
from typing import cast

from typing_extensions import TypedDict

from rollbook.ledger.access import reads_everything
from rollbook.ledger.character_requests import CharacterChange, NewCharacter
from rollbook.ledger.characters import CHARACTERS, Character, find_character, live_character
from rollbook.ledger.kinds.characters import (
    CHARACTER_RETIRED,
    CHARACTER_SET,
    character_with_sheet,
)
from rollbook.ledger.rights import check_keeps_sheet
from rollbook.ledger.state import Key, Role
from rollbook.service import layout
from rollbook.service.append import Answered, Appended, append
from rollbook.service.auth import load_as_caller
from rollbook.service.context import Context
from rollbook.service.paging import Page, Paging, page_by_id
from rollbook.service.rate_limit import count_rolls
from rollbook.service.retry import with_retries
from rollbook.service.state import TornRead, item_in
from rollbook.service.writer import Writer
from rollbook.store.base import Address

MAX_PAGE = 50
"""A sheet can take 25 kB. Counted in sheets and not in bytes, which would measure secret ones."""


class CharacterView(TypedDict):
    id: str
    name: str
    player: str | None
    secret: bool
    can_defend: bool
    sheet: int
    values: dict[str, int] | None
    """`None` if it is secret from the caller."""
    defends_with: str | None
    retired_at: str | None
    """`None` while the character is in play."""


def put_character(
    context: Context, character_id: str, new: NewCharacter
) -> Answered[CharacterView]:
    def replacement(writer: Writer) -> NewCharacter:
        key = writer.caller.key
        stays_hers = key.role == Role.PLAYER and new.player is None
        return new.model_copy(update={"player": key.id}) if stays_hers else new

    return _set(context, character_id, ["put", new.normalised()], replacement)


def change_character(
    context: Context, character_id: str, change: CharacterChange
) -> Answered[CharacterView]:
    def replacement(writer: Writer) -> NewCharacter:
        character = find_character(writer.state, character_id)
        # First, or a mistake in the change would tell a player what a secret sheet holds.
        check_keeps_sheet(writer.state, writer.caller.key, character_id)
        return change.made_to(character)

    return _set(context, character_id, ["change", change.normalised()], replacement)


def _set(
    context: Context,
    character_id: str,
    request: object,
    replacement: Callable[[Writer], NewCharacter],
) -> Answered[CharacterView]:
    """A change that changes nothing is not recorded."""

    def write(writer: Writer) -> None:
        state, new = writer.state, replacement(writer)
        drafts = CHARACTER_SET.draft(state, writer.caller.key, character_id, new)
        count_rolls(writer, 1)
        if _would_change(live_character(state, character_id), new):
            for draft in drafts:
                writer.add(draft)

    def answer(done: Appended) -> tuple[CharacterView, bool]:
        if not done.records:
            return _as_it_stands(done, character_id), False
        character = character_with_sheet(done.state, done.records[0].entry["seq"])
        return _view(character, done.key), "previous" not in done.records[-1].body

    reads = [_address(context, character_id)]
    done = append(context, CHARACTER_SET, [character_id, request], write, answer, reads=reads)
    view, created = done.answer
    return Answered(view, done.replayed, created)


def _would_change(character: Character | None, new: NewCharacter) -> bool:
    before = character and (character.as_sheet(), character.player, character.secret)
    return before != (new.as_sheet(), new.player, new.secret)


def retire_character(context: Context, character_id: str) -> Answered[CharacterView]:
    """Retiring it again changes nothing."""

    def write(writer: Writer) -> None:
        state, key = writer.state, writer.caller.key
        count_rolls(writer, 1)
        found = state.get(CHARACTERS, character_id)
        if not (found and found.retired_at and (key.role == Role.GM or key.id == found.player)):
            writer.add(CHARACTER_RETIRED.draft(state, key, character_id))

    def answer(done: Appended) -> CharacterView:
        if not done.records:
            return _as_it_stands(done, character_id)
        retirement = done.records[0]  # It may have been brought back since, if this is a retry.
        last = character_with_sheet(done.state, retirement.body["previous"])
        return _view(last._replace(retired_at=retirement.entry["at"]), done.key)

    reads = [_address(context, character_id)]
    done = append(context, CHARACTER_RETIRED, character_id, write, answer, reads=reads)
    return done._replace(created=False)


def get_character(context: Context, character_id: str) -> CharacterView:
    def attempt() -> CharacterView:
        state, caller = load_as_caller(context, _address(context, character_id))
        return _view(find_character(state, character_id), caller.key)

    return with_retries(context, attempt)


def list_characters(context: Context, paging: Paging) -> Page[CharacterView]:
    paging = paging.model_copy(update={"limit": min(paging.limit, MAX_PAGE)})

    def attempt() -> Page[CharacterView]:
        _, caller = load_as_caller(context)
        page = page_by_id(context.service.store, *_address(context, ""), "characters", paging)
        characters = (item_in(document.data, CHARACTERS) for document in page["items"])
        items = [_view(each, caller.key) for each in characters if not each.retired_at]
        return {"items": items, "next": page["next"]}

    return with_retries(context, attempt)


def _as_it_stands(done: Appended, character_id: str) -> CharacterView:
    if character := done.state.get(CHARACTERS, character_id):
        return _view(character, done.key)
    raise TornRead("the character is not there yet")


def _address(context: Context, character_id: str) -> Address:
    return layout.item(context.campaign, CHARACTERS, character_id)


def _view(character: Character, key: Key) -> CharacterView:
    if character.secret and not reads_everything(key):
        character = character._replace(values=None, defends_with=None)
    return cast("CharacterView", character._asdict())
