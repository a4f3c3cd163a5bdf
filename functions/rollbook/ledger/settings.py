"""A campaign's settings: changing them, and reading them for a write.

Those that a later version stored are kept through every change. One that this version cannot
enforce stops the writes that it could bind: a house rule binds rolls in its game, and any other
setting binds every key but a GM's, who could change it anyway.
"""

from functools import lru_cache
from typing import Annotated, Any

import orjson
from pydantic import Field

from rollbook.inputs.fields import Flag, Name
from rollbook.inputs.model import KEYED_BY_CHOICE, Input
from rollbook.ledger.state import Key, PlayersRoll, Role, Settings
from rollbook.refusals import Invalid, NeedsLaterVersion, pointer_to
from rollbook.rules.game import AnyGame
from rollbook.rules.registry import GAMES, game_named

KNOWN_SETTINGS = frozenset(Settings.__annotations__)
_PLAYERS_ROLL = frozenset(PlayersRoll)


class SettingsChange(Input):
    """Whatever is left out stays as it is, down to the single house rule."""

    name: Name | None = None
    house_rules: Annotated[dict[str, Any], KEYED_BY_CHOICE] = Field(
        default_factory=dict, description="By system, then by house rule."
    )
    players_enter_faces: Flag | None = None
    players_roll: PlayersRoll | None = None


def changed(settings: Settings, change: SettingsChange) -> Settings:
    """With the defaults of any game or house rule that is newer than the campaign."""
    house_rules = settings["house_rules"] | {
        system: game.house_rules_model().model_dump(mode="json")
        | settings["house_rules"].get(system, {})
        for system, game in GAMES.items()
    }
    for name, given in change.house_rules.items():
        pointer = pointer_to("house_rules", name)
        game = game_named(name, pointer)
        try:
            chosen = game.house_rules_model.read(given)
        except Invalid as refusal:
            raise refusal.within(pointer) from None
        house_rules[game.system] |= chosen.model_dump(mode="json", exclude_unset=True)
    enter_faces = change.players_enter_faces
    settings = settings | Settings(
        name=change.name or settings["name"],
        house_rules=house_rules,
        players_enter_faces=settings["players_enter_faces"] if enter_faces is None else enter_faces,
    )
    if change.players_roll is PlayersRoll.ANYTHING:
        settings.pop("players_roll", None)  # So that an older version need not know of it.
    elif change.players_roll:
        settings["players_roll"] = change.players_roll
    return settings


def players_roll(settings: Settings) -> PlayersRoll:
    """As plain text, once it has been stored. A later version may have chosen any other."""
    return settings.get("players_roll", PlayersRoll.ANYTHING)


def check_enforceable(settings: Settings, key: Key) -> None:
    if key.role == Role.GM:
        return
    unknown = sorted(settings.keys() - KNOWN_SETTINGS)
    if players_roll(settings) not in _PLAYERS_ROLL:
        unknown.append(f"players_roll: {players_roll(settings)}")
    if unknown:
        raise _cannot_enforce(f"the setting {', '.join(unknown)}", "only a gm may write")


def house_rules_for(settings: Settings, game: AnyGame) -> Input:
    return recorded_house_rules(settings, game)[0]


def recorded_house_rules(settings: Settings, game: AnyGame) -> tuple[Input, dict[str, str]]:
    """Those in force, and all of them as a roll records them."""
    chosen = orjson.dumps(settings["house_rules"].get(game.system, {}))
    house_rules, recorded = _read_house_rules(game, chosen)
    return house_rules, recorded.copy()


@lru_cache(maxsize=256)
def _read_house_rules(game: AnyGame, chosen: bytes) -> tuple[Input, dict[str, str]]:
    try:
        house_rules: Input = game.house_rules_model.read(orjson.loads(chosen))
    except Invalid as refusal:
        names = ", ".join(each.pointer.removeprefix("/") for each in refusal.mistakes)
        raise _cannot_enforce(f"the house rule {names}", f"nobody can play {game.system}") from None
    return house_rules, house_rules.model_dump(mode="json")


def _cannot_enforce(setting: str, consequence: str) -> NeedsLaterVersion:
    return NeedsLaterVersion(
        f"A later version of Rollbook chose {setting}, which this one cannot enforce. "
        f"Until the service is upgraded again, {consequence} in this campaign."
    )
