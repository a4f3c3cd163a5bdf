"""Deleting from SQLite, so that nothing of the text stays in its files."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from rollbook.store.base import Address, Unavailable
from rollbook.store.sqlite import connect

_AT_ONCE = 500
_CHECKPOINT_SECONDS = 10


class SqliteRemover:
    def __init__(self, path: Path) -> None:
        self._path = path

    def some_in(self, partition: str) -> list[Address]:
        query = "SELECT pk, sk FROM documents WHERE pk = ? LIMIT ?"
        with self._connection() as database:
            return [Address(*row) for row in database.execute(query, (partition, _AT_ONCE))]

    def remove(self, addresses: Sequence[Address]) -> None:
        started = time.monotonic()
        with self._connection() as database, database:
            database.execute("BEGIN IMMEDIATE")
            database.executemany("DELETE FROM documents WHERE pk = ? AND sk = ?", addresses)
        time.sleep(time.monotonic() - started)  # Writers poll for the lock, so leave it free.

    def scrub(self) -> None:
        """`secure_delete` would not do: a row that was once moved can leave a copy behind it."""
        self._empty_log()  # While that cannot be done, each try would add the whole database to it.
        with self._connection() as database:
            database.execute("VACUUM")
        self._empty_log()

    def _empty_log(self) -> None:
        """A checkpoint holds up writers while it waits for readers, so each try is brief."""
        give_up = time.monotonic() + _CHECKPOINT_SECONDS
        with self._connection() as database:
            database.execute("PRAGMA busy_timeout = 50")
            while database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                if time.monotonic() >= give_up:
                    raise Unavailable("SQLite: something is still using the write-ahead log")
                time.sleep(0.2)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(connect(self._path)) as database:
                yield database
        except sqlite3.DatabaseError as error:
            raise Unavailable(f"SQLite: {error}") from error
