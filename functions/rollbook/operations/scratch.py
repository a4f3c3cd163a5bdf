"""Private folders for unfinished work, which may hold secrets and so must not outlast it."""

import os
import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

PREFIX = ".rollbook-unfinished-"
_LOCK = "lock"


@contextmanager
def scratch_in(parent: Path) -> Iterator[Path]:
    """An empty folder, which goes at the end. So do any that killed commands left in `parent`."""
    for left in parent.glob(f"{PREFIX}*/work"):
        with suppress(OSError, sqlite3.Error):  # It is in use, or another user's.
            _lock(left.parent).close()
            shutil.rmtree(left.parent)
    folder = parent / f"{PREFIX}{secrets.token_hex(8)}"
    try:
        folder.mkdir(mode=0o700)
        (folder / _LOCK).touch(mode=0o600)
        with closing(_lock(folder)):
            work = folder / "work"  # Made only now, so that nobody takes it for abandoned.
            work.mkdir(mode=0o700)
            try:
                yield work
            finally:
                shutil.rmtree(work, ignore_errors=True)
    finally:
        shutil.rmtree(folder, ignore_errors=True)  # Also if a signal cut the removal above short.


def _lock(folder: Path) -> sqlite3.Connection:
    """SQLite's locks work on every system, and end with their process however it dies."""
    lock = sqlite3.connect(f"{(folder / _LOCK).absolute().as_uri()}?mode=rw", uri=True, timeout=0)
    try:
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        lock.close()
        raise OSError(f"cannot lock {folder}: {error}") from error
    return lock


def move_into_place(draft: Path, final: Path) -> None:
    """In one step, which a power cut will not undo."""
    draft.replace(final)
    if os.name == "posix":
        descriptor = os.open(final.parent, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
