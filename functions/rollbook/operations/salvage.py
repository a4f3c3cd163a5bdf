"""Getting every row that can still be read out of a SQLite file, however corrupt its pages are.

A store reads through the file's index, where one bad page can hide many campaigns. This walks the
table itself, and puts what it finds in a new file, where the damage is only rows that are missing.
"""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from rollbook.operations.stored_secrets import CannotOperate
from rollbook.service import layout
from rollbook.store.base import Unavailable
from rollbook.store.sqlite import SqliteStore

_KEY = re.compile(b"[!-~]+")
_BAD_KEYS = """
    SELECT count(*) FROM documents
    WHERE typeof(pk) != 'text' OR typeof(sk) != 'text' OR pk || sk GLOB '*[^!-~]*'
"""
_ROW = "SELECT rowid, pk, sk, data FROM documents WHERE rowid >= ? ORDER BY rowid LIMIT 1"
_KEEP = "INSERT OR IGNORE INTO documents VALUES (CAST(? AS TEXT), CAST(? AS TEXT), 1, ?)"
_LAST_ROWID = 2**63 - 1
_CORRUPTION = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_TOOBIG)
"""The last comes of a row whose length is garbage."""


class _Corrupt(Exception):
    pass


def is_corrupt(file: Path) -> bool:
    with _reading(file) as database, suppress(_Corrupt):
        sound = next(_rows(database, "PRAGMA integrity_check(1)")) == (b"ok",)
        return not sound or next(_rows(database, _BAD_KEYS)) != (0,)
    return True


def campaigns_in(file: Path, *, headless_too: bool) -> list[str]:
    """Of a sound file, by their partitions, so that one is found even if its listing is lost."""
    query = "SELECT DISTINCT pk FROM documents WHERE pk GLOB ? AND (sk = ? OR ?)"
    with _reading(file) as database:
        found = database.execute(query, (*layout.head("*"), headless_too))
        return [partition.decode().removeprefix(layout.partition("")) for (partition,) in found]


def salvage(file: Path, into: Path) -> None:
    SqliteStore(into).close()
    with _reading(file) as database, closing(sqlite3.connect(into)) as copy, copy:
        try:
            next(_rows(database, "SELECT count(*) FROM sqlite_master"))
        except _Corrupt:
            raise CannotOperate(
                "The database's first page is corrupt: none of it can be read."
            ) from None

        def keep(partition: object, sort: object, data: object) -> None:
            if all(isinstance(it, bytes) and _KEY.fullmatch(it) for it in (partition, sort)):
                copy.execute(
                    _KEEP,
                    (partition, sort, data or b""),
                )

        found = set()
        for rowid, *row in _by_the_table(database):
            found.add(rowid)
            keep(*row)
        with suppress(_Corrupt):  # The index may lead to more, or at least name what is lost.
            for rowid, partition, sort in _rows(database, "SELECT rowid, pk, sk FROM documents"):
                keep(partition, sort, None if rowid in found else _data_of(database, rowid))


def _by_the_table(database: sqlite3.Connection) -> Iterator[tuple[Any, ...]]:
    """It feels for the far side of a bad page in steps that slowly grow, as there may be none."""
    last_good, wanted = 0, 1
    while wanted < _LAST_ROWID:
        try:
            row = next(_rows(database, _ROW, wanted), None)
        except _Corrupt:
            wanted += 1 + (wanted - last_good) // 100
            continue
        if row is None:
            return
        yield row
        last_good = max(row[0], wanted)
        wanted = last_good + 1


def _data_of(database: sqlite3.Connection, rowid: int) -> object:
    with suppress(_Corrupt):
        for (data,) in _rows(database, "SELECT data FROM documents WHERE rowid = ?", rowid):
            return data
    return None


def _rows(database: sqlite3.Connection, query: str, *values: int) -> Iterator[tuple[Any, ...]]:
    """A lock or an I/O error is no corruption, so nothing is given up for lost on its account."""
    try:
        yield from database.execute(query, values)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF in _CORRUPTION:
            raise _Corrupt from error
        raise


@contextmanager
def _reading(file: Path) -> Iterator[sqlite3.Connection]:
    """As of one moment, whoever else is writing."""
    try:
        with closing(sqlite3.connect(file, isolation_level=None)) as database:
            database.text_factory = bytes
            # Without the pragma, SQLite reads nothing of a file that has been cut short.
            database.executescript("PRAGMA writable_schema = ON; PRAGMA query_only = ON; BEGIN")
            yield database
    except sqlite3.DatabaseError as error:
        raise Unavailable(f"SQLite: {error}") from error
