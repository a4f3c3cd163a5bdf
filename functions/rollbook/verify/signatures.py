"""The checks that need no knowledge of games: hashes, signatures and the chain."""

import re
from collections.abc import Mapping
from datetime import datetime
from functools import lru_cache
from typing import get_type_hints

from nacl.exceptions import BadSignatureError
from nacl.signing import VerifyKey

from rollbook.inputs.model import Json
from rollbook.ledger.state import Campaign
from rollbook.proof.canonical import digest, from_base64url, sha256_hex
from rollbook.proof.chain import FORMAT, Header, header_bytes
from rollbook.proof.signing import PublicKey
from rollbook.verify.report import Failure

_FIELD_TYPES = get_type_hints(Header) | {"hash": str, "signature": str}
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", re.ASCII)


def check_signed(entry: Json, keys: Mapping[str, PublicKey]) -> None:
    """That the entry is, to the byte, one that a known key signed."""
    for name, expected in _FIELD_TYPES.items():
        if type(entry.get(name)) is not expected:
            raise Failure(f"its {name} is missing, or of the wrong type")
    if entry["format"] != FORMAT:
        raise Failure(f"it claims format {entry['format']}, not {FORMAT}")
    header = header_bytes(entry)
    if sha256_hex(header) != entry["hash"]:
        raise Failure("its hash is not that of its header: one of them has been changed")
    if entry["kid"] not in keys:
        raise Failure(f"its signer, {entry['kid']}, is not among the public keys")
    if not _has_signed(keys[entry["kid"]], header, entry["signature"]):
        raise Failure("its signature is false")
    body = entry.get("body")
    if body is not None and digest(body) != entry["body_hash"]:
        raise Failure("its body is not the one that was signed")


def _has_signed(key: PublicKey, header: bytes, signature: str) -> bool:
    """As `PublicKey.has_signed`, but with libsodium, which takes half the time of OpenSSL."""
    try:
        _in_libsodium(key).verify(header, from_base64url(signature))
    except (BadSignatureError, ValueError):
        return False
    return True


@lru_cache
def _in_libsodium(key: PublicKey) -> VerifyKey:
    return VerifyKey(from_base64url(key.jwk["x"]))


def check_follows(entry: Json, campaign: Campaign) -> None:
    """That the entry is the next in this campaign's log."""
    if entry["campaign"] != campaign.id:
        raise Failure(f"it belongs to the campaign {entry['campaign']}, not to {campaign.id}")
    if entry["seq"] != campaign.head["seq"] + 1:
        raise Failure(f"it is missing or out of place: entry {entry['seq']} stands where it should")
    if entry["prev"] != campaign.head["hash"]:
        raise Failure("its prev is not the hash of the entry before it: the log has been forked")
    if not _TIMESTAMP.fullmatch(entry["at"]):
        raise Failure("its time is not a UTC timestamp")
    datetime.fromisoformat(entry["at"])  # A `ValueError` if the calendar does not have it.
    if entry["at"] < campaign.latest_at:
        raise Failure("it is dated earlier than the entry before it")
