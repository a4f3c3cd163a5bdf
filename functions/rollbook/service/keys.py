"""A campaign's keys."""

from typing_extensions import TypedDict

from rollbook.ledger.access import reads_everything
from rollbook.ledger.keys import (
    NewKey,
    draft_issue,
    draft_revocation,
    draft_token_replacement,
    find_key,
)
from rollbook.ledger.state import Key, Kind, Role
from rollbook.refusals import Forbidden
from rollbook.service import layout
from rollbook.service.append import Answered, Appended, append
from rollbook.service.auth import load_as_caller
from rollbook.service.context import Context
from rollbook.service.paging import Page, Paging, page_by_id
from rollbook.service.retry import with_retries
from rollbook.service.state import TornRead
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
    """Shown once: a replay has `None`."""


def key_view(key: Key) -> KeyView:
    return KeyView(
        id=key.id,
        name=key.name,
        role=Role(key.role),
        issued_at=key.issued_at,
        revoked_at=key.revoked_at,
    )


class Issue:
    """A key to be issued. Its id and secret are fixed before the first attempt, like a nonce."""

    def __init__(self, context: Context, new: NewKey) -> None:
        self._new = new
        self._id = context.service.random_bytes(8).hex()
        self._secret = context.service.random_bytes(SECRET_BYTES)

    def write(self, writer: Writer) -> None:
        writer.add(draft_issue(writer.state, self._id, self._new))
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
    issue = Issue(context, new)
    return append(context, Kind.KEY_ISSUED, new.normalised(), issue.write, issue.answer)


def replace_token(context: Context, key_id: str) -> Answered[IssuedKey]:
    secret = context.service.random_bytes(SECRET_BYTES)

    def write(writer: Writer) -> None:
        writer.add(draft_token_replacement(writer.state, key_id))
        writer.set_token(key_id, secret)

    return append(context, Kind.TOKEN_REPLACED, key_id, write, lambda done: _issued(done, secret))


def revoke_key(context: Context, key_id: str) -> KeyView:
    """Revoking it again changes nothing, so a retry is safe."""

    def write(writer: Writer) -> None:
        if not find_key(writer.state, key_id).revoked_at:
            writer.add(draft_revocation(writer.state, key_id))

    def answer(done: Appended) -> KeyView:
        key = find_key(done.state, key_id)
        if not key.revoked_at:
            raise TornRead("the revocation is not there yet")
        return key_view(key)

    return append(context, Kind.KEY_REVOKED, key_id, write, answer).answer


def list_keys(context: Context, paging: Paging) -> Page[KeyView]:
    def attempt() -> Page[KeyView]:
        state, caller = load_as_caller(context)
        if not reads_everything(caller.key):
            raise Forbidden("Only a gm or an auditor may list the keys.")
        partition = layout.partition(state.id)
        page = page_by_id(context.service.store, partition, layout.KEY_PREFIX, "keys", paging)
        keys = [key_view(Key(**document.data["key"])) for document in page["items"]]
        return {"items": keys, "next": page["next"]}

    return with_retries(context, attempt)
