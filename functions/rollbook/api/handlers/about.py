"""The routes that need no token."""

from typing import Literal, cast

from typing_extensions import TypedDict

from rollbook.api.reply import Reply, json_reply
from rollbook.api.request import Request
from rollbook.inputs.document import MAX_BODY_BYTES, MAX_DEPTH
from rollbook.inputs.fields import MAX_NAME, MAX_SENTENCE, Choice
from rollbook.rules.game import AnyGame
from rollbook.rules.registry import GAMES
from rollbook.rules.request import MAX_METADATA_BYTES, MAX_TAGS
from rollbook.service.index import MAX_APPEND
from rollbook.service.paging import MAX_LIMIT
from rollbook.service.rate_limit import ROLLS_A_MINUTE
from rollbook.service.retry import with_retries


class Health(TypedDict):
    status: Literal["ok"]


class HouseRule(TypedDict):
    values: list[str]
    default: str
    description: str


class System(TypedDict):
    id: str
    title: str
    version: int
    outcomes: list[str]
    house_rules: dict[str, HouseRule]
    limits: dict[str, int]


class Systems(TypedDict):
    items: list[System]
    next: str | None
    limits: dict[str, int]
    """Those that hold for every system."""


def health(request: Request) -> Reply:
    return json_reply(Health(status="ok"))


def jwks(request: Request) -> Reply:
    keys = with_retries(request.context, request.context.service.vault.jwks)
    return json_reply(keys, headers={"Cache-Control": "public, max-age=60"})


def list_systems(request: Request) -> Reply:
    limits = {
        "body_bytes": MAX_BODY_BYTES,
        "nesting": MAX_DEPTH,
        "name_characters": MAX_NAME,
        "stake_characters": MAX_SENTENCE,
        "tags": MAX_TAGS,
        "metadata_bytes": MAX_METADATA_BYTES,
        "batch": MAX_APPEND,
        "page": MAX_LIMIT,
        "player_rolls_a_minute": ROLLS_A_MINUTE,
    }
    return json_reply(Systems(items=list(map(_system, GAMES.values())), next=None, limits=limits))


def _system(game: AnyGame) -> System:
    house_rules = {
        name: HouseRule(
            values=list(cast("type[Choice]", rule.annotation)),
            default=rule.default,
            description=rule.description or "",
        )
        for name, rule in game.house_rules_model.model_fields.items()
    }
    return System(
        id=game.system,
        title=game.title,
        version=game.version,
        outcomes=list(game.outcomes),
        house_rules=house_rules,
        limits=dict(game.limits),
    )
