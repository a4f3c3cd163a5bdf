"""A backup: a folder with a copy of every document, from either store, and the master secret.

The service may write while it is taken. Each campaign's head is copied first, so the log is whole
up to there, and a restore builds on nothing later. This is a stored format.
"""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, nullcontext, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from rollbook.operations.checking import Checker, Condition
from rollbook.operations.deployment import Deployment
from rollbook.operations.documents import all_but_the_head, in_chunks, is_of_an_invite, listed_in
from rollbook.operations.replacement import usable
from rollbook.operations.scratch import move_into_place, scratch_in
from rollbook.operations.source import Source, source_in, source_of
from rollbook.operations.stored_secrets import CannotOperate, FileSecret, StoredSecret
from rollbook.proof.keyring import Keyring
from rollbook.service import layout
from rollbook.service.published_keys import PublishedKeys, kids_in
from rollbook.service.state import is_deleted
from rollbook.store.base import ABSENT, Change, Document, Store
from rollbook.store.sqlite import SqliteStore
from rollbook.verify.report import FAULTS

# Not the name that `rollbook serve` looks for, since a backup is not safe to serve as it is.
DOCUMENTS = "documents.sqlite3"
MASTER_SECRET = "master-secret"

_AT_ONCE = 500


class Saved(NamedTuple):
    campaigns: list[Condition]
    from_corrupt_file: bool


def back_up(deployment: Deployment, folder: Path) -> Saved:
    """The folder appears whole or not at all. Of a damaged campaign it has what could be read."""
    if folder.exists():
        raise CannotOperate(f"{folder} is there already. Name a new folder for each backup.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    store, file = deployment.store, deployment.database
    with (
        scratch_in(folder.parent) as scratch,
        source_in(file, scratch, store) if file else nullcontext(source_of(store)) as source,
    ):
        draft = scratch / "backup"
        draft.mkdir(mode=0o700)
        copy, master_secret, conditions = _checked_copy(deployment, source, scratch)
        copy.rename(draft / DOCUMENTS)
        FileSecret(draft / MASTER_SECRET).revise(lambda _: master_secret)
        move_into_place(draft, folder)
    return Saved(conditions, source.corrupt)


def _checked_copy(
    deployment: Deployment, source: Source, scratch: Path
) -> tuple[Path, str, list[Condition]]:
    """The file, the master secret that goes with it, and what is in it.

    A campaign that is deleted meanwhile is taken again, and so, once, is one that seems damaged: it
    may have been caught in the middle of a commit. That goes into a new file, with the others
    from the last, so that no text of a deleted one stays behind.
    """
    live, campaigns = source.store, source.campaigns
    found: dict[str, Condition] = {}
    wanted, earlier = set(campaigns), live
    with ExitStack() as files:
        for turn in count():
            file = scratch / f"copy-{turn}"
            copy = files.enter_context(closing(SqliteStore(file)))
            deleted = set(listed_in(live, layout.DELETED))
            # These go first, so that even a backup that has been cut short names what it lost.
            _add(
                copy,
                live.get([layout.listing(it) for it in campaigns if it not in deleted]).values(),
            )
            for campaign in campaigns:
                _add(copy, _documents_of(live if campaign in wanted else earlier, campaign))
            # Read now, so that it has every secret that the documents name.
            master_secret = _latest_master_secret(deployment.master_secret, live)
            checker = Checker(copy, Keyring(master_secret))
            found |= {it: checker.check(it) for it in campaigns if it in wanted}
            wanted = {it for it in campaigns if turn == 0 and (found[it].fault or found[it].flawed)}
            wanted |= {
                it
                for it in found.keys() & listed_in(live, layout.DELETED)
                if not (it in deleted and found[it].deleted) and is_deleted(live, it)
            }
            if not wanted:
                break
            earlier = copy
    if Path(f"{file}-wal").exists():  # SQLite closes without a word if it cannot move that in.
        raise CannotOperate(f"The backup could not be finished in {scratch.parent}. Is it full?")
    return file, master_secret, list(found.values())


def _documents_of(store: Store, campaign: str) -> Iterator[Document]:
    deleted = is_deleted(store, campaign)
    yield from store.get([layout.head(campaign)]).values()
    if deleted:
        yield Document(layout.deleted_listing(campaign), ABSENT, {})
    else:
        yield from (each for each in all_but_the_head(store, campaign) if not is_of_an_invite(each))


def _add(copy: Store, documents: Iterable[Document]) -> None:
    for some in in_chunks(documents, _AT_ONCE):
        copy.commit([Change(each.address, ABSENT, each.data) for each in some])


def _latest_master_secret(stored: StoredSecret, store: Store) -> str:
    """A text that lacks a published key may be from just before that key was added."""
    published: set[str] = set()
    with suppress(*FAULTS):  # No backup has that document, so its damage must not stop one.
        published = {*kids_in(PublishedKeys(store).read() or {"keys": []})}
    text = usable(stored.read(), stored.name)
    if not published <= {*kids_in(Keyring(text).jwks)}:
        stored.wait_for_changes()
        return usable(stored.read(), stored.name)
    return text
