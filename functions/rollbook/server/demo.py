"""A campaign to try things in, with a party and a secret dragon, and a first roll to paste."""

import json
import shlex

from rollbook.ledger.character_requests import NewCharacter
from rollbook.ledger.kinds.campaign import NewCampaign
from rollbook.ledger.kinds.keys import NewKey
from rollbook.ledger.state import Role
from rollbook.refusals import CampaignDeleted, Conflict, Unauthenticated
from rollbook.server.data_dir import DataDir, read_secret_file
from rollbook.service.auth import check_token
from rollbook.service.campaigns import open_campaign
from rollbook.service.characters import put_character
from rollbook.service.context import Context, Service
from rollbook.service.keys import issue_key

CAMPAIGN = "demo"

KARLS_ATTACK = {
    "system": "pip-combat",
    "attacker": {
        "name": "Karl",
        "trait": "Prowess",
        "pips": 3,
        "hit_dice": 1,
        "combat_dice": 3,
        "modifiers": [1],
    },
    "defender": {"name": "Dragon", "trait": "Coordination", "pips": 4, "hit_dice": 8, "armor": 2},
}

_PARTY = {
    "Ana": (
        "Karl",
        {"Prowess": 3, "Coordination": 2, "Climbing": 2, "hit_dice": 1, "attacking_dice": 3},
    ),
    "Ben": (
        "Bryn",
        {"Prowess": 2, "Coordination": 3, "Tracking": 4, "hit_dice": 2, "blocking_dice": 2},
    ),
    "Cai": ("Frolon", {"Prowess": 3, "Coordination": 3, "Climbing": 4, "hit_dice": 3, "armor": 1}),
    "Dee": (
        "Morfydd",
        {"Prowess": 4, "Coordination": 2, "Lore": 5, "hit_dice": 2, "attacking_dice": 1},
    ),
}
"""By the name of a player's key, her character."""
_DRAGON = {"Prowess": 5, "Coordination": 4, "hit_dice": 8, "armor": 2}


def demo_token(service: Service, data: DataDir) -> str | None:
    """A live `gm` token for the demo campaign, opened if need be, unless that has been deleted."""
    try:
        token = read_secret_file(data.demo_token)
        check_token(Context(service, token, CAMPAIGN))
    except (FileNotFoundError, Unauthenticated):
        try:
            token = _new_token(Context(service, service.vault.admin_token(), CAMPAIGN))
        except CampaignDeleted:
            return None
        data.keep(data.demo_token, token)
    return token


def _new_token(admin: Context) -> str:
    try:
        key = open_campaign(admin, NewCampaign(id=CAMPAIGN, name="Demo campaign")).answer["key"]
    except Conflict:
        key = issue_key(admin, NewKey(name="GM", role=Role.GM)).answer
    else:
        _seat_the_party(admin)
    return str(key["token"])


def _seat_the_party(admin: Context) -> None:
    def keep(name: str, **sheet: object) -> None:
        new = NewCharacter.read({"name": name, "defends_with": "Coordination", **sheet})
        put_character(admin, name.lower(), new)

    for player, (name, values) in _PARTY.items():
        key = issue_key(admin, NewKey(name=player, role=Role.PLAYER)).answer
        keep(name, values=values, player=key["id"])
    keep("Dragon", values=_DRAGON, secret=True)


def first_roll(url: str, token: str) -> str:
    return (
        f"curl -sS {url}/v1/campaigns/{CAMPAIGN}/rolls \\\n"
        f"  -H 'Authorization: Bearer {token}' \\\n"
        f"  -d {shlex.quote(json.dumps(KARLS_ATTACK))}"
    )
