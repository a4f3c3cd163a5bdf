"""Ed25519 keys, published as JWKs (RFC 8037) and named by their thumbprints (RFC 7638)."""

import hashlib
from typing import NotRequired

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from typing_extensions import TypedDict

from rollbook.proof.canonical import canonical, from_base64url, to_base64url


class Jwk(TypedDict):
    kty: str
    crv: str
    x: str
    kid: str
    use: str
    alg: str


class Announcement(TypedDict):
    """A retired key's signature over the list of all the keys."""

    kid: str
    signature: str


class Jwks(TypedDict):
    keys: list[Jwk]
    announcements: NotRequired[list[Announcement]]
    """Present once the signing key has been replaced."""


class PublicKey:
    def __init__(self, x: str) -> None:
        """`x` is the JWK's: the key's 32 bytes in base64url. Anything else is a `ValueError`."""
        self._key = Ed25519PublicKey.from_public_bytes(from_base64url(x))
        thumbprint = hashlib.sha256(canonical({"crv": "Ed25519", "kty": "OKP", "x": x}))
        self.kid = to_base64url(thumbprint.digest())
        self.jwk = Jwk(kty="OKP", crv="Ed25519", x=x, kid=self.kid, use="sig", alg="EdDSA")

    def has_signed(self, message: bytes, signature: str) -> bool:
        try:
            self._key.verify(from_base64url(signature), message)
        except (InvalidSignature, ValueError):
            return False
        return True


class SigningKey:
    def __init__(self, private_bytes: bytes) -> None:
        self._key = Ed25519PrivateKey.from_private_bytes(private_bytes)
        self.public = PublicKey(to_base64url(self._key.public_key().public_bytes_raw()))

    def sign(self, message: bytes) -> str:
        return to_base64url(self._key.sign(message))
