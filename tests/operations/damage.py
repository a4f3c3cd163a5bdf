"""Spoiling stored documents behind the stores' backs."""

import json
import sqlite3
from contextlib import closing

import boto3

from rollbook.service import layout


class SqliteRows:
    def __init__(self, file):
        self.file = file

    def run(self, query, *values):
        with closing(sqlite3.connect(self.file)) as database, database:
            return database.execute(query, values).fetchall()

    def sorts(self, campaign, prefix):
        query = "SELECT sk FROM documents WHERE pk = ? AND sk GLOB ? ORDER BY rowid"
        return [sort for (sort,) in self.run(query, layout.partition(campaign), f"{prefix}*")]

    def read(self, address):
        return self.run("SELECT data FROM documents WHERE pk = ? AND sk = ?", *address)[0][0]

    def write(self, address, text):
        self.run("REPLACE INTO documents VALUES (?, ?, 1, CAST(? AS TEXT))", *address, text)

    def remove(self, address):
        self.run("DELETE FROM documents WHERE pk = ? AND sk = ?", *address)

    def spoil(self, address, change):
        """`change` takes the text, and gives other text, bytes, or `None` to remove it."""
        text = change(self.read(address))
        self.remove(address) if text is None else self.write(address, text)

    def copy_to_table(self, table):
        """Text that is not UTF-8 becomes binary, and empty text no attribute at all."""
        client = boto3.client("dynamodb")
        for partition, sort, data in self.run("SELECT pk, sk, CAST(data AS BLOB) FROM documents"):
            item = {"pk": {"S": partition}, "sk": {"S": sort}}
            if data:
                value = {"B": data} if b"\xff" in data else {"S": data.decode()}
                item |= {"version": {"N": "1"}, "data": value}
            client.put_item(TableName=table, Item=item)


def rows_of(site):
    return SqliteRows(site.deployment.database)


def rows_in(backup):
    return SqliteRows(backup / "documents.sqlite3")


def gone(text):
    return None


def cut_short(text):
    return text[: len(text) // 2]


def not_utf8(text):
    return text.encode()[:-2] + b"\xff" + text.encode()[-2:]


def becoming(other):
    return lambda text: other


def with_fields(**fields):
    return lambda text: json.dumps(json.loads(text) | fields)


def without(field):
    return lambda text: json.dumps({k: it for k, it in json.loads(text).items() if k != field})


def falsely_signed(text):
    signature = json.loads(text)["signature"]
    return with_fields(signature=("B" if signature[0] == "A" else "A") + signature[1:])(text)
