from rollbook.api.route import CAMPAIGN
from rollbook.api.router import Router
from rollbook.inputs.model import Input
from rollbook.ledger.access import GM_OR_AUDITOR
from rollbook.ledger.kinds.keys import KEY_ISSUED, KEY_REVOKED, TOKEN_REPLACED, NewKey
from rollbook.refusals import AlreadyRevoked, KeyExists
from rollbook.service import keys
from rollbook.service.append import Answered
from rollbook.service.context import Context
from rollbook.service.keys import IssuedKey, KeyView
from rollbook.service.paging import Page, Paging

router = Router("Keys", "A key is one person's or program's seat in a campaign.")


@router.operation(
    "POST",
    CAMPAIGN + "/keys",
    function="write",
    who=KEY_ISSUED.writers,
    summary="Issue a key",
    errors=[KeyExists],
    examples={"player": {"name": "Ana", "role": "player"}},
)
def issue_key(context: Context, body: NewKey) -> Answered[IssuedKey]:
    """This answer is the only one that shows the token."""
    return keys.issue_key(context, body)


@router.operation(
    "GET", CAMPAIGN + "/keys", function="read", who=GM_OR_AUDITOR, summary="List the keys"
)
def list_keys(context: Context, query: Paging) -> Page[KeyView]:
    """They are in order of id, and include revoked keys."""
    return keys.list_keys(context, query)


@router.operation(
    "DELETE",
    CAMPAIGN + "/keys/{key}",
    function="write",
    who=KEY_REVOKED.writers,
    summary="Revoke a key",
)
def revoke_key(context: Context, key: str) -> KeyView:
    """This is final. Revoking a key again changes nothing, so a retry is safe."""
    return keys.revoke_key(context, key)


@router.operation(
    "POST",
    CAMPAIGN + "/keys/{key}/token",
    function="write",
    who=TOKEN_REPLACED.writers,
    summary="Replace a key's token",
    errors=[AlreadyRevoked],
)
def replace_token(context: Context, key: str, body: Input) -> Answered[IssuedKey]:
    """The old token stops working; the key keeps its id and its private rolls."""
    return keys.replace_token(context, key)
