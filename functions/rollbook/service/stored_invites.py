"""An invite as it is stored, and whether it still lets anyone in.

It is no part of the log. Nothing marks it when its maker loses her token: it notes the tokens that
it was made under, and counts as withdrawn once one of them has gone.
"""

from typing import Literal, NamedTuple, Self

from rollbook.inputs.fields import is_id
from rollbook.inputs.model import Json
from rollbook.ledger.state import Role
from rollbook.proof.canonical import to_base64url
from rollbook.proof.keyring import SeedRecipe
from rollbook.service import layout
from rollbook.service.context import Service
from rollbook.service.invite_codes import Code, Form
from rollbook.service.state import StoredState, from_known_fields
from rollbook.service.timestamps import timestamp
from rollbook.service.tokens import token_hash
from rollbook.service.vault import Vault
from rollbook.store.base import Address

InviteState = Literal["open", "spent", "expired", "withdrawn"]


class Invite(NamedTuple):
    id: str
    role: Role
    name: str | None
    key: str | None
    uses: int
    made_by: str
    made_at: str
    expires_at: str
    recipe: SeedRecipe
    """Its code is made as a seed is, so that a retry can be given it again."""
    maker_token: str
    """The hash that its maker's key had. It is empty for the admin."""
    admin_mark: str | None = None
    """The `mark` of the admin token, if that made it, as itself or not."""
    key_token: str = ""
    """The hash that its `key` had, so that no old link can take the seat from its next holder."""
    code_hash: str = ""
    used: int = 0
    withdrawn: bool = False

    @classmethod
    def of(cls, document: Json) -> Self:
        return from_known_fields(cls, document["invite"])

    @classmethod
    def find(cls, state: StoredState, invite_id: str) -> Self | None:
        address = layout.invite(state.id, invite_id)
        stored = state.transaction.read(address) if is_id(invite_id) else None
        return cls.of(stored) if stored else None

    def put(self, state: StoredState) -> None:
        state.transaction.update(layout.invite(state.id, self.id), invite=self._asdict())

    def code(self, vault: Vault, campaign: str) -> Code:
        form: Form = "key" if self.key else "named" if self.name else "open"
        secret = vault.seed(campaign, "invite", self.recipe)
        return Code(campaign, form, self.id, to_base64url(secret))

    def mark(self, admin_token: str) -> str:
        """Enough of a salted hash to tell that the token has changed."""
        return token_hash(self.recipe["salt"] + admin_token)[:8]

    def keys(self, campaign: str) -> list[Address]:
        """Those that its `standing` depends on."""
        return [layout.key(campaign, each) for each in (self.made_by, self.key) if each]

    def has_expired(self, service: Service) -> bool:
        return self.expires_at <= timestamp(service.clock.now())

    def standing(self, service: Service, state: StoredState) -> InviteState:
        if self.used >= self.uses:
            return "spent"
        if self.has_expired(service):
            return "expired"
        state.transaction.load(*self.keys(state.id))
        keys = (state.key(each) for each in (self.made_by, self.key) if each)
        stands = (
            not self.withdrawn
            and all(key and not key.revoked_at for key in keys)
            and state.token_hash(self.made_by) == self.maker_token
            and (not self.key or state.token_hash(self.key) == self.key_token)
            and (
                self.admin_mark is None
                or service.vault.admin_token_fits(lambda it: self.mark(it) == self.admin_mark)
            )
        )
        return "open" if stands else "withdrawn"
