"""One spelling for each value, so that every reader hashes the same bytes."""

import base64
import hashlib
import re
from typing import Any

import orjson

# Two patterns, since one that starts with a plain character is found several times as fast.
_FRACTION = re.compile(rb"\.[0-9]++[,\]}]")
_EXPONENT = re.compile(rb"e[-+]?[0-9]++[,\]}]")
_PAST_U_DFFF = re.compile(rb"[\xee\xef]")
"""In UTF-8, the characters that sort otherwise than in UTF-16."""


def canonical(value: Any) -> bytes:
    """RFC 8785 (JCS). Raises `ValueError` for what it cannot spell, such as an integer past 2^53.

    `rfc8785` is pure Python, and slower than checking a signature. Sorted `orjson` gives the same
    bytes but for floats (it makes NaN `null`) and the order of a few keys, so it does the rest.
    """
    try:
        quick = orjson.dumps(value, option=orjson.OPT_SORT_KEYS | orjson.OPT_STRICT_INTEGER)
    except orjson.JSONEncodeError:
        return _by_the_rfc(value)
    floats = isinstance(value, float) or _FRACTION.search(quick) or _EXPONENT.search(quick)
    if floats or b"null" in quick or (not quick.isascii() and _PAST_U_DFFF.search(quick)):
        return _by_the_rfc(value)
    return quick


def _by_the_rfc(value: Any) -> bytes:
    import rfc8785  # Most rolls never need it.

    return rfc8785.dumps(value)


def sha256_hex(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest(value: Any) -> str:
    return sha256_hex(canonical(value))


def to_base64url(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


def from_base64url(text: str) -> bytes:
    """Raises `ValueError` for any spelling but the one that `to_base64url` gives."""
    data = base64.urlsafe_b64decode(text + "==")
    if to_base64url(data) != text:
        raise ValueError("not base64url without padding")
    return data
