import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from rollbook.operations.backup import back_up
from rollbook.operations.deployment import documents_in
from rollbook.operations.restore import restore
from rollbook.service import layout
from rollbook.store.base import Unavailable
from tests.operations.deployments import Interfering, at, rollbook
from tests.support.audit import audited, verified
from tests.support.cast import DEFENDED, DRAGON, FROLON, KARL, counter, exchange, part

PRIVATE = FROLON | {"visibility": "private"}


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "backups" / "monday"


def play(admin):
    """An evening with all that needs no sheet or call. Returns the GM's seat and Ana's."""
    gm = admin.open_campaign()
    ana, bob = gm.invite("Ana"), gm.invite("Bob")
    gm.send("PATCH", "", {"players_enter_faces": True}).expect(200)
    ana.roll(FROLON, key="first")
    ana.post("rolls/batch", {"rolls": [PRIVATE, FROLON, PRIVATE]}).expect(201)
    attack = gm.roll(DEFENDED)["seq"]
    gm.post(f"entries/{gm.roll(counter(attack))['seq']}/void", {"reason": "oops"}).expect(201)
    blind = gm.roll(part("defender", DRAGON, visibility="blind"))
    gm.roll(exchange(ana.roll(part("attacker", KARL)), blind))
    gm.post(f"entries/{blind['seq']}/unseal").expect(201)
    gm.post(f"keys/{bob.id}/token").expect(201)
    gm.send("DELETE", f"keys/{bob.id}").expect(200)
    return gm, ana


def views(seat):
    return [seat.read_all(path) for path in ("rolls", "rolls?actor=frolon", "rolls?actor=dragon")]


@pytest.mark.parametrize(("source", "target"), [("laptop", "aws"), ("aws", "laptop")])
def test_a_campaign_comes_back_as_it_was_from_either_store_to_the_other(
    sites, folder, source, target
):
    old, new = getattr(sites, source)("old"), getattr(sites, target)("new")
    seats = play(old.start())
    logs = [seat.read_all("entries") for seat in seats]

    assert "1 campaign " in old.run("backup", folder).stdout
    said = new.run("restore", folder, "--keep-tokens").stdout

    gm, ana = moved = at(new, *seats)
    assert f"hen-ogledd: restored up to entry {len(logs[0])}." in said
    assert [seat.read_all("entries")[:-2] for seat in moved] == logs
    assert list(map(views, moved)) == list(map(views, seats))
    assert gm.read_all("keys") == seats[0].read_all("keys")
    assert [each["id"] for each in new.start().read_all("/v1/campaigns")] == ["hen-ogledd"]
    assert ana.post("rolls", FROLON, key="first").expect(200)["seq"] < len(logs[0])
    ana.roll(FROLON)
    assert len(verified(gm).signers) == 2  # The new deployment's own key signs from now on.


def test_a_seed_that_was_revealed_after_the_backup_is_never_rolled_under(sites, laptop, folder):
    gm = laptop.start().open_campaign()
    laptop.run("backup", folder)
    known = [gm.read()["commitments"]]
    receipt = gm.roll(FROLON)
    gm.post("seeds/rotate").expect(201)
    known.append(gm.read()["commitments"])

    new = sites.laptop("new")
    assert "seeds have been rotated" in new.run("restore", folder).stdout

    admin = new.start()
    for visibility in ("public", "blind"):
        drawn = admin.roll(FROLON | {"visibility": visibility})["body"]["draw"]["commitment"]
        assert drawn not in json.dumps(known)
    verified(admin)
    assert audited(admin.export(), receipts=[receipt]).failure.seq == receipt["seq"]


def test_a_token_that_was_revoked_after_the_backup_does_not_come_back(sites, laptop, folder):
    gm = laptop.start().open_campaign()
    cheat = gm.invite("Cheat")
    laptop.run("backup", folder)
    gm.send("DELETE", f"keys/{cheat.id}").expect(200)

    new = sites.laptop("new")
    assert "No key's token works" in new.run("restore", folder).stdout

    for seat in at(new, gm, cheat):
        seat.get().expect(401)
    token = new.start().post(f"keys/{gm.id}/token").expect(201)["token"]
    at(new, replace(gm, token=token))[0].roll(FROLON)


def test_a_new_folder_takes_the_backups_signing_key(laptop, folder, tmp_path):
    laptop.start().open_campaign()
    laptop.run("backup", folder)
    before = {file: file.read_bytes() for file in folder.iterdir()}
    rollbook("restore", folder, "--data", tmp_path / "new")
    secret = (tmp_path / "new" / "master-secret").read_text()
    assert secret.strip() == laptop.deployment.master_secret.read()
    assert {file: file.read_bytes() for file in folder.iterdir()} == before
    assert [path.stat().st_mode & 0o077 for path in (folder, *before)] == [0, 0, 0]


def test_what_is_written_during_a_backup_leaves_no_trace_in_the_restore(sites, laptop, folder):
    gm = laptop.start().open_campaign()
    ana = gm.invite("Ana")
    secret = ana.roll(PRIVATE)["seq"]

    def go_on_playing(seat):
        seat.roll(FROLON, key="later")
        seat.post(f"entries/{secret}/unseal").expect(201)
        seat.post(f"entries/{secret}/void", {"reason": "oops"}).expect(201)
        seat.post("seeds/rotate").expect(201)
        seat.send("DELETE", f"keys/{ana.id}").expect(200)

    def meanwhile(partition, *_):
        if partition == layout.partition(gm.campaign):
            go_on_playing(gm)

    busy = Interfering(laptop.deployment.store, "range", meanwhile)
    back_up(replace(laptop.deployment, store=busy), folder)
    new = sites.laptop("new")
    new.run("restore", folder, "--keep-tokens")

    gm, revoked = at(new, gm, ana)
    assert gm.read()["head"]["seq"] == secret + 2
    revoked.get().expect(401)
    go_on_playing(gm)
    assert verified(gm).rolls["redrawn"] == 2


def test_a_restore_that_is_cut_short_shows_nothing_and_can_be_run_again(sites, laptop, folder):
    play(laptop.start())
    laptop.run("backup", folder)
    new = sites.laptop("new")

    def fail_at_the_last(changes):
        if any(each.address == layout.listing("hen-ogledd") for each in changes):
            raise Unavailable

    failing = Interfering(new.deployment.store, "commit", fail_at_the_last)
    with pytest.raises(Unavailable):
        list(restore(folder, replace(new.deployment, store=failing), keep_tokens=False))

    new.start().get().expect(404)
    new.run("restore", folder)
    new.start().roll(FROLON)
    verified(new.start())


def test_a_live_campaign_is_never_overwritten(laptop, folder):
    gm = laptop.start().open_campaign()
    laptop.run("backup", folder)
    gm.roll(FROLON)

    def everything():
        documents = documents_in(laptop.deployment.store, layout.partition(gm.campaign))
        return list(documents), laptop.deployment.master_secret.read()

    before = everything()
    assert "there already" in laptop.run("restore", folder).stdout
    assert everything() == before


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        ("DELETE FROM documents WHERE sk = 'entry#000000000002'", "entry 2 is missing"),
        ("DELETE FROM documents WHERE sk = 'entry#000000000003'", "entry 3 is missing"),
        ("DELETE FROM documents WHERE sk = 'head'", "head is missing"),
        (
            "UPDATE documents SET data = replace(data, 'Frolon', 'Karl') WHERE 1",
            "3 has been altered",
        ),
        (
            "UPDATE documents SET data = replace(data, 'kid\":\"', 'kid\":\"x') WHERE sk = 'head'",
            "lacks",
        ),
    ],
)
def test_a_damaged_campaign_is_named_and_the_rest_are_restored(
    sites, laptop, folder, damage, fault
):
    for name in ("damaged", "sound"):
        laptop.start().open_campaign(name).roll(FROLON)
    laptop.run("backup", folder)
    with closing(sqlite3.connect(folder / "documents.sqlite3")) as database, database:
        database.execute(f"{damage} AND pk = 'campaign#damaged'")

    new = sites.laptop("new")
    assert fault in new.run("restore", folder, exit_code=1).stderr
    assert [each["id"] for each in new.start().read_all("/v1/campaigns")] == ["sound"]


def test_a_table_from_point_in_time_recovery_can_be_backed_up(sites, folder):
    recovered, live = sites.aws("recovered"), sites.aws("live")
    live.deployment.master_secret.revise(lambda _: recovered.deployment.master_secret.read())
    receipt = recovered.start().open_campaign().roll(FROLON)

    live.run("backup", folder, "--table", "recovered")
    live.run("restore", folder)

    assert live.start().read(f"entries/{receipt['seq']}") == receipt


def test_a_backup_overwrites_nothing_and_leaves_nothing_if_it_fails(laptop, folder, tmp_path):
    laptop.run("backup", folder)
    assert "there already" in laptop.run("backup", folder, exit_code=1).stderr
    (tmp_path / "live" / "master-secret").unlink()
    assert "master-secret" in laptop.run("backup", folder.with_name("next"), exit_code=1).stderr
    assert list(folder.parent.iterdir()) == [folder]


def test_a_folder_that_is_no_backup_is_refused(tmp_path):
    refused = rollbook("restore", tmp_path, "--data", tmp_path / "new", exit_code=1)
    assert "not a Rollbook backup" in refused.stderr
    for name in ("documents.sqlite3", "master-secret"):
        (tmp_path / name).touch()
    refused = rollbook("restore", tmp_path, "--data", tmp_path / "new", exit_code=1)
    assert "documents.sqlite3 is not a database" in refused.stderr
    assert not (tmp_path / "new").exists()
