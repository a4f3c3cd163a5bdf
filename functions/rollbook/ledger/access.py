"""Who may do what, and who may read what."""

from collections.abc import Callable
from typing import Literal, NamedTuple, NotRequired, cast

from typing_extensions import TypedDict

from rollbook.ledger.state import ADMIN, Key, Record, Role
from rollbook.refusals import Forbidden, NotSealed
from rollbook.rules.request import Link, Visibility


class Who(NamedTuple):
    """The keys that may write some kind of entry, or call some route."""

    in_words: str
    includes: Callable[[Key], bool]

    def check(self, key: Key) -> None:
        if not self.includes(key):
            raise Forbidden(f"Only {self.in_words} may do that, and this key's role is {key.role}.")


def reads_everything(key: Key) -> bool:
    return key.role in (Role.GM, Role.AUDITOR)


ANY_KEY = Who("any key", lambda key: True)
PLAYER_OR_GM = Who("a player or a gm", lambda key: key.role in (Role.PLAYER, Role.GM))
GM_OR_AUDITOR = Who("a gm or an auditor", reads_everything)
GM = Who("a gm", lambda key: key.role == Role.GM)
ADMIN_ONLY = Who("the admin token", lambda key: key.id == ADMIN.id)


class Author(TypedDict):
    """The key that wrote an entry, as it was then."""

    name: str
    role: Role
    via: NotRequired[str]
    """`admin`, if the admin token acted as this key."""


class Caller(NamedTuple):
    key: Key
    via: str | None = None
    """Who acted in the key's name, if it was not the key's own token."""

    def as_author(self) -> Author:
        by = Author(name=self.key.name, role=self.key.role)
        return {**by, "via": self.via} if self.via else by


class Secrecy(TypedDict):
    """The fields that make a body sealed, and say who besides the GM may read it."""

    visibility: NotRequired[Literal["private", "blind"]]
    reader: NotRequired[str]
    shared_with: NotRequired[str]


def secrecy(visibility: str, reader: str, shared_with: str | None = None) -> Secrecy:
    if visibility == Visibility.PUBLIC:
        return {}
    if visibility == Visibility.PRIVATE:
        private = Secrecy(visibility="private", reader=reader)
        return {**private, "shared_with": shared_with} if shared_with else private
    return cast("Secrecy", {"visibility": visibility})


UNSEALED_BY = Link("unsealed_by", "the entry that opened this one to all", NotSealed)


def is_open(record: Record) -> bool:
    return not record.entry["sealed"] or UNSEALED_BY.name in record.links


def may_read(key: Key, record: Record) -> bool:
    """Whether `key` may read the entry's body. Nothing else decides this."""
    return is_open(record) or reads_everything(key) or key.id in readers_of(record)


def readers_of(record: Record) -> list[str]:
    """The ids of the keys for whom it is private."""
    return [record.body[field] for field in ("reader", "shared_with") if field in record.body]


def visibility_of(record: Record) -> str:
    """As it is now: an entry that has been unsealed is public."""
    return Visibility.PUBLIC if is_open(record) else str(record.body["visibility"])
