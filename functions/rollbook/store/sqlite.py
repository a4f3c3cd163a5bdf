"""The store for a laptop: one SQLite file, which threads and processes may share."""

import json
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from queue import Empty, SimpleQueue

from rollbook.store.base import (
    ABSENT,
    PAGE_BYTES,
    Address,
    Change,
    Document,
    Unavailable,
    WriteConflict,
    to_text,
)
from rollbook.store.deadline import check_deadline

_LOCK_WAIT_SECONDS = 2
_SCHEMA = """
    CREATE TABLE IF NOT EXISTS documents (
        pk TEXT NOT NULL, sk TEXT NOT NULL, version INTEGER NOT NULL, data TEXT NOT NULL,
        PRIMARY KEY (pk, sk)
    )
"""
_PUT = "INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?)"


class SqliteStore:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._idle: SimpleQueue[sqlite3.Connection] = SimpleQueue()
        path.touch(mode=0o600)  # It holds the sealed bodies.
        with self._connection() as database:
            _use_write_ahead_log(database)
            database.execute(_SCHEMA)

    def get(self, addresses: Sequence[Address]) -> dict[Address, Document]:
        query = "SELECT version, data FROM documents WHERE pk = ? AND sk = ?"
        with self._connection() as database:
            return {
                address: Document(address, version, json.loads(data))
                for address in addresses
                for version, data in database.execute(query, address).fetchall()
            }

    def range(
        self, partition: str, low: str, high: str, *, page_size: int, descending: bool = False
    ) -> Iterator[Document]:
        query = f"""
            SELECT sk, version, data FROM documents WHERE pk = ? AND sk BETWEEN ? AND ? AND sk != ?
            ORDER BY sk {"DESC" if descending else "ASC"} LIMIT ?
        """
        last = ""
        while True:
            rows, size = [], 0
            bounds = (partition, low, high, last, page_size)
            with self._connection() as database, closing(database.execute(query, bounds)) as found:
                while size < PAGE_BYTES and (row := found.fetchone()):
                    rows.append(row)
                    size += len(row[-1])
            for last, version, data in rows:
                yield Document(Address(partition, last), version, json.loads(data))
            if len(rows) < page_size and size < PAGE_BYTES:
                return
            low, high = (low, last) if descending else (last, high)

    def commit(self, changes: Sequence[Change]) -> None:
        with self._connection() as database, database:
            database.execute("BEGIN IMMEDIATE")
            for address, expected, data in changes:
                if _version_of(database, address) != expected:
                    raise WriteConflict
                if data is not None:
                    database.execute(_PUT, (*address, expected + 1, to_text(data)))

    def advance(self, address: Address, by: int, low: int, high: int) -> int:
        with self._connection() as database, database:
            database.execute("BEGIN IMMEDIATE")
            found = _version_of(database, address)
            if low <= found <= high:
                database.execute(_PUT, (*address, found + by, "{}"))
            return found

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().close()

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        check_deadline()
        try:
            try:
                database = self._idle.get_nowait()
            except Empty:
                database = connect(self._path)
            try:
                yield database
            finally:
                self._idle.put(database)
        except sqlite3.DatabaseError as error:
            raise Unavailable(f"SQLite: {error}") from error


def connect(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(
        path, timeout=_LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False
    )
    database.execute("PRAGMA synchronous = FULL")  # An answered roll survives a power cut.
    return database


def _version_of(database: sqlite3.Connection, address: Address) -> int:
    query = "SELECT version FROM documents WHERE pk = ? AND sk = ?"
    found = database.execute(query, address).fetchone()
    return int(found[0]) if found else ABSENT


def _use_write_ahead_log(database: sqlite3.Connection) -> None:
    """SQLite will not wait for the lock that this takes, so two first starts at once could fail."""
    give_up = time.monotonic() + _LOCK_WAIT_SECONDS
    while True:
        try:
            database.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > give_up:
                raise
        time.sleep(0.01)
