from typing import Literal

from aws_lambda_powertools.utilities.data_classes import APIGatewayProxyEventV2
from typing_extensions import TypedDict

from rollbook.api.responses import base_path
from rollbook.api.route import File
from rollbook.api.router import Router
from rollbook.api.systems import System, described
from rollbook.inputs.document import MAX_BODY_BYTES, MAX_DEPTH
from rollbook.inputs.fields import MAX_NAME, MAX_SENTENCE
from rollbook.inputs.model import Json
from rollbook.ledger.character_requests import MAX_VALUE_NAME
from rollbook.ledger.kinds.characters import MAX_OWN_CHARACTERS
from rollbook.ledger.settings import MAX_GAMES
from rollbook.proof.signing import Jwks
from rollbook.refusals import Busy
from rollbook.rules.registry import GAMES
from rollbook.rules.request import MAX_METADATA_BYTES, MAX_TAGS
from rollbook.rules.sheet import MAX_VALUES
from rollbook.service.budgets import ODDS, SUMMARIES
from rollbook.service.calls import MAX_NAMED, MAX_OPEN_CALLS
from rollbook.service.context import Context
from rollbook.service.feed import SOCKETS_OF_A_KEY
from rollbook.service.index import MAX_APPEND
from rollbook.service.paging import MAX_LIMIT
from rollbook.service.rate_limit import ROLLS_A_MINUTE
from rollbook.service.retry import with_retries
from rollbook.service.rolls import MAX_BATCH_CHARACTERS

router = Router("Service", "These routes need no token.")


class Health(TypedDict):
    status: Literal["ok"]


class Systems(TypedDict):
    items: list[System]
    next: str | None
    limits: dict[str, int]
    """Those that hold for every system."""


@router.operation("GET", "/v1/health", function="read", who=None, summary="Check health")
def health() -> Health:
    """It does not touch storage."""
    return Health(status="ok")


@router.operation(
    "GET",
    "/.well-known/jwks.json",
    function="read",
    who=None,
    summary="Get the public keys",
    errors=[Busy],
    cache_seconds=60,
)
def jwks(context: Context) -> Jwks:
    """The signing key in use comes first, and then the retired ones."""
    return with_retries(context, context.service.vault.jwks)


@router.operation(
    "GET",
    "/v1/openapi.json",
    function="read",
    who=None,
    summary="Get the OpenAPI document",
    cache_seconds=300,
    file=File(["application/json"]),
)
def openapi(event: APIGatewayProxyEventV2) -> Json:
    """It follows OpenAPI 3.1."""
    from rollbook.api.openapi.document import document  # No other route needs it.

    return document() | {"servers": [{"url": base_path(event) or "/"}]}


@router.operation("GET", "/v1/systems", function="read", who=None, summary="List the systems")
def list_systems() -> Systems:
    """Each comes with its inputs, outcomes, house rules and limits."""
    limits = {
        "body_bytes": MAX_BODY_BYTES,
        "nesting": MAX_DEPTH,
        "name_characters": MAX_NAME,
        "stake_characters": MAX_SENTENCE,
        "tags": MAX_TAGS,
        "metadata_bytes": MAX_METADATA_BYTES,
        "batch": MAX_APPEND,
        "batch_characters": MAX_BATCH_CHARACTERS,
        "sheet_values": MAX_VALUES,
        "value_name_characters": MAX_VALUE_NAME,
        "characters_of_a_player": MAX_OWN_CHARACTERS,
        "calls": MAX_APPEND,
        "keys_and_characters": MAX_NAMED,
        "open_calls": MAX_OPEN_CALLS,
        "games_of_a_campaign": MAX_GAMES,
        "page": MAX_LIMIT,
        "player_rolls_a_minute": ROLLS_A_MINUTE,
        "odds_a_minute": ODDS.a_minute,
        "stats_and_reviews_a_minute": SUMMARIES.a_minute,
        "sockets_of_a_key": SOCKETS_OF_A_KEY,
    }
    return Systems(items=list(map(described, GAMES.values())), next=None, limits=limits)
