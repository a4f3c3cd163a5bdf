"""From what a person says of a character to the body that the API takes."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches

import click

from rollbook.cli.character_file import Described
from rollbook.cli.failures import ExitCode, Failure
from rollbook.cli.lookups import Lookups
from rollbook.cli.names import ids_meant
from rollbook.cli.session import options
from rollbook.cli.shorthand import read_values
from rollbook.cli.terminal import warn
from rollbook.client import Character
from rollbook.client.shapes import Json
from rollbook.inputs.fields import fold, is_id, read_whole
from rollbook.inputs.model import without_blanks
from rollbook.ledger.character_requests import NewCharacter
from rollbook.refusals import Invalid
from rollbook.rules.sheet import COMBAT_VALUES, spelt_as_in, value_key

_MAY_BE_CLEARED = ("player", "defends_with")

character_options = options(
    click.argument("values", nargs=-1, metavar="[NAME=N]..."),
    click.option("--name", help="The character's name in the log."),
    click.option("--player", metavar="KEY", help="Who plays it: a key's name or id."),
    click.option("--no-player", is_flag=True, help="Give the character no player."),
    click.option(
        "--defends-with", metavar="TRAIT", help="The trait that it rolls when it is attacked."
    ),
    click.option("--no-defence", is_flag=True, help="The character cannot be attacked."),
    click.option("--secret/--open", default=None, help="Whether the sheet is kept from players."),
)


@dataclass(frozen=True)
class CharacterFlags:
    values: tuple[str, ...]
    name: str | None
    player: str | None
    no_player: bool
    defends_with: str | None
    no_defence: bool
    secret: bool | None

    def change(self, lookups: Lookups, old: Character, removed: Iterable[str]) -> Json:
        values = self._values(dict.fromkeys(COMBAT_VALUES, 0) | (old["values"] or {}), removed)
        return _with_player_id(lookups, self._fields()) | ({"values": values} if values else {})

    def replacements(
        self, lookups: Lookups, character: str | None, described: list[Described]
    ) -> dict[str, Described]:
        """By id. A flag replaces the same field, or the same value, of a file's characters."""
        planned: dict[str, Described] = {}
        for fields, where in described:
            try:
                character_id, body = self._replacement(lookups, character, fields)
            except Failure as failure:
                raise Failure(where + failure.message, ExitCode(failure.exit_code)) from None
            except Invalid as refusal:
                raise Failure(where + refusal.detail) from None
            if character_id in planned:
                raise Failure(f"{where}{character_id} is there twice. Give each an id of its own.")
            planned[character_id] = Described(body, where)
        return planned

    def _replacement(
        self, lookups: Lookups, character: str | None, saved: Json
    ) -> tuple[str, Json]:
        cleared = {name: None for name in _MAY_BE_CLEARED if name in saved}
        given = _with_player_id(lookups, cleared | without_blanks(saved) | self._fields())
        saved_id = str(given.pop("id", "")).strip()
        if not (called := character or saved_id or str(given.get("name", ""))):
            raise Failure("Which character? Give its name or its id.")
        character_id = _checked_id(saved_id) if saved_id and not character else _id(lookups, called)
        if self.values and isinstance(values := given.get("values", {}), dict):
            given["values"] = values | self._values(values, ())
        old = lookups.characters.get(character_id)
        body = (_kept(old, given.get("values")) if old else {"name": called}) | given
        NewCharacter.read(body).as_sheet()
        return character_id, body

    def _fields(self) -> Json:
        fields = {"name": self.name, "player": self.player, "defends_with": self.defends_with}
        given = without_blanks(fields | {"secret": self.secret})
        for field, cleared in zip(_MAY_BE_CLEARED, (self.no_player, self.no_defence), strict=True):
            if cleared and field in given:
                raise Failure(f"--{field.replace('_', '-')} and its opposite are both given.")
            if cleared:
                given[field] = None
        return given

    def _values(self, sheet: Mapping[str, object], removed: Iterable[str]) -> Json:
        """By the sheet's own spelling. `None` removes one."""
        values: Json = {}

        def on_sheet(name: str) -> str:
            if found := spelt_as_in(sheet, name):
                return found
            raise Failure(f"The sheet has no {name}.", ExitCode.NOT_FOUND)

        def put(name: str, value: int | None) -> None:
            if spelt_as_in(values, name):
                raise Failure(f"{name} is given twice.")
            if not spelt_as_in([*sheet, *COMBAT_VALUES], name) and (meant := _misspelt(name)):
                warn(f"{name} will be a trait. Pip combat reads {meant}.")
            values[spelt_as_in(sheet, name) or name] = value

        for name, sign, text in read_values(self.values):
            number = _whole(name, text) * (-1 if sign == "-" else 1)
            put(name, _whole(name, sheet[on_sheet(name)]) + number if sign else number)
        for name in removed:
            put(on_sheet(name), None)
        return values


def _misspelt(name: str) -> str | None:
    close = get_close_matches(value_key(name), COMBAT_VALUES, n=1, cutoff=0.8)
    return next(iter(close), None)


def _whole(name: str, given: object) -> int:
    try:
        return read_whole(given)
    except ValueError as error:
        raise Failure(f"{name} {error}, not {given!r}.") from None


def _kept(old: Character, values: object) -> Json:
    """The API would forget all this, and so publish a secret sheet."""
    defence = old["defends_with"]
    if defence and isinstance(values, dict):
        defence = spelt_as_in(values, defence)
    fields = {"name": old["name"], "player": old["player"], "secret": old["secret"]}
    return fields | {"values": old["values"], "defends_with": defence}


def _with_player_id(lookups: Lookups, given: Json) -> Json:
    player = given.get("player")
    return given | {"player": lookups.player_id(player)} if isinstance(player, str) else given


def _id(lookups: Lookups, text: str) -> str:
    """That of the character with this id or name, or else one made from it."""
    if ids_meant(text, lookups.characters.values()):
        return lookups.character(text)["id"]
    letters = (it for it in unicodedata.normalize("NFKD", text) if not unicodedata.combining(it))
    made = "-".join(re.findall(r"[\w-]+", re.sub("['\u2019]", "", "".join(letters)))).lower()
    # Any name will do, in any script, since commands take the name wherever they take the id.
    arbitrary = "c-" + hashlib.sha256(fold(text.strip()).encode(errors="replace")).hexdigest()[:8]
    for each in (made, arbitrary):
        if is_id(each) and each not in lookups.characters:
            return each
    raise Failure(f"{text.strip()} needs an id. Give one, and the name as --name or in the file.")


def _checked_id(text: str) -> str:
    if not is_id(text):
        raise Failure(f"{text} is not an id, which has up to 64 ASCII letters, digits, - and _.")
    return text.lower()
