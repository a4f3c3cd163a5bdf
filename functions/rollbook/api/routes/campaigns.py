from rollbook.api.route import CAMPAIGN
from rollbook.api.router import Router
from rollbook.ledger.access import ADMIN_ONLY, ANY_KEY
from rollbook.ledger.kinds.campaign import (
    CAMPAIGN_DELETED,
    CAMPAIGN_OPENED,
    SETTINGS_CHANGED,
    NewCampaign,
)
from rollbook.ledger.settings import SettingsChange
from rollbook.refusals import CampaignExists, ConfirmationRequired, LogMovedOn
from rollbook.service import campaigns, deleting
from rollbook.service.append import Answered
from rollbook.service.campaigns import CampaignSummary, CampaignView, Opened
from rollbook.service.context import Context
from rollbook.service.deleting import Deleting, Deletion
from rollbook.service.paging import Page, Paging

router = Router("Campaigns", "A campaign is one group's log, with its settings.")


@router.operation(
    "POST",
    "/v1/campaigns",
    function="write",
    who=CAMPAIGN_OPENED.writers,
    summary="Open a campaign",
    errors=[CampaignExists],
    examples={
        "plain": {"name": "Thursday night"},
        "with_house_rules": {
            "id": "rheged",
            "name": "Rheged",
            "house_rules": {"three-rule": {"doubles": "once_per_face"}},
            "players_enter_faces": True,
        },
    },
    location=lambda opened: CAMPAIGN.format(campaign=opened["campaign"]["id"]),
)
def open_campaign(context: Context, body: NewCampaign) -> Answered[Opened]:
    """The answer has the campaign's first `gm` key.

    Choose the `id` yourself, so that a retry gets a 409 and cannot open a second campaign.
    """
    return campaigns.open_campaign(context, body)


@router.operation(
    "GET", "/v1/campaigns", function="read", who=ADMIN_ONLY, summary="List the campaigns"
)
def list_campaigns(context: Context, query: Paging) -> Page[CampaignSummary]:
    """They are in order of id."""
    return campaigns.list_campaigns(context, query)


@router.operation("GET", CAMPAIGN, function="read", who=ANY_KEY, summary="Read a campaign")
def get_campaign(context: Context) -> CampaignView:
    """It gives the settings, the head of the log, the commitments and the caller's own key."""
    return campaigns.get_campaign(context)


@router.operation(
    "PATCH",
    CAMPAIGN,
    function="write",
    who=SETTINGS_CHANGED.writers,
    summary="Change settings",
    examples={"one_house_rule": {"house_rules": {"pip-combat": {"ties": "defender"}}}},
)
def change_settings(context: Context, body: SettingsChange) -> CampaignView:
    """A request that changes nothing is not recorded, so a retry is safe."""
    return campaigns.change_settings(context, body)


@router.operation(
    "DELETE",
    CAMPAIGN,
    function="write",
    who=CAMPAIGN_DELETED.writers,
    summary="Delete a campaign",
    errors=[ConfirmationRequired, LogMovedOn],
    status=202,
)
def delete_campaign(context: Context, query: Deleting) -> Deletion:
    """The campaign ends at once and for good, and is erased soon after.

    `confirm` must repeat its id. A retry gets a 410 that holds the same entry.
    """
    return deleting.delete_campaign(context, query)
