"""Which findings to list. Every entry is read whatever the filters, so they make none up."""

from collections.abc import Iterable
from typing import NamedTuple

from rollbook.inputs.fields import fold
from rollbook.review.names import likeness
from rollbook.review.shapes import Header


class About(NamedTuple):
    """Whom and what an entry is about."""

    names: Iterable[str | None]
    characters: Iterable[str | None]
    tags: Iterable[str] = ()


class Filters(NamedTuple):
    actor: str | None = None
    """It also finds the names that only look like this one."""
    character: str | None = None
    author: str | None = None
    """The id of the key whose findings are wanted."""
    tag: str | None = None
    since: str | None = None
    until: str | None = None
    """Both are timestamps as entries have them."""
    seqs: range | None = None

    def cover(self, header: Header) -> bool:
        return (
            (self.seqs is None or header.seq in self.seqs)
            and (not self.since or header.at >= self.since)
            and (not self.until or header.at < self.until)
        )

    def choose(self, header: Header, about: About) -> bool:
        names = filter(None, about.names)
        return (
            self.cover(header)
            and (not self.actor or likeness(self.actor) in map(likeness, names))
            and (not self.character or self.character.lower() in about.characters)
            and (not self.tag or fold(self.tag) in map(fold, about.tags))
        )
