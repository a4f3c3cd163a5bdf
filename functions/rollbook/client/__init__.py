"""A client for a Rollbook service. Every call is retried, and a retry never rolls twice."""

from rollbook.client.alarms import Alarm
from rollbook.client.async_rollbook import AsyncRollbook
from rollbook.client.errors import (
    CampaignDeleted,
    Conflict,
    Forbidden,
    Invalid,
    NotFound,
    RateLimited,
    RollbookError,
    Unauthenticated,
    Unavailable,
)
from rollbook.client.memory import FileMemory, Memory
from rollbook.client.rollbook import Rollbook
from rollbook.client.shapes import (
    Campaign,
    Character,
    Entry,
    FeedAddress,
    Invite,
    IssuedKey,
    Key,
    NewInvite,
    Opened,
    Review,
    Stats,
)

__all__ = [
    "Alarm",
    "AsyncRollbook",
    "Campaign",
    "CampaignDeleted",
    "Character",
    "Conflict",
    "Entry",
    "FeedAddress",
    "FileMemory",
    "Forbidden",
    "Invalid",
    "Invite",
    "IssuedKey",
    "Key",
    "Memory",
    "NewInvite",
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
