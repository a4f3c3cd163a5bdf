"""A campaign's keys."""

from typing_extensions import TypedDict

from rollbook.ledger.kinds.keys import KEY_ISSUED, KEY_REVOKED, TOKEN_REPLACED, NewKey, find_key
from rollbook.ledger.state import KEYS, Key, Role
from rollbook.service import layout
from rollbook.service.append import Answered, Appended, append
from rollbook.service.auth import load_as_caller
from rollbook.service.context import Context
from rollbook.service.paging import Page, Paging, page_by_id
from rollbook.service.retry import with_retries
from rollbook.service.state import TornRead, item_in
from rollbook.service.tokens import SECRET_BYTES, make_token
from rollbook.service.writer import Writer


class KeyView(TypedDict):
    id: str
    name: str
    role: Role
    issued_at: str | None
    revoked_at: str | None


class IssuedKey(KeyView):
    token: str | None
    """Shown once: a replay has `None`, unless it is of a join."""


def key_view(key: Key) -> KeyView:
    return KeyView(
        id=key.id,
        name=key.name,
        role=key.role,
        issued_at=key.issued_at,
        revoked_at=key.revoked_at,
    )


class KeyIssue:
    """A key to be issued. Its id and secret are fixed before the first attempt, like a nonce."""

    def __init__(self, context: Context, new: NewKey) -> None:
        self._new = new
        self._id = context.service.random_bytes(8).hex()
        self._secret = context.service.random_bytes(SECRET_BYTES)

    def write(self, writer: Writer) -> None:
        writer.add(KEY_ISSUED.draft(writer.state, self._id, self._new))
        writer.set_token(self._id, self._secret)

    def answer(self, done: Appended) -> IssuedKey:
        return _issued(done, self._secret)


def _issued(done: Appended, secret: bytes) -> IssuedKey:
    key = done.state.key(done.records[-1].body["id"])
    if key is None:
        raise TornRead("the key is not there yet")
    token = None if done.replayed else make_token(done.state.id, key.id, secret)
    return {**key_view(key), "token": token}


def issue_key(context: Context, new: NewKey) -> Answered[IssuedKey]:
    issue = KeyIssue(context, new)
    return append(context, KEY_ISSUED, new.normalised(), issue.write, issue.answer)


def replace_token(context: Context, key_id: str) -> Answered[IssuedKey]:
    secret = context.service.random_bytes(SECRET_BYTES)

    def write(writer: Writer) -> None:
        writer.add(TOKEN_REPLACED.draft(writer.state, key_id))
        writer.set_token(key_id, secret)

    return append(context, TOKEN_REPLACED, key_id, write, lambda done: _issued(done, secret))


def revoke_key(context: Context, key_id: str) -> KeyView:
    """Revoking it again changes nothing, so a retry is safe."""

    def write(writer: Writer) -> None:
        if not find_key(writer.state, key_id).revoked_at:
            writer.add(KEY_REVOKED.draft(writer.state, key_id))

    def answer(done: Appended) -> KeyView:
        key = find_key(done.state, key_id)
        if not key.revoked_at:
            raise TornRead("the revocation is not there yet")
        return key_view(key)

    return append(context, KEY_REVOKED, key_id, write, answer).answer


def list_keys(context: Context, paging: Paging) -> Page[KeyView]:
    def attempt() -> Page[KeyView]:
        state, _ = load_as_caller(context)
        page = page_by_id(context.service.store, *layout.key(state.id, ""), "keys", paging)
        keys = [key_view(item_in(document.data, KEYS)) for document in page["items"]]
        return {"items": keys, "next": page["next"]}

    return with_retries(context, attempt)
