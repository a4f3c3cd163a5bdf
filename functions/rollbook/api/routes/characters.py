from typing import Annotated

from rollbook.api.route import CAMPAIGN
from rollbook.api.router import Router
from rollbook.ledger.access import ANY_KEY
from rollbook.ledger.character_requests import CharacterChange, NewCharacter, read_character
from rollbook.ledger.kinds.characters import CHARACTER_RETIRED, CHARACTER_SET
from rollbook.refusals import NeedsLaterVersion, RateLimited
from rollbook.service import characters
from rollbook.service.append import Answered
from rollbook.service.characters import CharacterView
from rollbook.service.context import Context
from rollbook.service.paging import Page, Paging

router = Router(
    "Characters", "Rolls can be made from a character's sheet. Each change is an entry."
)

CHARACTER = CAMPAIGN + "/characters/{character}"


@router.operation(
    "PUT",
    CHARACTER,
    function="write",
    who=CHARACTER_SET.writers,
    summary="Make or replace a character",
    errors=[NeedsLaterVersion, RateLimited],
    successes={201: "It is new.", 200: "It was there already, or this is a retry."},
    examples={
        "open": {
            "name": "Karl",
            "defends_with": "Coordination",
            "values": {"Prowess": 3, "Coordination": 2, "hit_dice": 1, "attacking_dice": 3},
        },
        "secret": {
            "name": "Dragon",
            "secret": True,
            "defends_with": "Coordination",
            "values": {"Prowess": 5, "Coordination": 4, "hit_dice": 8, "armor": 2},
        },
    },
)
def put_character(
    context: Context, character: str, body: Annotated[NewCharacter, read_character]
) -> Answered[CharacterView]:
    """Any field that a gm leaves out is cleared, including `secret`.

    Players may replace only their own characters.
    """
    return characters.put_character(context, character, body)


@router.operation(
    "PATCH",
    CHARACTER,
    function="write",
    who=CHARACTER_SET.writers,
    summary="Change a character",
    errors=[NeedsLaterVersion, RateLimited],
    successes={200: "The character as changed."},
    examples={"after_a_hit": {"values": {"hit_dice": 0, "attacking_dice": None}}},
)
def change_character(
    context: Context, character: str, body: CharacterChange
) -> Answered[CharacterView]:
    """Only the fields that are named change. A request that changes nothing is not recorded."""
    return characters.change_character(context, character, body)


@router.operation(
    "DELETE",
    CHARACTER,
    function="write",
    who=CHARACTER_RETIRED.writers,
    summary="Retire a character",
    errors=[NeedsLaterVersion, RateLimited],
    successes={200: "The character as retired."},
)
def retire_character(context: Context, character: str) -> Answered[CharacterView]:
    """Its rolls stay in the log, and a PUT brings it back. Retiring it again changes nothing."""
    return characters.retire_character(context, character)


@router.operation("GET", CHARACTER, function="read", who=ANY_KEY, summary="Read a character")
def get_character(context: Context, character: str) -> CharacterView:
    """Only GMs and auditors are given the sheet of a secret character."""
    return characters.get_character(context, character)


@router.operation(
    "GET", CAMPAIGN + "/characters", function="read", who=ANY_KEY, summary="List the characters"
)
def list_characters(context: Context, query: Paging) -> Page[CharacterView]:
    """They are in order of id, at most 50 to a page. Retired characters are left out."""
    return characters.list_characters(context, query)
