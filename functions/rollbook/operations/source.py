"""What a backup or a restore copies from."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from rollbook.operations.documents import listed_in
from rollbook.operations.salvage import campaigns_in, is_corrupt, salvage
from rollbook.service import layout
from rollbook.store.base import Store
from rollbook.store.sqlite import SqliteStore


class Source(NamedTuple):
    store: Store
    campaigns: list[str]
    """The deleted ones too."""
    corrupt: bool = False
    """Then `store` has what could be read, and a whole campaign may be gone without a trace."""


def source_of(store: Store, unlisted: Iterable[str] = ()) -> Source:
    # In this order, so that one which is deleted meanwhile is in one list or the other.
    listed = [*listed_in(store, layout.DIRECTORY), *listed_in(store, layout.DELETED)]
    return Source(store, sorted({*listed, *unlisted}))


@contextmanager
def source_in(file: Path, scratch: Path, store: Store | None = None) -> Iterator[Source]:
    """`store` is the file's, if it is a deployment's and not a backup's."""
    if corrupt := is_corrupt(file):
        salvage(file, file := scratch / "salvaged")
    if store and not corrupt:
        # What has no head there is left from a restore that was killed.
        yield source_of(store, campaigns_in(file, headless_too=False))
    else:
        with closing(SqliteStore(file, forgiving=True)) as opened:
            yield source_of(opened, campaigns_in(file, headless_too=True))._replace(corrupt=corrupt)
