"""Holding entries to the keys that were pinned, and deciding when to pin another."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import cast

from rollbook.client import alarms
from rollbook.client.asked import MISSHAPEN
from rollbook.client.base_connection import BaseConnection
from rollbook.client.errors import RollbookError
from rollbook.client.record import Record
from rollbook.client.remembered import MAX_ALARMS, Remembered, is_receipt
from rollbook.client.shapes import Json
from rollbook.proof.announcement import is_announced_by
from rollbook.proof.canonical import digest, sha256_hex
from rollbook.proof.chain import header_bytes
from rollbook.proof.signing import Jwks, PublicKey

MAX_KEYS = 100
_STALE_SECONDS = 1
"""How far a service's JWKS may lag behind the key that it signs with."""


class Signers:
    def __init__(
        self,
        connection: BaseConnection,
        campaign: str,
        record: Record,
        get_jwks: Callable[[], Awaitable[Json]],
    ) -> None:
        self._connection = connection
        self._campaign = campaign
        self._record = record
        self._get_jwks = get_jwks

    async def pin_first(self) -> None:
        jwks = await self._jwks()
        await self._record.edit(lambda remembered: remembered.pin_if_first(jwks))

    async def signed(self, entries: list[Json]) -> list[Json]:
        """The headers of those that a pinned key signed. Whatever is wrong raises an alarm."""
        keys, headers, found = _by_kid((await self._record.read()).keys), [], []
        doubted: set[str] = set()
        for entry in entries:
            await self._connection.give_way()
            try:
                if entry["kid"] not in keys and entry["kid"] not in doubted:
                    keys = await self._meet(entry)
                    doubted.add(entry["kid"])
                if entry["kid"] not in keys:
                    continue
                if not (fault := self._fault_in_header(entry, keys[entry["kid"]])):
                    headers.append(header_of(entry))
                    fault = _fault_in_body(entry)
            except MISSHAPEN:
                fault = "it does not have the shape of an entry"
            if fault:
                found.append(alarms.false_entry(entry, fault))
        await self._record.add(*found[:MAX_ALARMS])
        return headers

    async def knows(self, entry: Json) -> bool:
        return entry["kid"] in _by_kid((await self._record.read()).keys)

    def _fault_in_header(self, entry: Json, key: PublicKey) -> str | None:
        header = header_bytes(entry)
        if sha256_hex(header) != entry["hash"] or not key.has_signed(header, entry["signature"]):
            return "it is not as the service signed it"
        if entry["campaign"] != self._campaign or not is_receipt(entry):
            return "it is not one of this campaign's"
        return None

    async def _meet(self, entry: Json) -> dict[str, PublicKey]:
        """Returns the pinned keys, with this entry's signer if the old key has announced it."""
        kid, remembered = entry["kid"], await self._record.read()
        if _is_doubted(remembered, kid):
            return _by_kid(remembered.keys)
        jwks = await self._jwks_with(kid)

        def judge(remembered: Remembered) -> dict[str, PublicKey]:
            if kid not in _by_kid(remembered.keys) and not _is_doubted(remembered, kid):
                if kid in _by_kid(jwks["keys"]) and _announces(remembered.keys[0], jwks):
                    remembered.pin(jwks)
                    remembered.add(alarms.key_replaced(kid))
                else:
                    remembered.add(alarms.unannounced_key(entry, jwks["keys"]))
            return _by_kid(remembered.keys)

        return await self._record.edit(judge)

    async def _jwks_with(self, kid: str) -> Json:
        """One with no keys if none can be had, since to withhold it must not put an alarm off."""
        with suppress(RollbookError, *MISSHAPEN):
            if kid in _by_kid((jwks := await self._jwks())["keys"]):
                return jwks
            await self._connection.pause(_STALE_SECONDS)
            return await self._jwks()
        return {"keys": []}

    async def _jwks(self) -> Json:
        jwks = await self._get_jwks()
        keys = [PublicKey(jwk["x"]).jwk for jwk in jwks["keys"]]
        if not 0 < len(keys) <= MAX_KEYS:
            raise ValueError(f"the service lists no keys, or more than {MAX_KEYS}")
        return jwks | {"keys": keys}


def header_of(entry: Json) -> Json:
    """Enough to be a receipt."""
    return {name: entry[name] for name in alarms.RECEIPT_FIELDS}


def _fault_in_body(entry: Json) -> str | None:
    if entry["body"] is None:
        return None if entry["sealed"] else "its body was withheld, though it is not sealed"
    return None if digest(entry["body"]) == entry["body_hash"] else "its body is not the one signed"


def _by_kid(jwks: list[Json]) -> dict[str, PublicKey]:
    return {jwk["kid"]: PublicKey(jwk["x"]) for jwk in jwks}


def _is_doubted(remembered: Remembered, kid: str) -> bool:
    doubts = (each for each in remembered.open_alarms() if each["kind"] == "unannounced_key")
    return any(each["seen"][0].get("kid") == kid for each in doubts)


def _announces(jwk: Json, jwks: Json) -> bool:
    with suppress(*MISSHAPEN):
        return is_announced_by(PublicKey(jwk["x"]), cast("Jwks", jwks))
    return False
