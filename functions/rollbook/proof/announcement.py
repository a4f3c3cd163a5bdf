"""How a retired signing key vouches for those that replace it."""

from collections.abc import Sequence

from rollbook.proof.canonical import canonical
from rollbook.proof.signing import Jwks, PublicKey, SigningKey

_LABEL = "rollbook/1/keys"


def announced(keys: Sequence[SigningKey]) -> Jwks:
    """The key in use and then the retired ones, each of which signs the whole list."""
    jwks = Jwks(keys=[key.public.jwk for key in keys])
    message = _message(jwks)
    if retired := keys[1:]:
        jwks["announcements"] = [
            {"kid": key.public.kid, "signature": key.sign(message)} for key in retired
        ]
    return jwks


def is_announced_by(key: PublicKey, jwks: Jwks) -> bool:
    message = _message(jwks)
    signatures = (each["signature"] for each in jwks.get("announcements", ()))
    return any(key.has_signed(message, signature) for signature in signatures)


def _message(jwks: Jwks) -> bytes:
    # Thumbprints are worked out, since the `kid` that comes with a key is only a claim.
    return canonical([_LABEL, [PublicKey(jwk["x"]).kid for jwk in jwks["keys"]]])
