"""A key's token: `rbk.<campaign>.<key id>.<secret>`. Only its hash is stored."""

import re
from typing import NamedTuple

from rollbook.inputs.fields import ID_PATTERN
from rollbook.inputs.model import Json
from rollbook.proof.canonical import sha256_hex, to_base64url

SECRET_BYTES = 32
FORMER_TOKENS = 3
"""So many are recognised, so that their holders can be told that they have been replaced."""
_FORMER_DIGITS = 16
_TOKEN = re.compile(rf"rbk\.({ID_PATTERN})\.({ID_PATTERN})\.[A-Za-z0-9_-]+")


class TokenOwner(NamedTuple):
    campaign: str
    key_id: str


def make_token(campaign: str, key_id: str, secret: bytes) -> str:
    return f"rbk.{campaign}.{key_id}.{to_base64url(secret)}"


def owner_of(token: str) -> TokenOwner | None:
    match = _TOKEN.fullmatch(token)
    return TokenOwner(*match.groups()) if match else None


def token_hash(token: str) -> str:
    # The secret is 256 random bits, so a slow hash would add nothing.
    return sha256_hex(token.encode(errors="replace"))


def with_token_hash(document: Json, hashed: str) -> Json:
    """A key's document, once its token is the one with that hash."""
    changed = document | {"token_hash": hashed}
    if (old := document.get("token_hash")) and old != hashed:
        former = [*document.get("former_tokens", []), old[:_FORMER_DIGITS]]
        changed["former_tokens"] = former[-FORMER_TOKENS:]
    return changed


def was_replaced(document: Json, hashed: str) -> bool:
    return hashed[:_FORMER_DIGITS] in document.get("former_tokens", [])
