"""A roll imports this module and no other of the routes, so keep it light."""

from typing import Annotated

from rollbook import refusals
from rollbook.api.responses import path_of_entry
from rollbook.api.route import CAMPAIGN
from rollbook.api.router import Router
from rollbook.inputs.model import Json
from rollbook.ledger.access import ANY_KEY
from rollbook.ledger.kinds.rolls import ROLL
from rollbook.rules.chance import Odds
from rollbook.rules.registry import LINKS, read_roll_request
from rollbook.rules.request import RollRequest
from rollbook.service import rolls
from rollbook.service.append import Answered
from rollbook.service.context import Context
from rollbook.service.view import Entries, EntryView

router = Router("Rolls", "These routes make rolls, or give their odds beforehand.")

AnyRollRequest = Annotated[RollRequest, read_roll_request]

RESTING_ON_OTHERS = (
    refusals.NoSuchCharacter,
    refusals.Sealed,
    refusals.NoSuchEntry,
    refusals.NotARoll,
    refusals.NoCounterDue,
)
USING_UP: list[type[refusals.Refusal]] = [refusals.Voided, *(it.already for it in LINKS.values())]
ROLLING = (refusals.NeedsLaterVersion, refusals.RateLimited, refusals.SecretMissing)

_KARL = {"name": "Karl", "trait": "Prowess", "pips": 3, "hit_dice": 1, "combat_dice": 3}
_BRYN = {"name": "Bryn", "pips": 2, "hit_dice": 2}
_DRAGON = {"name": "Dragon", "trait": "Coordination", "pips": 4, "hit_dice": 8, "armor": 2}
_FIGHT = {"system": "pip-combat"}
_INITIATIVE = {"system": "notation", "label": "Initiative"}

_ONE_OF_EACH: Json = {
    "three_rule": {
        "system": "three-rule",
        "actor": "Frolon",
        "gimmick": 4,
        "modifiers": [{"dice": -1, "reason": "darkness"}, 2],
    },
    "pip_combat": {
        **_FIGHT,
        "attacker": _KARL | {"modifiers": [1], "helpers": [_BRYN]},
        "defender": _DRAGON,
    },
    "notation": {"system": "notation", "actor": "Frolon", "expression": "1d20+5", "target": 15},
    "defined_game": {"system": "blades", "actor": "Frolon", "inputs": {"dice": 3}},
}

_MORE_EXAMPLES: Json = {
    "private_with_stakes": {
        "system": "three-rule",
        "gimmick": 3,
        "label": "Pick the lock",
        "tags": ["session-12"],
        "visibility": "private",
        "stakes": {"failure": "The guard wakes.", "success": "The door opens."},
    },
    "physical_dice": {"system": "three-rule", "gimmick": 4, "faces": {"pool": [6, 3, 3, 1]}},
    "counterattack": {**_FIGHT, "counter_to": 4, "attacker": _DRAGON, "defender": _KARL},
    "blind_part": {**_FIGHT, "part": "defender", "defender": _DRAGON, "visibility": "blind"},
    "exchange_of_parts": {**_FIGHT, "attacker": {"rolled": 5}, "defender": {"rolled": 6}},
    "from_a_sheet": {"system": "three-rule", "character": "karl", "trait": "Prowess"},
    "notation_from_a_sheet": {
        "system": "notation",
        "character": "karl",
        "expression": "1d20 + @Prowess",
    },
    "defined_game_from_a_sheet": {
        "system": "pf2e",
        "character": "karl",
        "inputs": {"bonus": ["@Prowess", -2], "target": 18},
    },
    "against_a_secret_sheet": {
        **_FIGHT,
        "attacker": {"character": "karl", "trait": "Prowess"},
        "defender": {"character": "dragon"},
    },
}


@router.operation(
    "POST",
    CAMPAIGN + "/rolls",
    function="write",
    who=ROLL.writers,
    summary="Roll",
    errors=[*RESTING_ON_OTHERS, *USING_UP, *ROLLING],
    examples=_ONE_OF_EACH | _MORE_EXAMPLES,
    location=path_of_entry,
)
def roll(context: Context, body: AnyRollRequest) -> Answered[EntryView]:
    """The roll is stored before the answer is sent.

    If a side has a secret sheet, its dice go in a blind entry just before the roll.
    """
    return rolls.roll(context, body)


@router.operation(
    "POST",
    CAMPAIGN + "/rolls/batch",
    function="write",
    who=ROLL.writers,
    summary="Roll several at once",
    errors=[refusals.NoSuchCharacter, *ROLLING],
    examples={
        "initiative": {
            "rolls": [
                {**_INITIATIVE, "actor": "Karl", "expression": "1d20+2"},
                {**_INITIATIVE, "actor": "Bryn", "expression": "1d20"},
            ]
        }
    },
)
def roll_batch(context: Context, body: rolls.Batch) -> Answered[Entries]:
    """All the rolls are recorded, or none is. None may cite an entry or have a secret side."""
    return rolls.roll_batch(context, body.requests())


@router.operation(
    "POST",
    CAMPAIGN + "/odds",
    function="odds",
    who=ANY_KEY,
    summary="Ask for the odds",
    errors=[*RESTING_ON_OTHERS, refusals.NeedsLaterVersion, refusals.OddsTooLarge],
    costly=True,
    examples=_ONE_OF_EACH,
)
def odds(context: Context, body: AnyRollRequest) -> Odds:
    """The odds are exact, and follow the campaign's house rules. Nothing is recorded."""
    return rolls.odds(context, body)
