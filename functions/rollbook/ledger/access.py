"""Who may write what, and who may read what."""

from typing import NamedTuple

from rollbook.inputs.model import Json
from rollbook.ledger.state import ADMIN, Key, Kind, Record, Role
from rollbook.refusals import Forbidden
from rollbook.rules.request import Visibility


class Caller(NamedTuple):
    key: Key
    via: str | None = None
    """Who acted in the key's name, if it was not the key's own token."""

    def as_author(self) -> Json:
        """The `by` of a body."""
        by = {"name": self.key.name, "role": self.key.role}
        return {**by, "via": self.via} if self.via else by


def check_may_write(key: Key, kind: str) -> None:
    if kind == Kind.CAMPAIGN_OPENED and key.id != ADMIN.id:
        raise Forbidden("Only the admin token may open a campaign.")
    if kind == Kind.ROLL and key.role not in (Role.PLAYER, Role.GM):
        raise Forbidden(f"Only a player or a gm may roll, and this key's role is {key.role}.")
    if kind != Kind.ROLL and key.role != Role.GM:
        raise Forbidden(f"Only a gm may do that, and this key's role is {key.role}.")


def reads_everything(key: Key) -> bool:
    return key.role in (Role.GM, Role.AUDITOR)


def is_open(record: Record) -> bool:
    return not record.entry["sealed"] or "unsealed_by" in record.links


def may_read(key: Key, record: Record) -> bool:
    """Whether `key` may read the entry's body. Nothing else decides this."""
    return is_open(record) or reads_everything(key) or record.body.get("reader") == key.id


def secrecy(visibility: str, reader: str | None = None) -> Json:
    """The fields that make a body sealed, and say who besides the GM may read it."""
    if visibility == Visibility.PUBLIC:
        return {}
    if visibility == Visibility.PRIVATE:
        return {"visibility": visibility, "reader": reader}
    return {"visibility": visibility}


def visibility_of(record: Record) -> str:
    """As it is now: an entry that has been unsealed is public."""
    return Visibility.PUBLIC if is_open(record) else str(record.body["visibility"])
