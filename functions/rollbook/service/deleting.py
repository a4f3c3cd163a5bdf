"""Deleting a campaign: one commit ends it, and leaves the rest for `rollbook.erasing` to remove."""

from typing import cast, get_args

from pydantic import Field
from typing_extensions import TypedDict

from rollbook.inputs.fields import Name, Seq
from rollbook.inputs.model import Input
from rollbook.ledger.kinds.campaign import CAMPAIGN_DELETED
from rollbook.proof.chain import Entry
from rollbook.refusals import CampaignDeleted, ConfirmationRequired, LogMovedOn
from rollbook.service import layout
from rollbook.service.append import Appended, append
from rollbook.service.context import Context
from rollbook.service.transaction import Transaction
from rollbook.service.view import EntryView
from rollbook.service.writer import Writer


class Deleting(Input):
    confirm: Name | None = Field(None, description="The campaign's id again. It is required.")
    last: Seq | None = Field(
        None, description="Delete only if the log still ends at this `seq`, as an export of it did."
    )


class Deletion(TypedDict):
    entry: EntryView
    """All that stays. It verifies as the last line of a full export."""


def delete_campaign(context: Context, asked: Deleting) -> Deletion:
    signed: list[str] = []

    def write(writer: Writer) -> None:
        if asked.confirm != context.campaign:
            detail = "must be the campaign's id, since deleting it cannot be undone"
            raise ConfirmationRequired.at("/confirm", detail)
        if asked.last not in (None, last := writer.state.campaign.head["seq"]):
            raise LogMovedOn(f"The log ends at entry {last}, not {asked.last}. Export it again.")
        writer.add(CAMPAIGN_DELETED.draft())
        entry = writer.appended[-1].entry
        leave_only(writer.state.transaction, entry)
        signed.append(entry["hash"])

    try:
        return {"entry": append(context, CAMPAIGN_DELETED, None, write, Appended.entry).answer}
    except CampaignDeleted as deleted:
        if deleted.entry["hash"] not in signed:
            raise
        return {"entry": cast("EntryView", deleted.entry)}  # Our commit landed, unanswered.


def leave_only(transaction: Transaction, entry: Entry) -> None:
    """Every write is conditional on the head, so none lands once this has replaced it."""
    campaign = entry["campaign"]
    transaction.write(layout.head(campaign), {"deleted": entry})
    transaction.write(layout.deleted_listing(campaign), {})
    for remains in get_args(layout.Remains):
        transaction.write(layout.erasing(campaign, remains), {})
