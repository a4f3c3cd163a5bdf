"""Who may listen to a campaign's feed, and what they are told. The sockets are elsewhere.

A ticket is `<campaign>.<key id>.<expiry>.<mac>`, and is stored nowhere. Its MAC is keyed by the
hash of the token that opens the key, so a ticket dies with that token.
"""

import hmac
import json
import re
from collections.abc import Collection
from datetime import UTC, datetime
from typing import NamedTuple

from rollbook.inputs.fields import ID_PATTERN
from rollbook.proof.canonical import canonical, to_base64url
from rollbook.refusals import Unauthenticated
from rollbook.service import layout
from rollbook.service.auth import load_as_caller
from rollbook.service.context import Context, Service
from rollbook.service.retry import with_retries
from rollbook.service.state import StoredState, campaign_in
from rollbook.service.timestamps import timestamp
from rollbook.service.tokens import token_hash
from rollbook.store.base import Store

TICKET_SECONDS = 60
SOCKETS_OF_A_KEY = 10
"""One more ends the oldest, since a socket that has died may never say so."""
SOCKET_SECONDS = 2 * 60 * 60
"""As at API Gateway."""

_TICKET = re.compile(rf"({ID_PATTERN})\.({ID_PATTERN})\.([0-9]{{1,12}})\.[A-Za-z0-9_-]{{43}}")


class Ticket(NamedTuple):
    text: str
    expires_at: str


class Subscriber(NamedTuple):
    campaign: str
    key_id: str
    token_hash: str
    """The key's, when it was let in. It is empty for a key that only the admin token opens."""


class News(NamedTuple):
    seq: int
    ended: set[Subscriber]
    """Their keys have been revoked, or given new tokens. They are to be told nothing more."""


def issue_ticket(context: Context) -> Ticket:
    def attempt() -> Ticket:
        state, caller = load_as_caller(context)
        expiry = int(context.service.clock.now().timestamp()) + TICKET_SECONDS
        text = _ticket(context.service, _subscriber(state, caller.key.id), expiry)
        return Ticket(text, timestamp(datetime.fromtimestamp(expiry, UTC)))

    return with_retries(context, attempt)


def admit(service: Service, ticket: str) -> Subscriber:
    return check_ticket(service, ticket)[0]


def check_ticket(service: Service, ticket: str) -> tuple[Subscriber, int]:
    """Whose it is, and the `seq` of a head at which their key was live."""
    refusal = Unauthenticated("This ticket is not valid, or has expired. Ask for another.")
    if not (match := _TICKET.fullmatch(ticket)):
        raise refusal
    campaign, key_id, expiry = match[1], match[2], int(match[3])
    # One that lasts too long came from a clock that was ahead.
    if not 0 < expiry - service.clock.now().timestamp() <= 2 * TICKET_SECONDS:
        raise refusal

    def attempt() -> tuple[Subscriber, int]:
        state = _load(service.store, campaign, [key_id])
        subscriber = _subscriber(state, key_id)
        if not _is_live(state, subscriber):
            raise refusal
        if not hmac.compare_digest(ticket, _ticket(service, subscriber, expiry)):
            raise refusal
        return subscriber, state.campaign.head["seq"]

    return with_retries(Context(service, None, campaign), attempt)


def news(store: Store, campaign: str, subscribers: Collection[Subscriber]) -> News:
    state = _load(store, campaign, [each.key_id for each in subscribers])
    ended = {each for each in subscribers if not _is_live(state, each)}
    return News(state.campaign.head["seq"], ended)


def heads(store: Store, campaigns: Collection[str]) -> dict[str, int]:
    found = store.get(list(map(layout.head, campaigns)))
    return {it.id: it.head["seq"] for it in (campaign_in(each.data) for each in found.values())}


def message(campaign: str, seq: int) -> str:
    return json.dumps({"campaign": campaign, "seq": seq}, separators=(",", ":"))


def _load(store: Store, campaign: str, key_ids: list[str]) -> StoredState:
    state = StoredState(store, campaign)
    state.transaction.load(layout.head(campaign), *(layout.key(campaign, it) for it in key_ids))
    return state


def _subscriber(state: StoredState, key_id: str) -> Subscriber:
    return Subscriber(state.id, key_id, state.token_hash(key_id))


def _is_live(state: StoredState, subscriber: Subscriber) -> bool:
    key = state.key(subscriber.key_id)
    if not state.campaign.head["seq"] or state.deletion or key is None or key.revoked_at:
        return False
    return _subscriber(state, key.id) == subscriber


def _ticket(service: Service, subscriber: Subscriber, expiry: int) -> str:
    secret = subscriber.token_hash or token_hash(service.vault.admin_token())
    claim = f"{subscriber.campaign}.{subscriber.key_id}.{expiry}"
    mac = hmac.digest(secret.encode(), canonical(["rollbook/1/ticket", claim]), "sha256")
    return f"{claim}.{to_base64url(mac)}"
