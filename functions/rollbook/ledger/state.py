"""A campaign as of its latest entry."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, NamedTuple, Protocol

from typing_extensions import TypedDict

from rollbook.inputs.fields import Choice
from rollbook.inputs.model import Json
from rollbook.proof.chain import BEFORE_FIRST, Entry, Head
from rollbook.refusals import NotFound

SeedName = Literal["public", "hidden"]
SEED_NAMES: tuple[SeedName, ...] = ("public", "hidden")

Link = Literal["voided_by", "unsealed_by", "countered_by", "cited_by"]
LINKS: tuple[Link, ...] = ("voided_by", "unsealed_by", "countered_by", "cited_by")
Links = dict[str, int]
"""By link, the `seq` of the entry that made it."""


class Kind(StrEnum):
    CAMPAIGN_OPENED = "campaign_opened"
    SETTINGS_CHANGED = "settings_changed"
    KEY_ISSUED = "key_issued"
    KEY_REVOKED = "key_revoked"
    TOKEN_REPLACED = "token_replaced"
    ROLL = "roll"
    ROLL_VOIDED = "roll_voided"
    ENTRY_UNSEALED = "entry_unsealed"
    SEED_REVEALED = "seed_revealed"


class Role(Choice):
    VIEWER = "viewer"
    PLAYER = "player"
    AUDITOR = "auditor"
    GM = "gm"


class Settings(TypedDict):
    name: str
    house_rules: dict[str, dict[str, str]]
    players_enter_faces: bool


class Commitments(TypedDict):
    public: str
    hidden: str


class Campaign(NamedTuple):
    id: str
    opened_at: str
    settings: Settings
    commitments: Commitments
    head: Head
    latest_at: str

    @classmethod
    def unopened(cls, campaign_id: str) -> "Campaign":
        settings = Settings(name="", house_rules={}, players_enter_faces=False)
        commitments = Commitments(public="", hidden="")
        return cls(campaign_id, "", settings, commitments, Head(seq=0, hash=BEFORE_FIRST), "")


class Key(NamedTuple):
    id: str
    name: str
    role: str
    issued_at: str | None = None
    revoked_at: str | None = None


ADMIN = Key("admin", "admin", Role.GM)


class BodyWithheld(Exception):
    """A verifier's copy of the log lacks the body that was asked for."""


class Record(NamedTuple):
    """An entry, and the later entries that point at it."""

    entry: Entry
    links: Links

    @property
    def body(self) -> Json:
        if self.entry["body"] is None:
            raise BodyWithheld
        return self.entry["body"]


@dataclass(frozen=True)
class Draft:
    """An entry's kind and its body, still without `salt` and `by`."""

    kind: Kind
    body: Json

    @property
    def sealed(self) -> bool:
        return "visibility" in self.body


class State(Protocol):
    """Wherever the state is kept: the service's store, or the verifier's memory."""

    campaign: Campaign

    def key(self, key_id: str) -> Key | None: ...

    def put_key(self, key: Key) -> None: ...

    def record(self, seq: int) -> Record:
        """`seq` is in the log."""

    def put_links(self, seq: int, links: Links) -> None: ...


def find_record(state: State, seq: int) -> Record:
    last = state.campaign.head["seq"]
    if not 1 <= seq <= last:
        raise NotFound(f"There is no entry {seq}: the log ends at {last}.", code="no_such_entry")
    return state.record(seq)
