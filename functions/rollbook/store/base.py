"""The four calls that a store must answer."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, Protocol

import orjson

ABSENT = 0
"""The version of a document that does not exist."""
MAX_CHANGES = 100
"""In one commit: DynamoDB's limit on a transaction."""
PAGE_BYTES = 1024 * 1024
"""A page of a range ends once it is this large, as at DynamoDB."""
UNREADABLE = "unreadable"
"""The one field that a `forgiving` store gives a damaged document: what is left of its text."""


class Address(NamedTuple):
    partition: str
    sort: str


class Document(NamedTuple):
    address: Address
    version: int
    data: dict[str, Any]


class Change(NamedTuple):
    address: Address
    expected_version: int
    data: dict[str, Any] | None
    """What to put, at the next version; or `None`, to check the version and no more."""


class WriteConflict(Exception):
    """Another writer got there first. Nothing was written."""


class Unavailable(Exception):
    """No usable answer came. A write may have landed, or may land yet."""


class Store(Protocol):
    """Reads see every commit that has been answered, and may see part of one that has not.

    Every round trip starts with `check_deadline`, and ends within a few seconds.
    """

    def get(self, addresses: Sequence[Address]) -> dict[Address, Document]:
        """Those of the documents that exist."""

    def range(
        self, partition: str, low: str, high: str, *, page_size: int, descending: bool = False
    ) -> Iterator[Document]:
        """From `low` to `high`, both included, read a page at a time as the caller asks."""

    def commit(self, changes: Sequence[Change]) -> None:
        """All of the changes or none. No two may share an address."""

    def advance(self, address: Address, by: int, low: int, high: int) -> int:
        """Add to a version if it is from `low` to `high`, and either way return it as it was.

        This makes a counter of an empty document. Unlike commits, calls never abort each other.
        """


def to_text(data: dict[str, Any]) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def from_damaged_text(text: str | bytes) -> dict[str, Any]:
    """Never fails, and whatever it gives can be stored again."""
    raw = text if isinstance(text, bytes) else text.encode(errors="surrogatepass")
    with suppress(ValueError, RecursionError, orjson.JSONEncodeError):
        data = json.loads(raw)
        orjson.dumps(data)  # It refuses half a surrogate pair, and deep nesting.
        if isinstance(data, dict):
            return data
    return {UNREADABLE: raw.decode(errors="replace")}
