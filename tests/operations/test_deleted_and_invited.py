"""What a backup and a restore make of invites and of deleted campaigns."""

from dataclasses import replace

import pytest

from rollbook.erasing.eraser import Eraser
from rollbook.erasing.sqlite import SqliteRemover
from rollbook.operations.backup import back_up
from rollbook.operations.restore import Result, restore
from rollbook.service import layout
from tests.operations.damage import cut_short, rows_in, rows_of
from tests.operations.deployments import Interfering, at
from tests.support.cast import FROLON

TEXT = "Gwenhwyfar"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "backups" / "monday"


def play(site, campaign="hen-ogledd"):
    gm = site.start().open_campaign(campaign)
    gm.invite(TEXT).roll(FROLON | {"label": TEXT})
    return gm


def delete(site, campaign="hen-ogledd"):
    path = f"/v1/campaigns/{campaign}?confirm={campaign}"
    return site.start().send("DELETE", path).expect(202)["entry"]


def erase(site):
    eraser = Eraser(site.deployment.store, SqliteRemover(site.deployment.database), site.clock)
    while eraser.erase_some():
        pass


def has_text(folder):
    return any(TEXT.encode() in file.read_bytes() for file in folder.rglob("*") if file.is_file())


def test_no_invite_is_saved_or_comes_back(sites, laptop, folder):
    gm, asked = laptop.start().open_campaign(), {"role": "player", "name": TEXT}
    invite = gm.post("invites", asked, key="retried").expect(201)
    laptop.run("backup", folder)
    assert not has_text(folder)
    for sort in rows_of(laptop).sorts(gm.campaign, ""):  # As an earlier version would save it.
        address = layout.head(gm.campaign)._replace(sort=sort)
        rows_in(folder).write(address, rows_of(laptop).read(address))

    new = sites.laptop("new")
    assert "later version" not in new.run("restore", folder, "--keep-tokens").stdout

    (gm,) = at(new, gm)
    assert gm.read_all("invites") == []
    assert "reason" not in gm.post("join", {"code": invite["code"]}).expect(401)
    assert gm.post("invites", asked, key="retried").expect(201)["code"] != invite["code"]


def test_the_holder_of_a_withdrawn_token_is_told_why(sites, laptop, folder):
    gm, new = play(laptop), sites.laptop("new")
    laptop.run("backup", folder)
    new.run("restore", folder)
    assert at(new, gm)[0].get().expect(401)["reason"] == "token_replaced"


@pytest.mark.parametrize("erased", [False, True])
def test_a_deletion_is_saved_alone_and_comes_back(sites, laptop, folder, erased):
    play(laptop)
    entry = delete(laptop)
    if erased:
        erase(laptop)
    assert "the deletion of 1 campaign" in laptop.run("backup", folder).stdout
    assert not has_text(folder)

    new = sites.laptop("new") if erased else sites.aws("new")
    assert "The deletion is restored" in new.run("restore", folder).stdout

    admin = new.start()
    assert admin.get().expect(410)["entry"] == entry
    admin.post("/v1/campaigns", {"id": "hen-ogledd", "name": "Again"}).expect(409)
    assert admin.read_all("/v1/campaigns") == []


@pytest.mark.parametrize("while_reading", ["first", "second"])
def test_one_that_is_deleted_during_the_backup_leaves_no_text(sites, laptop, folder, while_reading):
    play(laptop, "first")
    laptop.start().open_campaign("second")
    entries = []

    def meanwhile(partition, *_):
        if partition == layout.partition(while_reading) and not entries:
            entries.append(delete(laptop, "first"))
            if while_reading == "first":
                erase(laptop)

    busy = Interfering(laptop.deployment.store, "range", meanwhile)
    saved = back_up(replace(laptop.deployment, store=busy), folder)

    assert [(it.deleted, it.fault) for it in saved.campaigns] == [(True, None), (False, None)]
    assert not has_text(folder.parent)
    new = sites.laptop("new")
    assert "Restored 1 campaign" in new.run("restore", folder).stdout
    assert [replace(new.start(), campaign="first").get().expect(410)["entry"]] == entries


@pytest.mark.parametrize("damage", ["altered", "unreadable", "foreign"])
def test_a_deletion_is_checked_like_any_entry(sites, laptop, folder, damage):
    for campaign in ("hen-ogledd", "other"):
        play(laptop, campaign)
        delete(laptop, campaign)
    rows = rows_of(laptop)
    changes = {
        "altered": lambda text: text.replace('"seq":5', '"seq":6'),
        "unreadable": cut_short,
        "foreign": lambda _: rows.read(layout.head("other")),
    }
    rows.spoil(layout.head("hen-ogledd"), changes[damage])
    fault = "as the entry of its deletion"
    assert f"hen-ogledd: DAMAGED, {fault}" in laptop.run("backup", folder, exit_code=1).stderr
    assert not has_text(folder)
    said = sites.laptop("new").run("restore", folder, exit_code=1).stderr
    assert f"hen-ogledd: NOT restored, {fault}" in said


def test_a_restore_never_undoes_a_deletion(laptop, folder, tmp_path):
    play(laptop)
    laptop.run("backup", folder)
    entry = delete(laptop)
    erase(laptop)
    assert "hen-ogledd: deleted here, and left so" in laptop.run("restore", folder).stdout
    assert laptop.start().get().expect(410)["entry"] == entry
    assert not has_text(tmp_path / "live")


def test_nor_one_that_is_made_while_it_works(sites, laptop, folder, tmp_path):
    play(laptop)
    laptop.run("backup", folder)
    new, entries = sites.laptop("new"), []

    def meanwhile(changes):
        if changes[0].address.partition == layout.partition("hen-ogledd") and not entries:
            new.start().open_campaign()
            entries.append(delete(new))

    busy = replace(new.deployment, store=Interfering(new.deployment.store, "commit", meanwhile))
    assert [it.result for it in restore(folder, busy, keep_tokens=False)] == [Result.DELETED_THERE]
    assert not has_text(tmp_path / "new")


def test_a_deletion_in_the_backup_deletes_nothing_that_is_live(sites, laptop, folder):
    play(laptop)
    delete(laptop)
    laptop.run("backup", folder)
    new = sites.laptop("new")
    gm = play(new)
    assert "deleted in the backup, but live here" in new.run("restore", folder).stdout
    gm.roll(FROLON)


def test_rotating_all_seeds_passes_over_one_that_is_being_erased(laptop):
    play(laptop, "deleted")
    play(laptop, "live")
    delete(laptop, "deleted")
    assert "of 1 campaign." in laptop.run("replace-signing-key", "--rotate-seeds").stdout
