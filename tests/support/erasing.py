"""Erasing deleted campaigns from any of the tests' stores, and seeing what is left."""

import sqlite3
from contextlib import closing

from rollbook.erasing.dynamodb import DynamoRemover
from rollbook.erasing.eraser import TRACES_SECONDS, Eraser
from rollbook.erasing.sqlite import SqliteRemover
from rollbook.store.base import Address
from rollbook.store.dynamodb import DynamoStore
from rollbook.store.sqlite import SqliteStore


class MemoryRemover:
    def __init__(self, store, at_once=10):
        self._store, self._at_once = store, at_once
        self.scrubs = 0

    def some_in(self, partition):
        return sorted(it for it in self._store.rows if it.partition == partition)[: self._at_once]

    def remove(self, addresses):
        self._store.remove([each for each in addresses if each in self._store.rows])

    def scrub(self):
        self.scrubs += 1


def remover_for(store):
    if isinstance(store, SqliteStore):
        return SqliteRemover(store._path)
    if isinstance(store, DynamoStore):
        return DynamoRemover(store._client, store._table)
    return MemoryRemover(store)


def erase_all(store, clock):
    clock.sleep(TRACES_SECONDS)
    eraser = Eraser(store, remover_for(store), clock)
    while eraser.erase_some():
        pass


def everything_in(store):
    """By address, each document's text."""
    if isinstance(store, SqliteStore):
        return rows_in(store._path)
    if isinstance(store, DynamoStore):
        items = store._client.scan(TableName=store._table)["Items"]
        return {Address(it["pk"]["S"], it["sk"]["S"]): it["data"]["S"] for it in items}
    return {address: text for address, (_, text) in store.rows.items()}


def rows_in(database):
    with closing(sqlite3.connect(database)) as connection:
        rows = connection.execute("SELECT pk, sk, data FROM documents").fetchall()
    return {Address(pk, sk): data for pk, sk, data in rows}
