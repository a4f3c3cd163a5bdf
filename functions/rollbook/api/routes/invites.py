from rollbook.api.route import CAMPAIGN
from rollbook.api.router import Router
from rollbook.refusals import (
    AlreadyRevoked,
    KeyExists,
    SecretMissing,
    TokenRevoked,
    Unauthenticated,
)
from rollbook.service import invites, joining
from rollbook.service.append import Answered
from rollbook.service.context import Context
from rollbook.service.invites import INVITERS, Invitation, InviteView, NewInvite
from rollbook.service.joining import Joining
from rollbook.service.keys import IssuedKey
from rollbook.service.paging import Page, Paging

router = Router("Invites", "An invite lets people take their own keys, so no token is passed on.")


@router.operation(
    "POST",
    CAMPAIGN + "/invites",
    function="write",
    who=INVITERS,
    summary="Make an invite",
    errors=[AlreadyRevoked, SecretMissing],
    examples={
        "for_the_table": {"role": "player", "uses": 5},
        "for_one": {"role": "auditor", "name": "Eli", "hours": 24},
    },
)
def make_invite(context: Context, body: Invitation) -> Answered[NewInvite]:
    """No entry is written. A retry is given the same code."""
    return invites.invite(context, body)


@router.operation(
    "GET", CAMPAIGN + "/invites", function="read", who=INVITERS, summary="List the open invites"
)
def list_invites(context: Context, query: Paging) -> Page[InviteView]:
    """The invite that expires soonest comes first. The codes are left out."""
    return invites.list_invites(context, query)


@router.operation(
    "DELETE",
    CAMPAIGN + "/invites/{invite}",
    function="write",
    who=INVITERS,
    summary="Withdraw an invite",
)
def withdraw_invite(context: Context, invite: str) -> InviteView:
    """People who have joined keep their keys. Withdrawing an invite again changes nothing."""
    return invites.withdraw_invite(context, invite)


@router.operation(
    "POST",
    CAMPAIGN + "/join",
    function="write",
    who=None,
    summary="Join with an invite",
    errors=[Unauthenticated, TokenRevoked, KeyExists],
)
def join(context: Context, body: Joining) -> Answered[IssuedKey]:
    """Until the invite expires, the same code and `Idempotency-Key` give the same token again.

    So make the idempotency key random, and keep it as secret as the token. This route does not
    record it.
    """
    return joining.join(context, body)
