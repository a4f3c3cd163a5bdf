"""A client for a Rollbook service. Every call is retried, and a retry never rolls twice."""

from rollbook.client.errors import (
    Conflict,
    Forbidden,
    Invalid,
    NotFound,
    RateLimited,
    RollbookError,
    Unauthenticated,
    Unavailable,
)
from rollbook.client.rollbook import Rollbook
from rollbook.client.shapes import Campaign, Character, Entry, IssuedKey, Key, Opened, Review, Stats

__all__ = [
    "Campaign",
    "Character",
    "Conflict",
    "Entry",
    "Forbidden",
    "Invalid",
    "IssuedKey",
    "Key",
    "NotFound",
    "Opened",
    "RateLimited",
    "Review",
    "Rollbook",
    "RollbookError",
    "Stats",
    "Unauthenticated",
    "Unavailable",
]
