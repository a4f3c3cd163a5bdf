"""Writes a page in `reference/games/` for each defined game, and their list in games.md."""

import json

from docs.markdown import DOCS, filled, in_code, table, write
from rollbook.rules.registry import GAMES
from tests.rules.defined.tables import EXAMPLES, LATEST
from tests.rules.table import play

INDEX = DOCS / "reference/games.md"


def input_row(number):
    choices = ", ".join(f"{each.value} ({each.label})" for each in number.choices)
    default = "required" if number.default is None else number.default
    takes = choices or f"{number.min} to {number.max}"
    return [f"`{number.name}`", number.label, takes, default, number.description]


def group_row(group):
    return [f"`{group.group}`", f"{group.label}. {group.description or ''}".strip()]


def page_of(game):
    faces = LATEST[game.system]["rolls"][0]["faces"]
    request = EXAMPLES[game.system] | {"faces": faces}
    played = play(request)
    told = played.explanation
    parts = [
        f"# {game.title}",
        "<!-- `make docs` writes this page from the game's definition. -->",
        f"This page shows how Rollbook rolls {game.edition}. It is one of the "
        f"[defined games](../games.md): its `system` is `{game.system}`, and its rules version is "
        f"{game.version}. The game's name belongs to {game.publisher}, "
        "who have no part in Rollbook.",
        "## The rules",
        *game.about,
        "## The request",
        "Give these numbers in `inputs`.",
        table(["Input", "Label", "Takes", "Default", "Meaning"], map(input_row, game.inputs)),
        "To record [physical dice](../games.md#physical-dice), give their faces in `faces`, "
        "under these group names.",
        table(["Group", "Dice"], map(group_row, game.dice)),
        "## The result",
        f"From worst to best, the outcomes are {in_code(game.outcomes)}. "
        f"The result's `figures` hold {in_code(game.figures)}.",
        "For example, Ana sends this request with the dice that she rolled:",
        f"```json\n{json.dumps(request)}\n```",
        "The entry has this result and explanation:",
        f"```json\n{json.dumps(played.result)}\n```",
        "```text\n" + "\n".join([told["summary"], *told["steps"]]) + "\n```",
        "## What is left out",
        "\n".join(f"- {each}" for each in game.left_out),
    ]
    return "\n\n".join(parts) + "\n"


def pages():
    """The text that each file should have."""
    games = [GAMES[system].definition for system in LATEST]
    rows = [
        [f"[`{it.system}`](games/{it.system}.md)", it.edition, in_code(n.name for n in it.inputs)]
        for it in games
    ]
    own = {INDEX.parent / f"games/{game.system}.md": page_of(game) for game in games}
    return own | {INDEX: filled(INDEX, {"games": table(["System", "Game", "Inputs"], rows)})}


if __name__ == "__main__":
    write(pages())
