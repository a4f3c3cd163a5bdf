"""The checks that need no knowledge of games: hashes, signatures and the chain."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import get_type_hints

from rollbook.inputs.model import Json
from rollbook.ledger.state import Campaign
from rollbook.proof.canonical import digest, sha256_hex
from rollbook.proof.chain import FORMAT, Header, header_bytes
from rollbook.proof.signing import PublicKey
from rollbook.verify.parallel import Signed
from rollbook.verify.report import Failure

_FIELD_TYPES = get_type_hints(Header) | {"hash": str, "signature": str}
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", re.ASCII)
FALSE_SIGNATURE = "its signature is false"


def check_signed(entry: Json, keys: Mapping[str, PublicKey]) -> None:
    """That the entry is, to the byte, one that a known key signed."""
    kid, header, signature = check_hashes(entry, keys)
    if not keys[kid].has_signed(header, signature):
        raise Failure(FALSE_SIGNATURE)


def check_hashes(entry: Json, keys: Mapping[str, PublicKey]) -> Signed:
    """All of that but the signature itself. Returns what it takes to check that."""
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
    body = entry.get("body")
    if body is not None and digest(body) != entry["body_hash"]:
        raise Failure("its body is not the one that was signed")
    return entry["kid"], header, entry["signature"]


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
