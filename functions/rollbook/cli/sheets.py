"""Showing characters: in a row, in full, and what a write has changed."""

from collections.abc import Mapping

from rich.console import Console

from rollbook.cli.terminal import say, show_table
from rollbook.client import Character
from rollbook.rules.sheet import COMBAT_VALUES

HEADINGS = ["Id", "Player", "Name", "Sheet"]

KeyNames = Mapping[str, str]


def row(character: Character, names: KeyNames) -> list[str]:
    sheet = ": ".join(filter(None, ["Secret" if character["secret"] else "", _listed(character)]))
    return [character["id"], _player(character, names) or "-", character["name"], sheet or "-"]


def show_sheet(console: Console, character: Character, names: KeyNames) -> None:
    _show_heading(console, character, names)
    if rows := [[str(value), name] for name, value in _in_order(character)]:
        show_table(console, ["Value", "Name"], [[value.rjust(5), name] for value, name in rows])
    if character["defends_with"]:
        say(console, f"Defends with {character['defends_with']}.")
    elif character["can_defend"]:
        say(console, "Can defend.")


def show_change(console: Console, new: Character, old: Character | None, names: KeyNames) -> None:
    if old is None:
        _show_heading(console, new, names)
        defence = f"; defends with {new['defends_with']}" if new["defends_with"] else ""
        say(console, _listed(new) or "No values", f"{defence}.", lead="  ")
    elif new == old:
        say(console, (new["name"], "bold"), f" ({new['id']}) is as it was.")
    else:
        _show_heading(console, new, names)
        before, after = _facts(old, names), _facts(new, names)
        for fact in before | after:
            if (was := before.get(fact, "none")) != (now := after.get(fact, "none")):
                say(console, f"{fact[1]}: {was} -> ", (str(now), "bold"), lead="  ")


def _show_heading(console: Console, character: Character, names: KeyNames) -> None:
    whose = f", played by {player}" if (player := _player(character, names)) else ""
    sheet = f"{'secret' if character['secret'] else 'open'} sheet in #{character['sheet']}"
    say(console, (character["name"], "bold"), f" ({character['id']}){whose}, with the {sheet}.")


def _facts(character: Character, names: KeyNames) -> dict[tuple[str, str], object]:
    """Fields and values apart, since a value may be called `name`."""
    fields = {
        "name": character["name"],
        "player": _player(character, names),
        "sheet": "secret" if character["secret"] else "open",
        "defends with": character["defends_with"],
    }
    values = {("value", name): value for name, value in _in_order(character)}
    return {**{("field", name): it for name, it in fields.items() if it}, **values}


def _player(character: Character, names: KeyNames) -> str | None:
    return character["player"] and names.get(character["player"], character["player"])


def _listed(character: Character) -> str:
    return ", ".join(f"{name} {value}" for name, value in _in_order(character))


def _in_order(character: Character) -> list[tuple[str, int]]:
    """Traits first, and then what pip combat reads."""
    values = sorted((character["values"] or {}).items(), key=lambda it: it[0].casefold())
    traits = [(name, value) for name, value in values if name not in COMBAT_VALUES]
    combat = [(name, value) for name in COMBAT_VALUES for it, value in values if it == name]
    return traits + [(name.replace("_", " "), value) for name, value in combat]
