"""The signing key and the seeds, all derived from the master secret by HKDF (RFC 5869)."""

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from typing_extensions import TypedDict

from rollbook.proof.announcement import announced
from rollbook.proof.signing import Jwks, SigningKey

MIN_SECRET_LENGTH = 32


class SeedRecipe(TypedDict):
    """What the database keeps in a seed's place. It is no use without the master secret."""

    kid: str
    """Names the master secret, by the signing key that it gives."""
    salt: str
    """Fresh for each seed, so a restored backup never comes round to a revealed one again."""


class Keyring:
    def __init__(self, master_secret: str) -> None:
        """The text holds a secret a line: the one in use, then those that have been retired."""
        secrets = master_secret.encode().split()
        if not secrets or min(map(len, secrets)) < MIN_SECRET_LENGTH:
            raise ValueError(f"each master secret needs at least {MIN_SECRET_LENGTH} characters")
        keys = [SigningKey(_derive(secret, "rollbook/1/signing-key")) for secret in secrets]
        self.signing_key = keys[0]
        self.jwks: Jwks = announced(keys)
        self._secrets = {key.public.kid: secret for key, secret in zip(keys, secrets, strict=True)}

    def new_recipe(self, randomness: bytes) -> SeedRecipe:
        return {"kid": self.signing_key.public.kid, "salt": randomness.hex()}

    def can_make(self, recipe: SeedRecipe) -> bool:
        return recipe["kid"] in self._secrets

    def seed(self, campaign: str, name: str, recipe: SeedRecipe) -> bytes:
        # The label binds the seed to its place: a recipe copied elsewhere reveals nothing.
        label = f"rollbook/1/seed/{name}/{campaign}"
        return _derive(self._secrets[recipe["kid"]], label, bytes.fromhex(recipe["salt"]))


def _derive(secret: bytes, label: str, salt: bytes | None = None) -> bytes:
    return HKDF(SHA256(), length=32, salt=salt, info=label.encode()).derive(secret)
