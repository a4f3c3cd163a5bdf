"""Signing drafts into entries, during one attempt to append them."""

from typing import Any

from rollbook.inputs.model import Json
from rollbook.ledger.access import Caller
from rollbook.ledger.kind import Draft
from rollbook.ledger.registry import apply
from rollbook.ledger.state import SEED_NAMES, Commitments, Record, SeedName
from rollbook.proof.chain import SALT_BYTES, sign_entry
from rollbook.proof.keyring import SeedRecipe
from rollbook.proof.stream import Nonce, commitment_to
from rollbook.service import layout
from rollbook.service.context import Service
from rollbook.service.state import StoredState
from rollbook.service.timestamps import timestamp
from rollbook.service.tokens import make_token, token_hash, with_token_hash

_RECIPE_BYTES = 32


class Writer:
    def __init__(self, service: Service, state: StoredState, caller: Caller, nonce: Nonce) -> None:
        self.state = state
        self.caller = caller
        self.nonce = nonce
        self.now = service.clock.now()
        self.appended: list[Record] = []
        self.noted: Json = {}
        """What the answer needs, and no entry holds. It is kept for a retry."""
        self._service = service

    def add(self, draft: Draft[Any], author: Caller | None = None) -> None:
        """It is written in the caller's name, unless another `author` is given."""
        campaign, author = self.state.campaign, author or self.caller
        salt = self._service.random_bytes(SALT_BYTES).hex()
        entry = sign_entry(
            self._service.vault.keyring().signing_key,
            after=campaign.head,
            campaign=campaign.id,
            kind=draft.kind.name,
            at=max(timestamp(self.now), campaign.latest_at),  # Clocks differ; `at` never goes back.
            author=author.key.id,
            sealed=draft.sealed,
            body={"salt": salt, "by": author.as_author(), **draft.body},
        )
        self.state.put_entry(entry)
        apply(self.state, entry, draft.citations)
        self.appended.append(Record(entry, {}))

    def seed(self, name: SeedName) -> bytes:
        head = self.state.transaction.read(layout.head(self.state.id)) or {}
        return self._service.vault.seed(self.state.id, name, head["seeds"][name])

    def new_recipe(self) -> SeedRecipe:
        return self._service.vault.keyring().new_recipe(self._service.random_bytes(_RECIPE_BYTES))

    def replace_seeds(self) -> Commitments:
        recipes = {name: self.new_recipe() for name in SEED_NAMES}
        self.state.transaction.update(
            layout.head(self.state.id), campaign=self.state.campaign._asdict(), seeds=recipes
        )
        return Commitments(
            public=commitment_to(self.seed("public")), hidden=commitment_to(self.seed("hidden"))
        )

    def set_token(self, key_id: str, secret: bytes) -> None:
        address, transaction = layout.key(self.state.id, key_id), self.state.transaction
        hashed = token_hash(make_token(self.state.id, key_id, secret))
        transaction.write(address, with_token_hash(transaction.read(address) or {}, hashed))
