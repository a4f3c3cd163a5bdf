"""Taking a seat with an invite's code.

The token follows from the code, the `Idempotency-Key` and a salt that only the database has. So a
retry is given the same one, though none of the code, that key and the token is stored.
"""

import hmac
from typing import Annotated

from pydantic import Field

from rollbook.inputs.fields import AS_TEXT, Name
from rollbook.inputs.model import Input
from rollbook.ledger.kinds.keys import KEY_ISSUED, TOKEN_REPLACED, NewKey
from rollbook.proof.canonical import canonical
from rollbook.refusals import Invalid, Lapse, TokenRevoked, Unauthenticated
from rollbook.service import layout
from rollbook.service.append import Answered, Appended, append
from rollbook.service.auth import Permit
from rollbook.service.context import Context
from rollbook.service.invite_codes import Code
from rollbook.service.keys import IssuedKey, key_view
from rollbook.service.state import StoredState, TornRead
from rollbook.service.stored_invites import Invite, InviteState
from rollbook.service.tokens import SECRET_BYTES, make_token, token_hash
from rollbook.service.writer import Writer

MAX_LINK = 2000

_LAPSES: dict[InviteState, tuple[Lapse, str]] = {
    "spent": ("invite_spent", "This invite has been used up."),
    "expired": ("invite_expired", "This invite has expired."),
    "withdrawn": ("invite_withdrawn", "This invite has been withdrawn."),
}


class Joining(Input):
    code: Annotated[str, Field(max_length=MAX_LINK), AS_TEXT] = Field(
        description="The invite's code, or its whole link.", repr=False
    )
    name: Name | None = Field(None, description="Needed, unless the invite has one of its own.")


def join(context: Context, asked: Joining) -> Answered[IssuedKey]:
    code = Code.found_in(asked.code)
    if code is None or code.campaign != context.campaign:
        raise _wrong_code()
    seating = _Seating(context, code, asked.name)
    return append(
        context,
        TOKEN_REPLACED if code.form == "key" else KEY_ISSUED,
        asked.name if code.form == "open" else None,
        seating.write,
        seating.answer,
        reads=[layout.invite(code.campaign, code.invite_id)],
        permit=Permit(f"invite-{code.invite_id}", seating.check_code),
    )


class _Seating:
    def __init__(self, context: Context, code: Code, name: str | None) -> None:
        self._service = context.service
        self._code = code
        self._name = name
        self._new_key_id = context.service.random_bytes(8).hex()
        self._nonce = context.idempotency_key or context.service.random_bytes(SECRET_BYTES).hex()

    def check_code(self, state: StoredState) -> None:
        """All that a retry has to pass: it takes no seat, so the invite need not be open."""
        if self._invite(state).has_expired(self._service):
            raise _lapsed("expired")

    def write(self, writer: Writer) -> None:
        state = writer.state
        invite = self._invite(state)
        if (standing := invite.standing(self._service, state)) != "open":
            raise _lapsed(standing)
        if invite.key:
            writer.add(TOKEN_REPLACED.draft(state, invite.key))
        elif name := invite.name or self._name:
            new = NewKey(name=name, role=invite.role)
            writer.add(KEY_ISSUED.draft(state, self._new_key_id, new))
        else:
            raise Invalid.at("/name", "is required, as this invite names nobody")
        writer.set_token(invite.key or self._new_key_id, self._secret(invite))
        invite._replace(used=invite.used + 1).put(state)

    def answer(self, done: Appended) -> IssuedKey:
        state, key_id = done.state, done.records[0].body["id"]
        key = state.key(key_id)
        if key is None:
            raise TornRead("the key is not there yet")
        token = make_token(state.id, key.id, self._secret(self._invite(state)))
        if key.revoked_at:
            raise TokenRevoked("The key that this join made has been revoked.")
        if state.token_hash(key.id) != token_hash(token):
            state.transaction.check(layout.key(state.id, key.id))  # Or it is still on its way.
            detail = "The token that this join gave has been replaced."
            raise Unauthenticated(detail, reason="token_replaced")
        return {**key_view(key), "token": token}

    def _invite(self, state: StoredState) -> Invite:
        invite = None if state.deletion else Invite.find(state, self._code.invite_id)
        if invite and hmac.compare_digest(invite.code_hash, token_hash(str(self._code))):
            return invite
        raise _wrong_code()

    def _secret(self, invite: Invite) -> bytes:
        made_from = canonical(["rollbook/1/join", invite.recipe["salt"], self._nonce])
        return hmac.digest(self._code.secret.encode(), made_from, "sha256")


def _lapsed(standing: InviteState) -> Unauthenticated:
    reason, detail = _LAPSES[standing]
    return Unauthenticated(detail, reason=reason)


def _wrong_code() -> Unauthenticated:
    return Unauthenticated("This is not the code of any invite here. Was it copied whole?")
