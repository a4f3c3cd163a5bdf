"""Issuing and revoking keys. Their tokens are no part of the log."""

from rollbook.inputs.fields import Name
from rollbook.inputs.model import Input
from rollbook.ledger.state import Draft, Key, Kind, Role, State
from rollbook.refusals import Conflict, NotFound


class NewKey(Input):
    name: Name
    role: Role


def draft_issue(state: State, key_id: str, new: NewKey) -> Draft:
    if state.key(key_id):
        raise Conflict(f"The key id {key_id} is taken.", code="key_exists")
    return Draft(Kind.KEY_ISSUED, {"id": key_id, "name": new.name, "role": new.role})


def draft_revocation(state: State, key_id: str) -> Draft:
    return _about_live_key(Kind.KEY_REVOKED, state, key_id)


def draft_token_replacement(state: State, key_id: str) -> Draft:
    return _about_live_key(Kind.TOKEN_REPLACED, state, key_id)


def find_key(state: State, key_id: str) -> Key:
    key = state.key(key_id)
    if key is None or key.issued_at is None:  # The admin's is the deployment's to change.
        raise NotFound("This campaign has issued no key with that id.", code="no_such_key")
    return key


def _about_live_key(kind: Kind, state: State, key_id: str) -> Draft:
    key = find_key(state, key_id)
    if key.revoked_at:
        raise Conflict(f"The key {key.id} has been revoked.", code="key_revoked")
    return Draft(kind, {"id": key.id, "name": key.name, "role": key.role})
