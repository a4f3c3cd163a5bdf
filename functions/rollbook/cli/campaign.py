"""What the commands for campaigns, settings and keys have in common."""

import re
from collections.abc import Iterable, Sequence

import click
from rich.console import Console

from rollbook.cli.failures import Failure
from rollbook.cli.session import options
from rollbook.cli.shorthand import read_pairs
from rollbook.cli.terminal import plain, say
from rollbook.client import Campaign, IssuedKey

_HOUSE_RULE = "SYSTEM.RULE=VALUE"
_PLAYERS_ROLL = {
    "anything": "Players may roll anything, and keep their own sheets",
    "own_characters": "Players roll only their own characters, from sheets that the GM keeps",
    "when_called": "Players roll only when the GM calls for it",
}

ROLE = click.Choice(["viewer", "player", "auditor", "gm"], case_sensitive=False)

settings_options = options(
    click.option(
        "--house-rule",
        "house_rules",
        multiple=True,
        metavar=_HOUSE_RULE,
        help="A house rule, such as three-rule.doubles=once_per_face.",
    ),
    click.option(
        "--players-enter-faces/--no-players-enter-faces",
        default=None,
        help="Whether players may enter physical dice.",
    ),
    click.option(
        "--players-roll",
        metavar="[anything|own-characters|when-called]",
        help="Whether players may roll what they like, only from their sheets, or only on a call.",
    ),
    click.option(
        "--games",
        multiple=True,
        metavar="GAME,...",
        help="The games that the console offers, in order. `rollbook systems` lists them.",
    ),
)
MORE_GAMES = {"allow_extra_args": True}
"""The context of a command with `--games`, whose list a shell splits at its spaces."""


def read_games(texts: Sequence[str]) -> list[str] | None:
    ctx = click.get_current_context()
    if ctx.args and len(texts) != 1:  # After several, their place in the order is not known.
        ctx.fail(f"Got unexpected extra arguments ({' '.join(ctx.args)})")
    games = re.findall(r"[^,;\s]+", " ".join([*texts, *ctx.args]))
    if texts and not games:
        raise Failure("--games needs at least one game. `rollbook systems` lists them.")
    return games or None


def read_house_rules(texts: Iterable[str]) -> dict[str, dict[str, str]]:
    chosen: dict[str, dict[str, str]] = {}
    for name, value in read_pairs("--house-rule", texts, _HOUSE_RULE).items():
        system, _, rule = name.partition(".")
        if not (rule and value.strip()):
            raise Failure(f"--house-rule takes {_HOUSE_RULE}; `rollbook settings` lists them.")
        chosen.setdefault(system, {})[rule.replace("-", "_")] = value
    return chosen


def show_what_players_may(console: Console, campaign: Campaign) -> None:
    rolling = campaign.get("players_roll", "anything")  # An older service has no such setting.
    meaning = _PLAYERS_ROLL.get(rolling, "Players roll as a later version allows")
    say(console, f"{meaning} (--players-roll {rolling.replace('_', '-')}).")
    may = "may" if campaign["players_enter_faces"] else "may not"
    say(console, f"Players {may} enter physical dice.")
    if games := campaign.get("games"):
        say(console, f"The console offers {', '.join(games)} (--games).")


def show_token(console: Console, key: IssuedKey, url: str) -> None:
    say(console, (key["name"], "bold"), f" has the key {key['id']}, as {key['role']}.")
    say(console, "Its token is shown only this once:")
    # Never wrapped, so that each can be copied whole.
    console.print(plain(f"  Token      {key['token']}"), soft_wrap=True)
    console.print(plain(f"  Join link  {url}/#token={key['token']}"), soft_wrap=True)
