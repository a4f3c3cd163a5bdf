"""A release's data folder and its backup open whole under today's code, and play goes on."""

import shutil
import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.releases.differences import differences
from tests.releases.scenes import play
from tests.releases.table import Table
from tests.releases.verifying import verify
from tests.releases.versions import TODAY
from tests.support.api import ADMIN_TOKEN, admin_of
from tests.support.cast import ATTACK, BRYN, DEFENDED, FROLON, KARL, counter

TOKEN_FROM_THE_FOLDER = {"ROLLBOOK_ADMIN_TOKEN": ""}
FREE_TO_CHANGE = {"summary", "steps"}
QUERIES = ("actor=frolon", "actor=dragon", "system=notation", "tag=wall", "outcome=defended")


class Stored(NamedTuple):
    data: Path
    backup: Path
    table: Table
    unanswered_attack: int
    seen: dict
    export: list


@pytest.fixture(scope="module")
def stored_by(tmp_path_factory):
    return cache(lambda release: _store(release, tmp_path_factory.mktemp("stored")))


def _store(release, folder):
    data, backup = folder / "data", folder / "backup"
    data.mkdir()
    (data / "admin-token").write_text(ADMIN_TOKEN)
    with release.serving(data, TOKEN_FROM_THE_FOLDER) as server:
        admin_of(server).open_campaign("another")
        table = Table.open(server)
        play(table, release)
        table.reveal_seeds()
        table.roll(table.ana, FROLON | {"visibility": "private"})
        attack = table.roll(table.gm, DEFENDED)["seq"]
        export = table.gm.export()
        stored = Stored(data, backup, table, attack, _seen(table, export[-1]["seq"]), export)
    # So that the seeds in use, and every signature so far, come from a retired secret.
    release.run("rollbook", "replace-signing-key", "--data", data)
    release.run("rollbook", "backup", backup, "--data", data)
    return stored


def _seen(table, last):
    """What everyone is told of the log up to `last`. A restore adds entries, and moves the head."""
    seen = {
        "campaigns": [each["id"] for each in table.admin.read_all("/v1/campaigns")],
        "keys": table.gm.read_all("keys"),
        "stats": table.viewer.read("stats") | {"covered": None},
        "former tokens": [seat.get().json.get("code") for seat in table.former],
        "replays": [_replayed(write) for write in table.writes],
    }
    for name, seat in table.seats.items():
        seen[f"{name}'s campaign"] = seat.read() | {"head": None, "commitments": None}
        for path in ("entries", *(f"rolls?{query}" for query in QUERIES)):
            seen[f"{name}'s {path}"] = [it for it in seat.read_all(path) if it["seq"] <= last]
    return seen


def _replayed(write):
    answer = write.seat.post(write.path, write.body, key=write.key)
    return {"status": answer.status, "body": answer.json}


def check_is_whole(stored, server):
    now = _seen(stored.table.at(server), stored.export[-1]["seq"])
    lost = list(differences(stored.seen, now, may_grow=True, ignoring=FREE_TO_CHANGE))
    assert not lost, "\n".join(lost)


def check_play_goes_on(stored, server):
    table = stored.table.at(server)
    table.roll(table.gm, counter(stored.unanswered_attack))
    play(table, TODAY)
    table.reveal_seeds()
    report = verify(TODAY, table.gm.export(), strict=True, receipts=stored.export)
    assert report["receipts"] == stored.export[-1]["seq"]


def test_the_data_folder_opens(release, stored_by, tmp_path):
    stored = stored_by(release)
    data = shutil.copytree(stored.data, tmp_path / "data")
    with TODAY.serving(data, TOKEN_FROM_THE_FOLDER) as server:
        check_is_whole(stored, server)
        check_play_goes_on(stored, server)


def test_the_backup_restores(release, stored_by, tmp_path):
    stored, data = stored_by(release), tmp_path / "data"
    TODAY.run("rollbook", "restore", stored.backup, "--data", data, "--keep-tokens")
    with TODAY.serving(data) as server:
        check_is_whole(stored, server)
        check_play_goes_on(stored, server)


def test_a_helper_is_found_in_rolls_that_the_release_did_not_index(
    first_release, stored_by, tmp_path
):
    stored = stored_by(first_release)
    helped = [it["seq"] for it in stored.export[1:] if "Bryn" in _helpers_in(it)]
    assert len(helped) == 3  # In an exchange, in a part of her own, and in Karl's part.

    def found(seat, order):
        return [it["seq"] for it in seat.read_all(f"rolls?actor=bryn&limit=2&order={order}")]

    data, restored = shutil.copytree(stored.data, tmp_path / "data"), tmp_path / "restored"
    TODAY.run("rollbook", "restore", stored.backup, "--data", restored, "--keep-tokens")
    for folder in (data, restored):
        with TODAY.serving(folder) as server:
            table = stored.table.at(server)
            assert found(table.ana, "asc") == helped
            newer = table.roll(table.ana, ATTACK | {"attacker": KARL | {"helpers": [BRYN]}})["seq"]
            # The latest entries are read whatever the index says, so put these behind them.
            table.write(table.gm, "rolls/batch", {"rolls": [FROLON] * 25})
            for seat in (table.ana, table.gm):
                assert found(seat, "asc") == found(seat, "desc")[::-1] == [*helped, newer]


def _helpers_in(entry):
    result = entry["body"].get("result", {})
    helpers = [result.get("helper", {}), *result.get("attacker", {}).get("helpers", [])]
    return [each.get("name") for each in helpers]


def test_todays_commands_look_after_the_data_folder(release, stored_by, tmp_path):
    stored, restored = stored_by(release), tmp_path / "restored"
    data = shutil.copytree(stored.data, tmp_path / "data")
    token = TODAY.run("rollbook", "replace-admin-token", "--data", data)
    assert token.strip() == (data / "admin-token").read_text().strip() != ADMIN_TOKEN
    TODAY.run("rollbook", "replace-signing-key", "--data", data)
    TODAY.run("rollbook", "backup", tmp_path / "backup", "--data", data)
    TODAY.run("rollbook", "restore", tmp_path / "backup", "--data", restored, "--keep-tokens")
    with TODAY.serving(restored) as server:
        check_is_whole(stored, server)


def test_a_damaged_store_is_reported(first_release, stored_by, tmp_path):
    stored = stored_by(first_release)
    data = shutil.copytree(stored.data, tmp_path / "data")
    with closing(sqlite3.connect(data / "rollbook.sqlite3")) as database, database:
        for pattern in ("index#%", "entry#%#links"):
            database.execute("DELETE FROM documents WHERE sk LIKE ?", [pattern])
    with first_release.serving(data) as server, pytest.raises(AssertionError) as report:
        check_is_whole(stored, server)
    report.match("actor=frolon")
    report.match("voided_by")


def test_a_lost_secret_is_reported(first_release, stored_by, tmp_path):
    stored = stored_by(first_release)
    data = shutil.copytree(stored.data, tmp_path / "data")
    newest, _retired = (data / "master-secret").read_text().split()
    (data / "master-secret").write_text(newest)
    with first_release.serving(data) as server, pytest.raises(AssertionError, match="secret_miss"):
        check_play_goes_on(stored, server)


def test_a_restore_that_forgets_idempotency_keys_is_reported(first_release, stored_by, tmp_path):
    stored, data = stored_by(first_release), tmp_path / "data"
    forgetting = 'if each.address != head and "request#" not in each.address.sort'
    broken = first_release.edited(
        tmp_path, ("operations/backup.py", "if each.address != head", forgetting)
    )
    broken.run("rollbook", "restore", stored.backup, "--data", data, "--keep-tokens")
    with first_release.serving(data) as server, pytest.raises(AssertionError, match="replays"):
        check_is_whole(stored, server)
