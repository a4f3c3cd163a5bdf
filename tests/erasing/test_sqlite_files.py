"""What is left in SQLite's files, as bytes."""

import random
import sqlite3
import time
from contextlib import closing

import pytest

from rollbook.erasing import sqlite as erasing
from rollbook.service import layout
from rollbook.store.base import Unavailable
from rollbook.store.sqlite import SqliteStore
from tests.support.api import admin_of
from tests.support.audit import verified
from tests.support.cast import FROLON
from tests.support.erasing import erase_all, everything_in, rows_in
from tests.support.server import serving

TELLTALE = "Morfydd"


@pytest.fixture
def store(tmp_path):
    with closing(SqliteStore(tmp_path / "rollbook.sqlite3")) as store:
        yield store


def files_that_tell(folder):
    return [it.name for it in folder.iterdir() if TELLTALE.encode() in it.read_bytes()]


def play_side_by_side(gm, neighbour, rolls):
    chance, morfydd = random.Random(0), gm.invite(TELLTALE)
    gm.make_invite(name=TELLTALE)
    for _ in range(rolls):
        morfydd.roll(FROLON | {"metadata": {"note": TELLTALE * chance.randrange(1, 280)}})
        neighbour.roll(FROLON)


def test_no_text_stays_in_the_database_or_its_log(admin, gm, store, clock, tmp_path):
    neighbour = admin.open_campaign("rheged")
    play_side_by_side(gm, neighbour, 40)
    admin.delete_campaign().expect(202)
    assert files_that_tell(tmp_path)
    erase_all(store, clock)
    assert files_that_tell(tmp_path) == []
    assert verified(neighbour).entries == 42


def test_a_damaged_document_is_erased_like_any_other(admin, gm, store, clock):
    with closing(sqlite3.connect(store._path)) as database, database:
        database.execute("UPDATE documents SET data = x'ff00' WHERE sk LIKE 'entry#%'")
    admin.delete_campaign().expect(202)
    erase_all(store, clock)
    assert len(everything_in(store)) == 2


def test_a_reader_that_pins_the_log_puts_off_the_end(admin, gm, store, clock, monkeypatch):
    monkeypatch.setattr(erasing, "_CHECKPOINT_SECONDS", 0)
    gm.invite(TELLTALE)
    admin.delete_campaign().expect(202)
    with closing(erasing.connect(store._path)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM documents").fetchone()
        sizes = set()
        for _ in range(3):
            with pytest.raises(Unavailable, match="write-ahead log"):
                erase_all(store, clock)
            sizes.add(store._path.with_suffix(".sqlite3-wal").stat().st_size)
    assert len(sizes) == 1
    assert layout.erasing(gm.campaign, "contents") in everything_in(store)
    erase_all(store, clock)
    assert files_that_tell(store._path.parent) == []


def test_a_log_that_is_in_use_for_a_moment_is_waited_for(gm, store, monkeypatch):
    with closing(erasing.connect(store._path)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM documents").fetchone()
        monkeypatch.setattr(time, "sleep", lambda seconds: reader.execute("COMMIT"))
        erasing.SqliteRemover(store._path).scrub()
    assert store._path.with_suffix(".sqlite3-wal").stat().st_size == 0


def test_a_killed_server_finishes_when_it_starts_again_despite_damage(tmp_path, rollbook_command):
    data = tmp_path / "data"
    with serving(data, command=rollbook_command) as server:
        admin = admin_of(server, "demo")
        admin.invite(TELLTALE).roll(FROLON)
        admin.delete_campaign().expect(202)
    with closing(sqlite3.connect(data / "rollbook.sqlite3")) as database, database:
        database.execute("UPDATE documents SET data = '{' WHERE pk = ?", [layout.ERASING])
    with serving(data, "--no-demo", command=rollbook_command) as server:
        give_up = time.monotonic() + 30
        while layout.erasing("demo", "contents") in rows_in(data / "rollbook.sqlite3"):
            assert time.monotonic() < give_up
            time.sleep(0.05)
        assert files_that_tell(data) == []
        admin_of(server, "demo").get().expect(410)
