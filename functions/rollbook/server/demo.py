"""A campaign to try things in, and a first roll to paste."""

import json
import shlex

from rollbook.ledger.kinds.campaign import NewCampaign
from rollbook.ledger.kinds.keys import NewKey
from rollbook.ledger.state import Role
from rollbook.refusals import Conflict, Unauthenticated
from rollbook.server.data_dir import DataDir, read_secret_file
from rollbook.service.auth import check_token
from rollbook.service.campaigns import open_campaign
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


def demo_token(service: Service, data: DataDir) -> str:
    """A live `gm` token for the demo campaign, which is opened if need be."""
    try:
        token = read_secret_file(data.demo_token)
        check_token(Context(service, token, CAMPAIGN))
    except (FileNotFoundError, Unauthenticated):
        token = _new_token(Context(service, service.vault.admin_token(), CAMPAIGN))
        data.keep(data.demo_token, token)
    return token


def _new_token(admin: Context) -> str:
    try:
        key = open_campaign(admin, NewCampaign(id=CAMPAIGN, name="Demo campaign")).answer["key"]
    except Conflict:
        key = issue_key(admin, NewKey(name="GM", role=Role.GM)).answer
    return str(key["token"])


def first_roll(url: str, token: str) -> str:
    return (
        f"curl -sS {url}/v1/campaigns/{CAMPAIGN}/rolls \\\n"
        f"  -H 'Authorization: Bearer {token}' \\\n"
        f"  -d {shlex.quote(json.dumps(KARLS_ATTACK))}"
    )
