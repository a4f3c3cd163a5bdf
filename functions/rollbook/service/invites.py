"""Making, listing and withdrawing a campaign's invites."""

from datetime import datetime, timedelta
from typing import Annotated, Self

from pydantic import Field, model_validator
from typing_extensions import TypedDict

from rollbook.inputs.fields import AS_WHOLE, Id, Name
from rollbook.inputs.model import Input
from rollbook.ledger.kinds.keys import KEY_ISSUED, TOKEN_REPLACED
from rollbook.ledger.state import ADMIN, KEYS, Role
from rollbook.refusals import Invalid, Mistake, NoSuchInvite
from rollbook.service import layout
from rollbook.service.append import Answered, Appended, Unrecorded, append
from rollbook.service.auth import load_as_caller
from rollbook.service.context import Context, Service
from rollbook.service.paging import Page, Paging, page_by_id
from rollbook.service.retry import with_retries
from rollbook.service.state import StoredState, TornRead
from rollbook.service.stored_invites import Invite, InviteState
from rollbook.service.timestamps import timestamp
from rollbook.service.tokens import token_hash
from rollbook.service.writer import Writer

MAX_USES = 100
MAX_HOURS = 30 * 24
DEFAULT_HOURS = 72

INVITERS = KEY_ISSUED.writers


class Invitation(Input):
    """For new keys, give a `role`. For one new token on a key, give that `key`."""

    role: Role | None = None
    name: Name | None = Field(None, description="Without it, each who joins gives their own.")
    uses: Annotated[int, Field(ge=1, le=MAX_USES), AS_WHOLE] = Field(
        1, description="How many may join."
    )
    key: Id | None = Field(None, description="The id of a key whose holder has lost its token.")
    hours: Annotated[int, Field(ge=1, le=MAX_HOURS), AS_WHOLE] = Field(
        DEFAULT_HOURS, description="How long it lasts."
    )

    @classmethod
    def needs_a_field(cls) -> bool:
        return True

    @model_validator(mode="after")
    def _is_of_one_sort(self) -> Self:
        if not (self.role or self.key):
            raise Invalid.at("/role", "is required, unless the invite is for a key")
        if self.key and (extra := self.normalised().keys() - {"key", "hours"}):
            detail = "does not go with key, which is for one new token on that key"
            raise Invalid(*(Mistake(f"/{name}", detail) for name in sorted(extra)))
        return self


class InviteView(TypedDict):
    id: str
    role: Role
    name: str | None
    """`None` if each who joins gives their own."""
    key: str | None
    """The id of the key that gets a new token, if it makes no new one."""
    uses: int
    """How many may join, in all."""
    used: int
    """How many have."""
    state: InviteState
    made_by: str
    """The id of a key."""
    made_at: str
    expires_at: str


class NewInvite(InviteView):
    code: str
    """For the link `<address>/#invite=<code>`."""


def invite(context: Context, asked: Invitation) -> Answered[NewInvite]:
    service = context.service

    def write(writer: Writer) -> None:
        made = _new(context, writer, asked)
        code = made.code(service.vault, context.campaign)
        made._replace(code_hash=token_hash(str(code))).put(writer.state)
        writer.noted["invite"] = made.id

    def answer(done: Appended) -> NewInvite:
        made = Invite.find(done.state, done.noted["invite"])
        if made is None:
            raise TornRead("the invite is not there yet")
        code = made.code(service.vault, context.campaign)
        return {**_view(service, done.state, made), "code": str(code)}

    return append(context, Unrecorded("invite", INVITERS), asked.normalised(), write, answer)


def withdraw_invite(context: Context, invite_id: str) -> InviteView:
    """Withdrawing it again changes nothing, so a retry is safe."""

    def found_in(state: StoredState) -> Invite:
        if found := Invite.find(state, invite_id):
            return found
        raise NoSuchInvite("This campaign has no invite with that id.")

    def write(writer: Writer) -> None:
        if not (found := found_in(writer.state)).withdrawn:
            found._replace(withdrawn=True).put(writer.state)

    def answer(done: Appended) -> InviteView:
        if not (found := found_in(done.state)).withdrawn:
            raise TornRead("the withdrawal is not there yet")
        return _view(context.service, done.state, found)

    return append(context, Unrecorded("withdraw", INVITERS), invite_id, write, answer).answer


def list_invites(context: Context, paging: Paging) -> Page[InviteView]:
    service = context.service

    def attempt() -> Page[InviteView]:
        state, _ = load_as_caller(context)
        partition, prefix = layout.invite(state.id, "")
        unexpired = _id_prefix(service.clock.now())
        page = page_by_id(service.store, partition, prefix, "invites", paging, start=unexpired)
        invites = [Invite.of(document.data) for document in page["items"]]
        state.transaction.load(*(key for each in invites for key in each.keys(state.id)))
        views = (_view(service, state, each) for each in invites)
        return {"items": [each for each in views if each["state"] == "open"], "next": page["next"]}

    return with_retries(context, attempt)


def _new(context: Context, writer: Writer, asked: Invitation) -> Invite:
    state, caller = writer.state, writer.caller
    role, name = _seat(state, asked)
    expires = writer.now + timedelta(hours=asked.hours)
    made = Invite(
        id=_id_prefix(expires) + context.service.random_bytes(4).hex(),
        role=role,
        name=name,
        key=asked.key,
        uses=asked.uses,
        made_by=caller.key.id,
        made_at=timestamp(writer.now),
        expires_at=timestamp(expires),
        recipe=writer.new_recipe(),
        maker_token=state.token_hash(caller.key.id),
        key_token=state.token_hash(asked.key) if asked.key else "",
    )
    by_admin = ADMIN.id in (caller.key.id, caller.via)
    return made._replace(admin_mark=made.mark(context.token or "")) if by_admin else made


def _seat(state: StoredState, asked: Invitation) -> tuple[Role, str | None]:
    if asked.role:
        return asked.role, asked.name
    if not (asked.key and state.get(KEYS, asked.key)):
        raise Invalid.at("/key", "is not the id of one of this campaign's keys")
    key = TOKEN_REPLACED.draft(state, asked.key).body
    return key["role"], key["name"]


def _id_prefix(expires: datetime) -> str:
    """Ids sort by expiry, so a list never reads those that have expired."""
    return f"{int(expires.timestamp()):09x}"


def _view(service: Service, state: StoredState, invite: Invite) -> InviteView:
    return InviteView(
        id=invite.id,
        role=invite.role,
        name=invite.name,
        key=invite.key,
        uses=invite.uses,
        used=invite.used,
        state=invite.standing(service, state),
        made_by=invite.made_by,
        made_at=invite.made_at,
        expires_at=invite.expires_at,
    )
