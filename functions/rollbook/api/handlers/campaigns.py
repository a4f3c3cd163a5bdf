from dataclasses import replace

from rollbook.api.reply import Reply, created, json_reply
from rollbook.api.request import Request
from rollbook.inputs.model import Input
from rollbook.ledger.access import GM_OR_AUDITOR
from rollbook.ledger.kinds.campaign import NewCampaign
from rollbook.ledger.kinds.keys import NewKey
from rollbook.ledger.settings import SettingsChange
from rollbook.service import campaigns, keys
from rollbook.service.paging import Paging


def open_campaign(request: Request) -> Reply:
    opened, _ = campaigns.open_campaign(request.context, request.body(NewCampaign))
    location = f"{request.base_path()}/v1/campaigns/{opened['campaign']['id']}"
    return created(opened, location=location)


def list_campaigns(request: Request) -> Reply:
    return json_reply(campaigns.list_campaigns(request.context, request.query(Paging)))


def get_campaign(request: Request) -> Reply:
    return json_reply(campaigns.get_campaign(request.context))


def change_settings(request: Request) -> Reply:
    return json_reply(campaigns.change_settings(request.context, request.body(SettingsChange)))


def issue_key(request: Request) -> Reply:
    key, replayed = keys.issue_key(request.retryable_context(), request.body(NewKey))
    return created(key, replayed=replayed)


def list_keys(request: Request) -> Reply:
    return json_reply(
        keys.list_keys(replace(request.context, allowed=GM_OR_AUDITOR), request.query(Paging))
    )


def revoke_key(request: Request) -> Reply:
    return json_reply(keys.revoke_key(request.context, request.path["key"]))


def replace_token(request: Request) -> Reply:
    request.body(Input)
    key, replayed = keys.replace_token(request.retryable_context(), request.path["key"])
    return created(key, replayed=replayed)
