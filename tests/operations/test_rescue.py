"""The part of a campaign that comes before its damage."""

import json
import shlex

import pytest

from rollbook.service import layout
from rollbook.store.base import Address
from tests.operations.damage import cut_short, falsely_signed, gone, rows_in, rows_of, with_fields
from tests.operations.deployments import at, rollbook
from tests.support.audit import audited, verified
from tests.support.cast import DRAGONS_SHEET, FROLON, KARLS_SHEET, fight

COMMITS = {
    "batch": lambda gm: gm.post("rolls/batch", {"rolls": [FROLON] * 3}, key="cut"),
    "sides": lambda gm: gm.post("rolls", fight("karl", "dragon"), key="cut"),
    "sheet": lambda gm: gm.send("PATCH", "characters/dragon", {"values": {"armor": 1}}, key="cut"),
    "rotation": lambda gm: gm.post("seeds/rotate", key="cut"),
}


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "monday's backup"


def begin(site, campaign="hen-ogledd"):
    gm = site.start().open_campaign(campaign)
    gm.keep("karl", KARLS_SHEET)
    gm.keep("dragon", DRAGONS_SHEET, secret=True)
    gm.roll(FROLON | {"visibility": "blind"})
    gm.roll(FROLON, key="kept")
    return gm


def last_of(seat):
    return seat.read()["head"]["seq"]


def advised(result):
    """The one command that it gives."""
    (command,) = [it for it in result.stderr.splitlines() if it.startswith("    rollbook ")]
    return shlex.split(command)[1:]


def check_play_goes_on(gm, sound):
    assert gm.read_all("entries")[:-2] == sound
    assert gm.read()["restores"][-1]["seq"] == len(sound)
    assert gm.post("rolls", FROLON, key="kept").expect(200) in sound
    gm.roll(fight("karl", "dragon"))
    gm.post("seeds/rotate").expect(201)
    assert list(verified(gm).gaps) == ["signer"]  # Every die was drawn again.


@pytest.mark.parametrize("records", ["kept", "lost"])
def test_the_log_is_cut_where_a_commit_ends(sites, laptop, folder, records):
    """The last entry of each is damaged. A rotation's is the only copy of its hidden seed."""
    seats, sound, rows = {}, {}, rows_of(laptop)
    for name, commit in COMMITS.items():
        gm = seats[name] = begin(laptop, name)
        sound[name] = gm.read_all("entries")
        laptop.clock.sleep(1 if records == "lost" else 0)
        assert commit(gm).status < 300
        last = last_of(gm)
        assert last >= len(sound[name]) + 2
        gm.roll(FROLON)
        rows.spoil(layout.entry(name, last), falsely_signed if name == "rotation" else gone)
        for sort in rows.sorts(name, "request#")[-2:] * (records == "lost"):
            rows.remove(Address(layout.partition(name), sort))
    laptop.run("backup", folder, exit_code=1)

    new = sites.laptop("new")
    new.run("restore", folder, "--up-to-damage", "--keep-tokens")

    for name, commit in COMMITS.items():
        (gm,) = at(new, seats[name])
        check_play_goes_on(gm, sound[name])
        before = last_of(gm)
        commit(gm)  # Its first try is gone, so this is no replay.
        assert last_of(gm) >= before + 2
        verified(gm)


def test_a_wrong_record_does_not_cut_a_rotation_in_half(sites, laptop, folder):
    gm, rows = begin(laptop), rows_of(laptop)
    sound = gm.read_all("entries")
    gm.post("seeds/rotate").expect(201)
    record = Address(layout.partition(gm.campaign), rows.sorts(gm.campaign, "request#")[-1])
    rows.spoil(record, with_fields(seqs=[len(sound) + 1]))
    rows.spoil(layout.entry(gm.campaign, len(sound) + 2), falsely_signed)
    laptop.run("backup", folder, exit_code=1)
    new = sites.laptop("new")
    new.run("restore", folder, "--up-to-damage", "--keep-tokens")
    check_play_goes_on(*at(new, gm), sound)


def test_the_advice_can_be_run_as_it_is_and_undoes_what_came_later(sites, laptop, folder):
    gm = begin(laptop)
    ana = gm.invite("Ana")
    sound = gm.read_all("entries")
    damaged = gm.roll(FROLON)["seq"]
    for _ in range(2):  # So the head has no recipe for the seeds at the cut.
        gm.post("seeds/rotate").expect(201)
    gm.post(f"entries/{damaged - 2}/void", {"reason": "oops"}).expect(201)
    gm.send("DELETE", f"keys/{ana.id}").expect(200)
    late = gm.invite("Late")
    laptop.run("backup", folder)
    rows_in(folder).spoil(layout.entry(gm.campaign, damaged), cut_short)

    new = sites.aws("new")
    rescued = rollbook(*advised(new.run("restore", folder, "--keep-tokens", exit_code=1)))

    assert f"restored up to entry {damaged - 1}." in rescued.stdout
    gm, *shut_out = at(new, gm, ana, late)
    assert [seat.get().status for seat in shut_out] == [401, 401]
    check_play_goes_on(gm, sound)


def test_a_head_that_is_no_longer_json_still_gives_its_seeds(sites, laptop, folder):
    gm = begin(laptop)
    sound = gm.read_all("entries")
    rows_of(laptop).spoil(layout.head(gm.campaign), lambda text: text[1:])
    laptop.run("backup", folder, exit_code=1)
    new = sites.laptop("new")
    new.run("restore", folder, "--up-to-damage", "--keep-tokens")
    check_play_goes_on(*at(new, gm), sound)


def test_without_its_seeds_the_sound_part_is_exported(sites, laptop, folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gm = begin(laptop)
    gm.post(f"entries/{last_of(gm)}/void", {"reason": "oops"}).expect(201)
    wanted = gm.export()
    rows_of(laptop).remove(layout.head(gm.campaign))
    assert "--export-damaged" in advised(laptop.run("backup", folder, exit_code=1))

    refused = rollbook("restore", folder, "--data", "new", "--up-to-damage", exit_code=1)
    assert "seeds that were in use then are lost" in refused.stderr
    rollbook(*advised(refused), exit_code=1)

    lines = (tmp_path / "rescued" / "hen-ogledd.jsonl").read_text().splitlines()
    assert list(map(json.loads, lines)) == wanted
    assert audited(wanted).failure is None
    assert (tmp_path / "rescued").stat().st_mode & 0o077 == 0
    sites.laptop("new").start().get().expect(404)


def test_a_campaign_that_is_damaged_as_it_opens_has_nothing_to_rescue(sites, laptop, folder):
    rows_of(laptop).remove(layout.entry(begin(laptop).campaign, 2))
    assert "Nothing of it can be rescued" in laptop.run("backup", folder, exit_code=1).stderr
    sites.laptop("new").run("restore", folder, "--up-to-damage", exit_code=1)
