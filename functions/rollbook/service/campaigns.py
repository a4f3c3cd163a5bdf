"""Opening campaigns, listing them and changing their settings."""

from dataclasses import replace

from typing_extensions import TypedDict

from rollbook.ledger.keys import NewKey
from rollbook.ledger.settings import (
    NewCampaign,
    SettingsChange,
    changed,
    draft_opening,
    draft_settings,
)
from rollbook.ledger.state import Campaign, Commitments, Key, Kind, Role, Settings
from rollbook.proof.chain import Head
from rollbook.service import layout
from rollbook.service.append import Appended, append
from rollbook.service.auth import check_is_admin, load_as_caller
from rollbook.service.context import Context
from rollbook.service.keys import Issue, IssuedKey, KeyView, key_view
from rollbook.service.paging import Page, Paging, page_by_id
from rollbook.service.retry import with_retries
from rollbook.service.state import TornRead
from rollbook.service.writer import Writer


class CampaignSummary(Settings):
    id: str
    opened_at: str
    head: Head
    commitments: Commitments


class CampaignView(CampaignSummary):
    you: KeyView


class Opened(TypedDict):
    campaign: CampaignView
    key: IssuedKey


def open_campaign(context: Context, new: NewCampaign) -> Opened:
    with_retries(context, lambda: check_is_admin(context))
    campaign_id = new.id or context.service.random_bytes(8).hex()
    first_key = Issue(context, NewKey(name="GM", role=Role.GM))

    def write(writer: Writer) -> None:
        writer.add(draft_opening(writer.state, new, writer.replace_seeds()))
        first_key.write(writer)
        writer.state.transaction.write(layout.listing(campaign_id), {})

    def answer(done: Appended) -> Opened:
        return {"campaign": _view(done.state.campaign, done.key), "key": first_key.answer(done)}

    opening = replace(context, campaign=campaign_id, idempotency_key=None)
    return append(opening, Kind.CAMPAIGN_OPENED, None, write, answer).answer


def list_campaigns(context: Context, paging: Paging) -> Page[CampaignSummary]:
    def attempt() -> Page[CampaignSummary]:
        check_is_admin(context)
        store = context.service.store
        page = page_by_id(store, layout.DIRECTORY, "", "campaigns", paging)
        heads = [layout.head(listed.address.sort) for listed in page["items"]]
        found = store.get(heads)
        if len(found) < len(heads):
            raise TornRead("a listed campaign is not there yet")
        campaigns = (Campaign(**found[head].data["campaign"]) for head in heads)
        return {"items": list(map(_summary, campaigns)), "next": page["next"]}

    return with_retries(context, attempt)


def get_campaign(context: Context) -> CampaignView:
    state, caller = with_retries(context, lambda: load_as_caller(context))
    return _view(state.campaign, caller.key)


def change_settings(context: Context, change: SettingsChange) -> CampaignView:
    """A change that changes nothing is not recorded, so a retry is safe."""

    def write(writer: Writer) -> None:
        draft = draft_settings(writer.state, change)
        if draft.body != _settings(writer.state.campaign):
            writer.add(draft)

    def answer(done: Appended) -> CampaignView:
        return _view(done.state.campaign, done.key)

    return append(context, Kind.SETTINGS_CHANGED, None, write, answer).answer


def _settings(campaign: Campaign) -> Settings:
    """With the defaults of any game or house rule that is newer than the campaign."""
    return changed(campaign.settings, SettingsChange())


def _summary(campaign: Campaign) -> CampaignSummary:
    return {
        "id": campaign.id,
        **_settings(campaign),
        "opened_at": campaign.opened_at,
        "head": campaign.head,
        "commitments": campaign.commitments,
    }


def _view(campaign: Campaign, key: Key) -> CampaignView:
    return {**_summary(campaign), "you": key_view(key)}
