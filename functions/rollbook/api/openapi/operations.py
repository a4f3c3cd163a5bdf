"""What the route table does not say of each route, by the name of its handler."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from typing_extensions import TypedDict

from rollbook.api.handlers.about import Health, Systems
from rollbook.api.openapi import examples
from rollbook.api.openapi.errors import Error, errors
from rollbook.inputs.model import Input
from rollbook.ledger.kinds.campaign import NewCampaign
from rollbook.ledger.kinds.corrections import Unsealing, Voiding
from rollbook.ledger.kinds.keys import NewKey
from rollbook.ledger.settings import SettingsChange
from rollbook.proof.signing import Jwks
from rollbook.rules.chance import Odds
from rollbook.rules.request import RollRequest
from rollbook.service.campaigns import CampaignSummary, CampaignView, Opened
from rollbook.service.entries import LogQuery
from rollbook.service.keys import IssuedKey, KeyView
from rollbook.service.paging import Page, Paging
from rollbook.service.rolls import Batch
from rollbook.service.search import RollQuery
from rollbook.service.stats import Stats, StatsQuery
from rollbook.service.view import EntryView


class Entries(TypedDict):
    """Consecutive entries, written together."""

    items: list[EntryView]


class Operation(NamedTuple):
    tag: str
    summary: str
    description: str
    answer: Any
    """The type of a JSON answer, or the media types of any other, as in an `Accept` header."""
    body: type[Input] | None = None
    """`Input` itself where the body may only be empty."""
    examples: Mapping[str, object] = {}
    query: type[Input] | None = None
    creates: bool = False
    located: bool = False
    errors: tuple[Error, ...] = ()
    """Beyond those that follow from its token, its body and its path."""
    bodiless: tuple[tuple[int, str, str], ...] = ()
    """The answers that have no body: each a status, its header and its meaning."""


TAGS = {
    "Campaigns": "A campaign is one group's log, with its settings.",
    "Keys": "A key is one person's or program's seat in a campaign.",
    "Rolls": "Rolling, and asking for the odds first.",
    "Referee": "What a gm does to the log itself.",
    "Audit": "Reading the log.",
    "Service": "These need no token.",
}

_CITING = errors(403, "sealed") + errors(404, "no_such_entry")
_CITING += errors(409, "not_a_roll", "no_counter_due", "needs_later_version")
_SPENDING = errors(409, "voided", "already_cited", "already_countered")
_NEEDS_SEEDS = errors(503, "secret_missing")
_ROLLING = errors(429, "rate_limited") + _NEEDS_SEEDS
_UNCHANGED = (304, "ETag", "The copy named in `If-None-Match` is current.")

OPERATIONS = {
    "open_campaign": Operation(
        "Campaigns",
        "Open a campaign",
        "For the admin token. Answers with the first `gm` key. Choose the `id` to make a retry "
        "safe: a second try is then a 409.",
        Opened,
        NewCampaign,
        examples.NEW_CAMPAIGNS,
        creates=True,
        located=True,
        errors=errors(409, "campaign_exists"),
    ),
    "list_campaigns": Operation(
        "Campaigns",
        "List the campaigns",
        "For the admin token. In order of id.",
        Page[CampaignSummary],
        query=Paging,
    ),
    "get_campaign": Operation(
        "Campaigns",
        "Read a campaign",
        "Its settings, the head of its log, its commitments and the caller's own key.",
        CampaignView,
    ),
    "change_settings": Operation(
        "Campaigns",
        "Change settings",
        "For a `gm`. A change that changes nothing is not recorded, so a retry is safe.",
        CampaignView,
        SettingsChange,
        examples.SETTINGS_CHANGES,
    ),
    "issue_key": Operation(
        "Keys",
        "Issue a key",
        "For a `gm`. The token is shown this once.",
        IssuedKey,
        NewKey,
        examples.NEW_KEYS,
        creates=True,
        errors=errors(409, "key_exists"),
    ),
    "list_keys": Operation(
        "Keys",
        "List the keys",
        "For a `gm` or an `auditor`. In order of id, revoked ones too.",
        Page[KeyView],
        query=Paging,
    ),
    "revoke_key": Operation(
        "Keys",
        "Revoke a key",
        "For a `gm`. Revoking it again changes nothing, so a retry is safe.",
        KeyView,
    ),
    "replace_token": Operation(
        "Keys",
        "Replace a key's token",
        "For a `gm`. The old token stops working; the key keeps its id and its private rolls.",
        IssuedKey,
        Input,
        creates=True,
        errors=errors(409, "key_revoked"),
    ),
    "roll": Operation(
        "Rolls",
        "Roll",
        "For a `player` or a `gm`. The entry is stored before it is answered.",
        EntryView,
        RollRequest,
        examples.ROLLS,
        creates=True,
        located=True,
        errors=_CITING + _SPENDING + _ROLLING,
    ),
    "roll_batch": Operation(
        "Rolls",
        "Roll several at once",
        "For a `player` or a `gm`. All are recorded or none is. None may cite an entry.",
        Entries,
        Batch,
        examples.BATCHES,
        creates=True,
        errors=_ROLLING,
    ),
    "odds": Operation(
        "Rolls",
        "Ask for the odds",
        "For any role. Exact, under the campaign's house rules. Nothing is recorded.",
        Odds,
        RollRequest,
        examples.ODDS,
        errors=_CITING + errors(422, "odds_too_large"),
    ),
    "void": Operation(
        "Referee",
        "Void a roll",
        "For a `gm`. The roll stays, marked by a `roll_voided` entry that is as hidden as it is.",
        EntryView,
        Voiding,
        examples.VOIDINGS,
        creates=True,
        located=True,
        errors=errors(409, "not_a_roll", "already_voided"),
    ),
    "unseal": Operation(
        "Referee",
        "Unseal an entry",
        "For a `gm`. Everyone may read the body from then on. A voided roll's void is unsealed "
        "with it, by the entry after the one answered.",
        EntryView,
        Unsealing,
        examples.UNSEALINGS,
        creates=True,
        located=True,
        errors=errors(409, "not_sealed") + errors(422, "confirmation_required"),
    ),
    "rotate_seeds": Operation(
        "Referee",
        "Rotate the seeds",
        "For a `gm`. Reveals the public seed to all and the hidden one in a blind entry, and "
        "commits to two new ones.",
        Entries,
        Input,
        creates=True,
        errors=_NEEDS_SEEDS,
    ),
    "find_rolls": Operation(
        "Audit",
        "Find rolls",
        "Filters combine. One on the body never matches a roll that the caller may not read.",
        Page[EntryView],
        query=RollQuery,
    ),
    "list_entries": Operation(
        "Audit",
        "Read the log",
        "Every entry in order, with no `seq` skipped: the live feed, and the export.",
        Page[EntryView],
        query=LogQuery,
    ),
    "get_entry": Operation("Audit", "Read an entry", "As the caller may see it.", EntryView),
    "get_stats": Operation(
        "Audit",
        "Test the dice for fairness",
        "Counts the public dice that the service drew, voided ones too, over the latest stretch "
        "of the log. `next` leads to the stretch before.",
        Stats,
        query=StatsQuery,
    ),
    "list_systems": Operation(
        "Service", "List the systems", "With their outcomes, house rules and limits.", Systems
    ),
    "health": Operation("Service", "Check health", "It does not touch storage.", Health),
    "jwks": Operation(
        "Service",
        "Get the public keys",
        "The signing key in use, then the retired ones.",
        Jwks,
        errors=errors(503, "unavailable"),
    ),
    "openapi": Operation("Service", "Get this document", "OpenAPI 3.1.", "application/json"),
    "console": Operation(
        "Service",
        "Open the web console",
        "Any query is ignored.",
        "text/html",
        bodiless=(_UNCHANGED, (308, "Location", "A stage was named without its closing slash.")),
    ),
    "asset": Operation(
        "Service",
        "Get a file of the console",
        "The JavaScript client is one of them. Any query is ignored.",
        "text/*, */*",
        bodiless=(_UNCHANGED,),
    ),
}
