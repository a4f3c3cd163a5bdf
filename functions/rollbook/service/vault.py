"""The deployment's two secrets, fetched when first needed and kept for a few minutes.

Either may be replaced at any time. So what is kept is enough to say yes, but never to say no.
"""

import time
from collections.abc import Callable
from hmac import compare_digest
from typing import Generic, TypeVar

from rollbook.proof.keyring import Keyring, SeedRecipe
from rollbook.proof.signing import Jwks
from rollbook.refusals import Busy, SecretMissing
from rollbook.service.published_keys import PublishedKeys
from rollbook.service.tokens import token_hash
from rollbook.store.base import Unavailable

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

    def get(self, max_age: float) -> T:
        if self._kept is None or self._monotonic() - self._kept[1] >= max_age:
            self._kept = self._fetch(), self._monotonic()
        return self._kept[0]


class Vault:
    def __init__(
        self,
        read_master_secret: Callable[[], str],
        read_admin_token: Callable[[], str],
        monotonic: Callable[[], float] = time.monotonic,
        *,
        published: PublishedKeys | None = None,
        lag_seconds: float = 0,
    ) -> None:
        """With `published`, no key signs until it is listed there, and the JWKS is read from there.

        For `lag_seconds` after a secret has been changed, a read may still give its old text.
        """
        self._read_master_secret = read_master_secret
        self._monotonic = monotonic
        self._published = published
        self._lag_seconds = lag_seconds
        self._keep_seconds = KEEP_SECONDS - lag_seconds
        self._keyring = _Cached(self._fetch_keyring, monotonic)
        self._admin_token = _Cached(lambda: read_admin_token().strip(), monotonic)
        self._missed_at: dict[str, float] = {}
        """By `kid`, when the master secret was first found to lack it."""

    def admin_token(self) -> str:
        return self._admin_token.get(self._keep_seconds)

    def is_admin_token(self, token: str) -> bool:
        return self.admin_token_fits(lambda it: compare_digest(token_hash(token), token_hash(it)))

    def admin_token_fits(self, fits: Callable[[str], bool]) -> bool:
        ages = (self._keep_seconds, RECENT_SECONDS)
        return any(fits(self._admin_token.get(max_age)) for max_age in ages)

    def keyring(self) -> Keyring:
        return self._keyring.get(self._keep_seconds)

    def jwks(self) -> Jwks:
        """Another process may already be signing with a newer key than the one kept here."""
        if self._published is None:
            return self._keyring.get(RECENT_SECONDS).jwks
        if jwks := self._published.read():
            return jwks
        raise Busy("The public keys have not been published yet.", retry_after=2)

    def seed(self, campaign: str, name: str, recipe: SeedRecipe) -> bytes:
        keyring = self.keyring()
        if not keyring.can_make(recipe):
            keyring = self._keyring.get(max_age=0)
        if not keyring.can_make(recipe):
            raise self._lacking(recipe["kid"])
        return keyring.seed(campaign, name, recipe)

    def _fetch_keyring(self) -> Keyring:
        keyring = Keyring(self._read_master_secret())
        if self._published:
            self._published.publish(keyring.jwks)
        return keyring

    def _lacking(self, kid: str) -> Exception:
        now = self._monotonic()
        if now - self._missed_at.setdefault(kid, now) < self._lag_seconds:
            return Unavailable(f"the master secret of the key {kid} may not have arrived yet")
        detail = f"This campaign's seeds need the master secret of the key {kid}."
        return SecretMissing(detail, retry_after=KEEP_SECONDS)
