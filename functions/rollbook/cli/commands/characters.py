from functools import partial
from typing import Any, BinaryIO

import click
from rich.console import Console

from rollbook.cli import sheets
from rollbook.cli.character_changes import CharacterFlags, character_options
from rollbook.cli.character_file import Described, read_characters
from rollbook.cli.failures import Failure
from rollbook.cli.lookups import Lookups
from rollbook.cli.session import Session, connected
from rollbook.cli.terminal import note, say
from rollbook.client import Character, RollbookError, Unavailable


@click.group()
def characters() -> None:
    """Keep the party's and the monsters' sheets.

    CHARACTER is a character's id, or its name.
    """


@characters.command("list")
@click.option("--mine", is_flag=True, help="Only the characters that you play.")
@connected()
def list_characters(session: Session, mine: bool) -> None:
    """List the characters in play."""
    lookups = session.lookups
    found = [
        it for it in lookups.characters.values() if not mine or it["player"] == lookups.you["id"]
    ]
    if found:
        row = partial(sheets.row, names=_players(session, lookups, *found))
        session.show_list(found, sheets.HEADINGS, row)
    else:
        note("This key plays no character." if mine else "No character is in play.")


@characters.command()
@click.argument("character")
@connected()
def show(session: Session, character: str) -> None:
    """Show a character's sheet."""
    lookups = session.lookups
    found = lookups.character(character)
    session.show(found, partial(sheets.show_sheet, names=_players(session, lookups, found)))


@characters.command("set")
@click.argument("character", required=False)
@character_options
@click.option("-f", "--file", type=click.File("rb"), help="JSON or CSV; - reads stdin.")
@connected()
def set_characters(
    session: Session, character: str | None, file: BinaryIO | None, **flags: Any
) -> None:
    """Make a character, or replace its values.

    Its name, its player and its secrecy stay as they are, unless you give them.

    \b
      rollbook characters set Karl Prowess=3 Coordination=2 hit-dice=1 \\
                              --defends-with Coordination --player Ana
      rollbook characters set Dragon Prowess=5 hit-dice=8 --secret
      rollbook characters set --file party.csv
    """
    if character and "=" in character:
        character, flags["values"] = None, (character, *flags["values"])
    described = read_characters(file) if file else [Described({}, "")]
    if len(described) > 1 and (character or flags["name"]):
        raise Failure("That file holds several characters, so it must name them itself.")
    lookups = session.lookups
    # Every one is checked before any is written.
    planned = CharacterFlags(**flags).replacements(lookups, character, described)
    for character_id, (body, where) in planned.items():
        try:
            written = session.rollbook.put_character(character_id, body)
        except RollbookError as error:
            error.detail = where + error.detail
            raise
        _show_change(session, lookups, written)


@characters.command()
@click.argument("character")
@character_options
@click.option("--remove", "removed", multiple=True, metavar="NAME", help="Take this value away.")
@connected()
def change(session: Session, character: str, removed: tuple[str, ...], **flags: Any) -> None:
    """Change some values, and leave the rest.

    \b
      rollbook characters change dragon hit-dice-=2 armor=1
      rollbook characters change karl --player Bryn --remove Luck
    """
    lookups = session.lookups
    old = lookups.character(character)
    if not (body := CharacterFlags(**flags).change(lookups, old, removed)):
        raise Failure("Change what? Give a value, as hit-dice=3, or an option.")
    try:
        changed = session.rollbook.change_character(old["id"], body)
    except Unavailable as error:
        # Run again, `hit-dice-=2` would take two more.
        look = (
            f"It may have landed: see `rollbook characters show {old['id']}` before you repeat it."
        )
        error.detail = f"{error.detail.removesuffix('.')}. {look}"
        raise
    _show_change(session, lookups, changed)


@characters.command()
@click.argument("character")
@connected()
def retire(session: Session, character: str) -> None:
    """Take a character out of play. Its rolls stay."""

    def show_retired(console: Console, retired: Character) -> None:
        say(console, (retired["name"], "bold"), f" ({retired['id']}) is retired.")

    found = session.lookups.character(character)
    session.show(session.rollbook.retire_character(found["id"]), show_retired)


def _show_change(session: Session, lookups: Lookups, new: Character) -> None:
    old = lookups.characters.get(new["id"])
    names = _players(session, lookups, new, old or new)
    session.show(new, partial(sheets.show_change, old=old, names=names))


def _players(session: Session, lookups: Lookups, *characters: Character) -> sheets.KeyNames:
    return {} if session.as_json else lookups.key_names(it["player"] for it in characters)
