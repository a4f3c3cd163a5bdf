"""Who is calling."""

from collections.abc import Callable
from dataclasses import replace
from hmac import compare_digest
from typing import NamedTuple

from rollbook.inputs.fields import is_id
from rollbook.ledger.access import Caller
from rollbook.ledger.state import ADMIN, Key, Record
from rollbook.refusals import (
    CampaignDeleted,
    Forbidden,
    NoSuchCampaign,
    TokenRevoked,
    Unauthenticated,
)
from rollbook.service import layout
from rollbook.service.context import Context
from rollbook.service.retry import with_retries
from rollbook.service.state import StoredState
from rollbook.service.tokens import owner_of, token_hash, was_replaced
from rollbook.service.view import show
from rollbook.store.base import Address


class Credentials(NamedTuple):
    """Whose key a request says it has. Known without the store, so all can be read in one trip."""

    key_id: str
    token_hash: str | None
    """Still to be checked; `None` for the admin token, which has been."""


class Permit(NamedTuple):
    """Stands in for a key, where the caller can have none yet. It writes in the admin's name."""

    holder: str
    """Whose `Idempotency-Key`s these are."""
    check: Callable[[StoredState], None]


def credentials_of(context: Context) -> Credentials:
    if not context.token:
        raise Unauthenticated("Send a token, as the header Authorization: Bearer <token>.")
    if owner := owner_of(context.token):
        if owner.campaign != context.campaign:
            raise _bad_token()
        return Credentials(owner.key_id, token_hash(context.token))
    _check_admin_token(context)
    if not is_id(context.campaign):
        raise _no_campaign()
    # An empty one too: a backend's unset variable must not leave its user with the admin's powers.
    if context.acting_as is not None and not is_id(context.acting_as):
        raise _bad_acting_as()
    return Credentials(context.acting_as or ADMIN.id, None)


def load_state(context: Context, credentials: Credentials, *also: Address) -> StoredState:
    state = StoredState(context.service.store, context.campaign)
    key = [] if credentials.key_id == ADMIN.id else [layout.key(state.id, credentials.key_id)]
    state.transaction.load(layout.head(state.id), *key, *also)
    return state


def authenticate(context: Context, credentials: Credentials, state: StoredState) -> Caller:
    if credentials.token_hash is None:
        return _as_admin(state, credentials.key_id)
    key = _key_opened(state, credentials.key_id, credentials.token_hash)
    if context.acting_as is not None:
        raise Forbidden("Only the admin token may send Rollbook-As.")
    return Caller(key)


def _as_admin(state: StoredState, key_id: str) -> Caller:
    if last := state.deletion:
        raise CampaignDeleted(*show(state, ADMIN, [Record(last, {})]))
    if not state.campaign.head["seq"]:
        raise _no_campaign()
    key = state.key(key_id)
    if key is None or key.revoked_at:
        raise _bad_acting_as()
    return Caller(key, via=None if key == ADMIN else ADMIN.id)


def _key_opened(state: StoredState, key_id: str, hashed: str) -> Key:
    key, stored = state.key(key_id), state.transaction.read(layout.key(state.id, key_id))
    if state.deletion or not (key and stored):
        raise _bad_token()
    if not compare_digest(stored["token_hash"], hashed):
        if was_replaced(stored, hashed):
            raise Unauthenticated("This token has been replaced.", reason="token_replaced")
        raise _bad_token()
    if key.revoked_at:
        raise TokenRevoked("This token's key has been revoked.")
    return key


def load_as_caller(context: Context, *also: Address) -> tuple[StoredState, Caller]:
    """How every read begins."""
    state, caller = _identify(context, *also)
    context.allowed.check(caller.key)
    return state, caller


def check_is_admin(context: Context) -> None:
    """For the routes that belong to no campaign."""
    owner = owner_of(context.token or "")
    if owner or not context.token:
        # A key's token is a 403 here, but only if it is good in its own campaign.
        _identify(replace(context, campaign=owner.campaign if owner else ""))
    else:
        _check_admin_token(context)
    if owner or context.acting_as not in (None, ADMIN.id):
        raise Forbidden("Only the admin token, acting as itself, may open or list campaigns.")


def check_token(context: Context) -> None:
    """Refuse the request if its token would be refused, whatever else it asks."""
    check = _identify if context.campaign else check_is_admin
    with_retries(context, lambda: check(context))


def _identify(context: Context, *also: Address) -> tuple[StoredState, Caller]:
    credentials = credentials_of(context)
    state = load_state(context, credentials, *also)
    return state, authenticate(context, credentials, state)


def _check_admin_token(context: Context) -> None:
    if not context.service.vault.is_admin_token(context.token or ""):
        raise _bad_token()


def _bad_token() -> Unauthenticated:
    return Unauthenticated("This token is not valid here.")


def _bad_acting_as() -> Unauthenticated:
    return Unauthenticated("Rollbook-As names no live key of this campaign.")


def _no_campaign() -> NoSuchCampaign:
    return NoSuchCampaign("There is no campaign with that id.")
