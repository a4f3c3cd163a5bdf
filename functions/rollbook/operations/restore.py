"""Putting a backup's campaigns into a deployment that lacks them.

Much may have happened since the backup. Its seeds may have been revealed, so they are always
rotated; and its tokens may have been revoked, so they are withdrawn unless the operator knows
better. Both are done in a staging store, and a campaign appears only with its last commit.
"""

import shutil
import tempfile
from collections.abc import Callable, Collection, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from rollbook.inputs.model import Json
from rollbook.operations.backup import DOCUMENTS, MASTER_SECRET
from rollbook.operations.checking import Checker, Condition
from rollbook.operations.deployment import Deployment, admin_context
from rollbook.operations.documents import all_but_the_head, data_at, in_chunks
from rollbook.operations.rebuild import CannotRebuild, rebuild
from rollbook.operations.replacement import adopt_master_secrets, held_master_secrets, usable
from rollbook.operations.rescue import export_of
from rollbook.operations.scratch import scratch_in
from rollbook.operations.seeds import Seeds, VaultWithSeeds
from rollbook.operations.signals import finishing_first
from rollbook.operations.source import source_in
from rollbook.operations.stored_secrets import CannotOperate, FileSecret
from rollbook.proof.keyring import Keyring
from rollbook.service import layout
from rollbook.service.deleting import leave_only
from rollbook.service.restores import note_restore
from rollbook.service.retry import with_retries
from rollbook.service.seeds import rotate_seeds
from rollbook.service.state import StoredState, is_deleted
from rollbook.service.transaction import Transaction
from rollbook.store.base import ABSENT, Change, Document, Store, WriteConflict
from rollbook.store.sqlite import SqliteStore

_SQLITE_HEADER = b"SQLite format 3\0"
_AT_ONCE = 25
"""As many entries as a batch holds, so they fit in one transaction."""

Export = Callable[[str, Iterator[Json]], None]
"""Given a damaged campaign's id, and the lines of an export of its sound part."""


class Result(Enum):
    RESTORED = auto()
    DELETION_RESTORED = auto()
    NOT_RESTORED = auto()
    THERE_ALREADY = auto()
    DELETED_THERE = auto()
    DELETED_ONLY_IN_BACKUP = auto()


class Outcome(NamedTuple):
    campaign: str
    result: Result
    condition: Condition | None = None
    """In the backup. One that is left alone is not checked."""
    restored_to: int | None = None
    """The last `seq` from the backup."""
    from_later_version: bool = False
    """Whether some of it was kept as the backup has it, since this version cannot check it."""

    @property
    def fault(self) -> str | None:
        return self.condition.fault if self.condition else None


class CorruptBackup(CannotOperate):
    """Raised last of all, since a campaign may be missing that nothing names."""


class _Taken(Exception):
    """The campaign has been opened or deleted in the deployment."""


def check_is_backup(folder: Path) -> None:
    for name in (DOCUMENTS, MASTER_SECRET):
        if not (folder / name).is_file():
            raise CannotOperate(f"{folder} is not a Rollbook backup: it has no {name}.")
    with (folder / DOCUMENTS).open("rb") as file:
        if file.read(len(_SQLITE_HEADER)) != _SQLITE_HEADER:
            raise CannotOperate(f"{file.name} is not a database. Is it still encrypted?")


def restore(
    folder: Path,
    deployment: Deployment,
    *,
    keep_tokens: bool,
    up_to_damage: bool = False,
    trusted: Collection[str] = (),
    export: Export | None = None,
) -> Generator[Outcome]:
    """A campaign that is there already is left alone, so this can be run again if cut short."""
    saved = FileSecret(folder / MASTER_SECRET)
    secrets = usable(saved.read(), saved.name)
    # Put off until it is needed, so that a restore which is stopped early has left no secret.
    adopt = cache(partial(adopt_master_secrets, deployment, secrets))
    with scratch_in(Path(tempfile.gettempdir())) as scratch:
        copy = scratch / "backup"  # SQLite writes beside a file even to read it.
        copy.touch(mode=0o600)
        shutil.copyfile(folder / DOCUMENTS, copy)
        with source_in(copy, scratch) as backup, closing(SqliteStore(scratch / "staging")) as stage:
            keyring = Keyring(held_master_secrets(deployment, secrets))
            restoring = _Restoring(
                backup=backup.store,
                staging=stage,
                store=deployment.store,
                keyring=keyring,
                checker=Checker(backup.store, keyring, trusted),
                adopt=adopt,
                keep_tokens=keep_tokens,
                up_to_damage=up_to_damage,
                export=export,
            )
            yield from map(restoring.campaign, backup.campaigns)
    adopt()
    if backup.corrupt:
        raise CorruptBackup(f"{folder / DOCUMENTS} is corrupt.")


@dataclass
class _Restoring:
    backup: Store
    staging: Store
    store: Store
    keyring: Keyring
    checker: Checker
    adopt: Callable[[], str]
    """Gives the deployment the backup's secrets, and returns its master secret."""
    keep_tokens: bool
    up_to_damage: bool
    export: Export | None

    def campaign(self, campaign: str) -> Outcome:
        try:
            self._check_is_free(campaign)
            condition = self.checker.check(campaign)
            return self._deletion(condition) if condition.deleted else self._log(condition)
        except _Taken:
            if is_deleted(self.store, campaign):
                return Outcome(campaign, Result.DELETED_THERE)
            if is_deleted(self.backup, campaign):
                return Outcome(campaign, Result.DELETED_ONLY_IN_BACKUP)
            return Outcome(campaign, Result.THERE_ALREADY)
        except CannotRebuild as why:
            return Outcome(campaign, Result.NOT_RESTORED, Condition(campaign, fault=str(why)))

    def _check_is_free(self, campaign: str) -> None:
        if self.store.get([layout.head(campaign), layout.deleted_listing(campaign)]):
            raise _Taken

    def _deletion(self, condition: Condition) -> Outcome:
        campaign = condition.campaign
        if condition.fault:
            return Outcome(campaign, Result.NOT_RESTORED, condition)
        entry = StoredState(self.backup, campaign).deletion
        assert entry

        def leave() -> None:
            transaction = Transaction(self.store)
            leave_only(transaction, entry)
            transaction.commit()

        self._write(campaign, leave)
        return Outcome(campaign, Result.DELETION_RESTORED, condition)

    def _log(self, condition: Condition) -> Outcome:
        campaign, rescue = condition.campaign, condition.rescue
        playable = not condition.fault or (self.up_to_damage and rescue and not rescue.obstacle)
        if not (playable or (rescue and self.export)):
            return Outcome(campaign, Result.NOT_RESTORED, condition)
        up_to, seeds = (rescue.last_seq, rescue.seeds) if rescue else (None, {})
        rebuilt = rebuild(
            self.backup, campaign, self.staging, keep_tokens=self.keep_tokens, up_to=up_to
        )
        if rescue and self.export:
            self.export(campaign, export_of(self.staging, campaign, self.keyring))
        if not playable:
            return Outcome(campaign, Result.NOT_RESTORED, condition)
        with finishing_first():  # Nothing here could remove half a campaign.
            self._rotate_seeds(campaign, seeds)
            staged = StoredState(self.staging, campaign)
            note_restore(staged, {"seq": rebuilt.last_seq, "at": staged.campaign.latest_at})
            self._move_in(campaign)
        later = bool(rebuilt.unknown_entries or rebuilt.unknown_documents)
        return Outcome(campaign, Result.RESTORED, condition, rebuilt.last_seq, later)

    def _rotate_seeds(self, campaign: str, seeds: Seeds) -> None:
        vault = partial(VaultWithSeeds, seeds)
        rotate_seeds(admin_context(self.staging, self.adopt(), campaign, vault))

    def _move_in(self, campaign: str) -> None:
        head, listing = layout.head(campaign), layout.listing(campaign)
        last = StoredState(self.staging, campaign).campaign.head["seq"]
        if self.store.get([layout.entry(campaign, last + 1)]):
            self._check_is_free(campaign)
            raise CannotRebuild("a restore of a later backup was begun here; finish that one")
        for some in in_chunks(all_but_the_head(self.staging, campaign), _AT_ONCE):
            self._write(campaign, partial(self._put, some, Change(head, ABSENT, None)))
        opened = Change(head, ABSENT, data_at(self.staging, head))
        self._put([Document(listing, ABSENT, {})], opened)

    def _put(self, documents: list[Document], no_head: Change) -> None:
        """Over whatever an unfinished restore left, but never over a campaign or a deletion."""
        left = self.store.get([each.address for each in documents])
        puts = [
            Change(address, left[address].version if address in left else ABSENT, data)
            for address, _, data in documents
        ]
        self.store.commit([*puts, no_head])

    def _write(self, campaign: str, commit: Callable[[], None]) -> None:
        def attempt() -> None:
            try:
                commit()
            except WriteConflict:
                self._check_is_free(campaign)
                raise

        with_retries(admin_context(self.store, self.adopt(), campaign), attempt)
