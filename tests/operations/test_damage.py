"""Damage in one campaign costs no other, and a backup and a restore say the same of it."""

import re
import shutil
from dataclasses import replace

import pytest

from rollbook.operations.backup import back_up
from rollbook.operations.restore import restore
from rollbook.service import layout
from rollbook.store.base import ABSENT, Address, Change, Unavailable
from tests.operations.damage import (
    becoming,
    cut_short,
    falsely_signed,
    gone,
    not_utf8,
    rows_in,
    rows_of,
    with_fields,
    without,
)
from tests.operations.deployments import Interfering, at, rollbook
from tests.support.audit import verified
from tests.support.cast import FROLON

ENTRY = "entry#00000000000"
LAST = 5
FATAL = {
    "not-json": (f"{ENTRY}3", cut_short, "entry 3 cannot be read"),
    "not-utf8": (f"{ENTRY}3", not_utf8, "entry 3 cannot be read"),
    "empty": (f"{ENTRY}3", becoming(""), "entry 3 cannot be read"),
    "a-list": (f"{ENTRY}3", becoming("[1]"), "entry 3 cannot be read"),
    "too-deep": (f"{ENTRY}3", becoming('{"a":' * 999 + "1" + "}" * 999), "entry 3 cannot be read"),
    "half-a-pair": (f"{ENTRY}3", with_fields(note="\ud800"), "entry 3 cannot be read"),
    "no-field": (f"{ENTRY}3", without("prev"), "entry 3 has been altered: its prev is missing"),
    "no-body": (f"{ENTRY}3", with_fields(body=None), "entry 3 has been altered: it has no body"),
    "body": (f"{ENTRY}3", lambda it: it.replace("Frolon", "Karl"), "entry 3 has been altered"),
    "signature": (f"{ENTRY}4", falsely_signed, "entry 4 has been altered: its signature is false"),
    "signer": (f"{ENTRY}4", with_fields(kid="other"), "entry 4 has been altered"),
    "no-first": (f"{ENTRY}1", gone, "entry 1 is missing"),
    "no-middle": (f"{ENTRY}3", gone, "entry 3 is missing"),
    "no-last": (f"{ENTRY}5", gone, "entry 5 is missing"),
    "no-head": ("head", gone, "its head is missing"),
    "head-cut": ("head", cut_short, "its head is damaged"),
    "head-shape": ("head", with_fields(campaign=[]), "its head is damaged"),
    "no-seeds": ("head", without("seeds"), "its head is damaged"),
    "head-seq": ("head", lambda it: it.replace('"seq":5', '"seq":4'), "its log does not end in"),
    "salt": ("head", lambda it: it.replace('"salt":"', '"salt":"00'), "its head does not give"),
}
HARMLESS = {
    "head-field": ("head", lambda it: it.replace("opened_at", "opened")),
    "head-settings": ("head", lambda it: it.replace('"settings":{', '"settings":7,"was":{')),
    "head-rules": ("head", lambda it: it.replace('"house_rules":', '"house_rules":[],"was":')),
    "pointer": ("index#", cut_short),
    "pointer-shape": ("index#", with_fields(seqs=3)),
    "links": (f"{ENTRY}3#", not_utf8),
    "links-shape": (f"{ENTRY}3#", with_fields(voided_by="5")),
    "key": ("key#", becoming("null")),
    "key-shape": ("key#", with_fields(key="GM")),
    "no-key": ("key#", gone),
    "request": ("request#", cut_short),
    "request-shape": ("request#", with_fields(seqs="1")),
}


def play(site, campaign):
    gm = site.start().open_campaign(campaign)
    gm.roll(FROLON, key="first")
    gm.roll(FROLON)
    gm.post("entries/3/void", {"reason": "oops"}).expect(201)
    return gm


def spoil_in_every_way(rows):
    """Returns what should be said of each campaign that cannot be restored."""
    for campaign, (sort, change, _) in FATAL.items():
        rows.spoil(Address(layout.partition(campaign), sort), change)
    for campaign, (prefix, change) in HARMLESS.items():
        for sort in rows.sorts(campaign, prefix):
            rows.spoil(Address(layout.partition(campaign), sort), change)
    rows.write(layout.entry("foreign", 3), rows.read(layout.entry("sound", 3)))
    rows.spoil(layout.listing("listing"), becoming("{"))
    faults = {campaign: fault for campaign, (_, _, fault) in FATAL.items()}
    return faults | {"foreign": "entry 3 has been altered: it belongs to the campaign sound"}


def listed(site):
    return {each["id"] for each in site.start().read_all("/v1/campaigns")}


def named(result, word):
    return dict(re.findall(rf"^([\w-]+): {word},? (?:as|in) (.*)", result.stderr, re.MULTILINE))


def check_named(result, word, faults):
    said = named(result, word)
    assert {it: said.get(it, "")[: len(fault)] for it, fault in faults.items()} == faults


@pytest.mark.parametrize("spoiled", ["sqlite", "dynamodb", "backup"])
def test_every_kind_of_damage_is_named_and_costs_no_other(sites, laptop, tmp_path, spoiled):
    folder, whole = tmp_path / "backup", {*HARMLESS, "listing", "sound"}
    seats = {name: play(laptop, name) for name in (*FATAL, "foreign", *whole)}
    before = {name: seats[name].read_all("entries") for name in whole}
    if spoiled == "backup":
        laptop.run("backup", folder)
        faults = spoil_in_every_way(rows_in(folder))
    else:
        faults, source = spoil_in_every_way(rows_of(laptop)), laptop
        if spoiled == "dynamodb":
            source = sites.aws("table")
            source.deployment.master_secret.revise(lambda _: laptop.deployment.master_secret.read())
            rows_of(laptop).copy_to_table("table")
        saved = source.run("backup", folder, exit_code=1)
        check_named(saved, "DAMAGED", faults)
        assert named(saved, "DAMAGED").keys() == seats.keys() - {"sound"}
        assert "Backed up 1 campaign " in saved.stdout

    new = sites.laptop("new")
    check_named(new.run("restore", folder, exit_code=1), "NOT restored", faults)

    assert listed(new) == whole
    for name in whole:
        admin = replace(new.start(), campaign=name)
        assert admin.read_all("entries")[:LAST] == before[name]
        assert [each["seq"] for each in admin.read_all("rolls?actor=frolon&order=asc")] == [3, 4]
        admin.roll(FROLON)
        verified(admin)


@pytest.mark.parametrize("change", [gone, cut_short])
def test_a_roll_whose_record_is_lost_is_not_made_twice(sites, laptop, tmp_path, change):
    gm, new = play(laptop, "damaged"), sites.laptop("new")
    laptop.run("backup", tmp_path / "backup")
    rows = rows_in(tmp_path / "backup")
    for sort in rows.sorts("damaged", "request#"):
        rows.spoil(Address(layout.partition("damaged"), sort), change)
    new.run("restore", tmp_path / "backup", "--keep-tokens")
    at(new, gm)[0].post("rolls", FROLON, key="first").expect(422, "idempotency_key_reused")


def test_a_campaign_that_has_lost_its_listing_is_found(sites, laptop, tmp_path):
    play(laptop, "unlisted")
    rows_of(laptop).remove(layout.listing("unlisted"))
    assert "its listing" in laptop.run("backup", tmp_path / "backup", exit_code=1).stderr
    new = sites.laptop("new")
    new.run("restore", tmp_path / "backup")
    assert listed(new) == {"unlisted"}


def _zero_pages_with(file, *marks):
    """Returns how many. A page's first byte is 13 in the table's leaves, and 10 in the index's."""
    data = file.read_bytes()
    pages = [data[start : start + 4096] for start in range(0, len(data), 4096)]
    hit = [it for it in pages if any(it[0] == kind and text in it for kind, text in marks)]
    file.write_bytes(b"".join(bytes(4096) if it in hit else it for it in pages))
    return len(hit)


@pytest.mark.parametrize("spoiled", ["database", "backup"])
@pytest.mark.parametrize("pages", ["table", "index", "both"])
def test_a_corrupt_page_costs_only_what_was_on_it(sites, laptop, tmp_path, spoiled, pages):
    for name in ("first", "middle", "rest"):
        gm = play(laptop, name)
        for label in ("a", f"{name}'s mark", "z"):
            gm.post("rolls/batch", {"rolls": [FROLON | {"label": label}] * 8}).expect(201)
    marks = [(13, b"middle's mark")] * (pages != "index") + [(10, b"campaign")] * (pages != "table")
    folder, new = tmp_path / "backup", sites.laptop("new")
    if spoiled == "backup":
        laptop.run("backup", folder)
        assert _zero_pages_with(folder / "documents.sqlite3", *marks)
        said = new.run("restore", folder, exit_code=1).stderr
    else:
        laptop.deployment.store.close()
        assert _zero_pages_with(laptop.deployment.database, *marks)
        said = laptop.run("backup", folder, exit_code=1).stderr
        new.run("restore", folder, exit_code=int(pages != "index"))

    assert "is corrupt" in said
    assert listed(new) == {"first", "rest", *["middle"] * (pages == "index")}
    if pages != "index":
        assert re.search(r"^middle: .* entry \d+ (is missing|cannot be read)", said, re.MULTILINE)
        new.run("restore", folder, "--up-to-damage", exit_code=int(spoiled == "backup"))
        assert verified(replace(new.start(), campaign="middle")).entries > LAST


def test_a_backup_that_is_cut_short_gives_what_it_has_and_names_the_rest(sites, laptop, tmp_path):
    play(laptop, "first")
    play(laptop, "last").post("rolls/batch", {"rolls": [FROLON] * 25}).expect(201)
    laptop.run("backup", tmp_path / "backup")
    file, new = tmp_path / "backup" / "documents.sqlite3", sites.laptop("new")
    file.write_bytes(file.read_bytes()[:-20_000])
    assert "last: NOT restored" in new.run("restore", tmp_path / "backup", exit_code=1).stderr
    assert listed(new) == {"first"}


def test_an_outage_is_not_taken_for_damage(sites, laptop, tmp_path):
    play(laptop, "sound")

    def failing(site, method):
        def fail(first, *_):
            if "campaign#" in str(first):
                raise Unavailable

        return replace(site.deployment, store=Interfering(site.deployment.store, method, fail))

    with pytest.raises(Unavailable):
        back_up(failing(laptop, "range"), tmp_path / "backups" / "monday")
    assert not list((tmp_path / "backups").iterdir())
    laptop.run("backup", tmp_path / "backup")
    with pytest.raises(Unavailable):
        list(restore(tmp_path / "backup", failing(sites.laptop("new"), "get"), keep_tokens=False))


def test_a_commit_that_was_half_visible_is_not_taken_for_damage(laptop, tmp_path):
    play(laptop, "busy")
    rows, last, reads = rows_of(laptop), layout.entry("busy", LAST), []
    text = rows.read(last)
    rows.remove(last)

    def land_after_the_first_read(partition, *_):
        reads.append(partition)
        if reads.count(last.partition) == 2:
            rows.write(last, text)

    store = Interfering(laptop.deployment.store, "range", land_after_the_first_read)
    (saved,) = back_up(replace(laptop.deployment, store=store), tmp_path / "backup").campaigns
    assert (saved.fault, rows_in(tmp_path / "backup").read(last)) == (None, text)


def test_a_signer_that_is_gone_is_named_and_passes_if_a_known_one_signed_later(laptop, tmp_path):
    lost = play(laptop, "old").read("entries/1")["kid"]
    laptop.run("replace-signing-key", "--rotate-seeds")
    laptop.deployment.master_secret.revise(lambda text: text.split()[0])
    warning = f"old: the signatures of the key {lost}, from entry 1, were NOT checked"
    assert warning in laptop.run("backup", tmp_path / "backup").stderr
    restored = rollbook("restore", tmp_path / "backup", "--data", tmp_path / "new")
    assert warning in restored.stderr
    assert "restored up to entry 7" in restored.stdout


def test_last_entries_by_an_unknown_signer_pass_only_on_the_operators_word(sites, laptop, tmp_path):
    gm, folder = play(laptop, "old"), tmp_path / "backup"
    laptop.run("replace-signing-key")
    kid = at(laptop, gm)[0].roll(FROLON)["kid"]
    shutil.copy(tmp_path / "live" / "master-secret", tmp_path / "both")
    laptop.deployment.master_secret.revise(lambda text: text.split()[1])
    fault = {"old": "entry 6 is signed by a key that is not in the master secret"}
    check_named(laptop.run("backup", folder, exit_code=1), "DAMAGED", fault)

    new = sites.laptop("new")
    refused = new.run("restore", folder, exit_code=1)
    check_named(refused, "NOT restored", fault)
    assert f"--trust-signer={kid}" in refused.stderr
    assert "NOT checked" in new.run("restore", folder, f"--trust-signer={kid}").stderr

    knowing = sites.laptop("knowing")
    shutil.copy(tmp_path / "both", tmp_path / "knowing" / "master-secret")
    assert knowing.run("restore", folder).stderr == ""
    assert listed(new) == listed(knowing) == {"old"}


def test_a_damaged_campaign_does_not_keep_the_others_on_leaked_seeds(laptop):
    play(laptop, "damaged")
    sound = play(laptop, "sound")
    rows_of(laptop).spoil(layout.head("damaged"), cut_short)
    said = laptop.run("replace-signing-key", "--rotate-seeds", exit_code=1).stderr
    assert "but those of damaged." in said
    assert sound.read(f"entries/{LAST + 1}")["kind"] == "seed_revealed"


def test_damaged_text_stays_text_in_the_terminal(sites, tmp_path):
    site = sites.aws("live")
    site.deployment.store.commit([Change(layout.listing("a\x1b[2J"), ABSENT, {})])
    said = site.run("backup", tmp_path / "backup", exit_code=1).stderr
    assert said.startswith("a\\x1b[2J: DAMAGED, as its head is missing.")


def test_a_campaign_with_an_unreadable_head_is_left_behind_by_a_restore(sites, laptop, tmp_path):
    gm, folder, new = play(laptop, "damaged"), tmp_path / "backup", sites.laptop("new")
    rows_of(laptop).spoil(layout.head(gm.campaign), cut_short)
    replace(laptop.start(), campaign=gm.campaign).delete_campaign().expect(500)
    laptop.run("backup", folder, exit_code=1)
    new.run("restore", folder, exit_code=1)
    assert rows_of(new).sorts(gm.campaign, "") == []
    new.start().open_campaign(gm.campaign)
