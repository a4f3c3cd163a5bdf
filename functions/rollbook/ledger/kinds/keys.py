"""Issuing and revoking keys. Their tokens are no part of the log."""

from typing_extensions import TypedDict

from rollbook.inputs.fields import Name
from rollbook.inputs.model import Input
from rollbook.ledger.access import GM, PLAYER_OR_GM
from rollbook.ledger.kind import Draft, EntryExplanation, EntryKind, one_line
from rollbook.ledger.state import KEYS, Key, Role, State
from rollbook.proof.chain import Header
from rollbook.refusals import AlreadyRevoked, Invalid, KeyExists, NoSuchKey


class NewKey(Input):
    name: Name
    role: Role


class KeyBody(TypedDict):
    """The key that was issued, revoked or given a new token."""

    id: str
    name: str
    role: Role


class KeyIssued(EntryKind[KeyBody]):
    name = "key_issued"
    body_type = KeyBody
    writers = GM
    collections = (KEYS,)

    def draft(self, state: State, key_id: str, new: NewKey) -> Draft[KeyBody]:
        if state.key(key_id):
            raise KeyExists(f"The key id {key_id} is taken.")
        return Draft(self, KeyBody(id=key_id, name=new.name, role=new.role))

    def apply(self, state: State, header: Header, body: KeyBody) -> None:
        state.put(KEYS, Key(body["id"], body["name"], body["role"], issued_at=header["at"]))

    def redraft(self, state: State, header: Header, body: KeyBody, key: Key) -> Draft[KeyBody]:
        new = NewKey.read({"name": body["name"], "role": body["role"]})
        return self.draft(state, body["id"], new)

    def explain(self, author: str, body: KeyBody) -> EntryExplanation:
        return one_line(f"{author} gives {body['name']} a key, as {body['role']}")


class _AboutLiveKey(EntryKind[KeyBody]):
    body_type = KeyBody
    writers = GM

    def draft(self, state: State, key_id: str) -> Draft[KeyBody]:
        key = find_key(state, key_id)
        if key.revoked_at:
            raise AlreadyRevoked(f"The key {key.id} has been revoked.")
        return Draft(self, KeyBody(id=key.id, name=key.name, role=key.role))

    def redraft(self, state: State, header: Header, body: KeyBody, key: Key) -> Draft[KeyBody]:
        return self.draft(state, body["id"])


class KeyRevoked(_AboutLiveKey):
    name = "key_revoked"
    collections = (KEYS,)

    def apply(self, state: State, header: Header, body: KeyBody) -> None:
        state.put(KEYS, find_key(state, body["id"])._replace(revoked_at=header["at"]))

    def explain(self, author: str, body: KeyBody) -> EntryExplanation:
        return one_line(f"{author} revokes {body['name']}'s key")


class TokenReplaced(_AboutLiveKey):
    name = "token_replaced"

    def explain(self, author: str, body: KeyBody) -> EntryExplanation:
        return one_line(f"{author} replaces the token of {body['name']}'s key")


KEY_ISSUED = KeyIssued()
KEY_REVOKED = KeyRevoked()
TOKEN_REPLACED = TokenReplaced()


def find_key(state: State, key_id: str) -> Key:
    """One that the campaign issued. The admin's is the deployment's to change."""
    if key := state.get(KEYS, key_id):
        return key
    raise NoSuchKey("This campaign has issued no key with that id.")


def find_roller(state: State, key_id: str, pointer: str) -> Key:
    """The key that a request names to play a character, or to answer a call."""
    key = state.get(KEYS, key_id)
    if key is None:
        raise Invalid.at(pointer, "is not the id of one of this campaign's keys")
    if key.revoked_at or not PLAYER_OR_GM.includes(key):
        why = "it has been revoked" if key.revoked_at else f"its role is {key.role}"
        raise Invalid.at(pointer, f"names {key.name}'s key, which cannot roll: {why}")
    return key
