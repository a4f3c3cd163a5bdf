"""The deployment's two secrets, fetched when first needed and kept for a few minutes.

Either may be replaced at any time. So what is kept is enough to say yes, but never to say no.
"""

import time
from collections.abc import Callable
from hmac import compare_digest
from typing import Generic, TypeVar

from rollbook.proof.keyring import Keyring, SeedRecipe
from rollbook.proof.signing import Jwks
from rollbook.refusals import SecretMissing
from rollbook.service.tokens import token_hash

T = TypeVar("T")

KEEP_SECONDS = 300
"""How long a replaced secret may stay in use."""
RECENT_SECONDS = 1
"""However many strangers call, they cause no more than one fetch in this time."""


class _Cached(Generic[T]):
    def __init__(self, fetch: Callable[[], T], monotonic: Callable[[], float]) -> None:
        self._fetch = fetch
        self._monotonic = monotonic
        self._kept: tuple[T, float] | None = None

    def get(self, max_age: float = KEEP_SECONDS) -> T:
        if self._kept is None or self._monotonic() - self._kept[1] >= max_age:
            self._kept = self._fetch(), self._monotonic()
        return self._kept[0]


class Vault:
    def __init__(
        self,
        read_master_secret: Callable[[], str],
        read_admin_token: Callable[[], str],
        monotonic: Callable[[], float] = time.monotonic,
    ) -> None:
        self._keyring = _Cached(lambda: Keyring(read_master_secret()), monotonic)
        self._admin_token = _Cached(lambda: read_admin_token().strip(), monotonic)

    def admin_token(self) -> str:
        return self._admin_token.get()

    def is_admin_token(self, token: str) -> bool:
        return any(
            compare_digest(token_hash(token), token_hash(self._admin_token.get(max_age)))
            for max_age in (KEEP_SECONDS, RECENT_SECONDS)
        )

    def keyring(self) -> Keyring:
        return self._keyring.get()

    def jwks(self) -> Jwks:
        """Another process may already be signing with a newer key than the one kept here."""
        return self._keyring.get(RECENT_SECONDS).jwks

    def seed(self, campaign: str, name: str, recipe: SeedRecipe) -> bytes:
        keyring = self.keyring()
        if not keyring.can_make(recipe):
            keyring = self._keyring.get(max_age=0)
        if not keyring.can_make(recipe):
            detail = f"This campaign's seeds need the master secret of the key {recipe['kid']}."
            raise SecretMissing(detail, retry_after=KEEP_SECONDS)
        return keyring.seed(campaign, name, recipe)
