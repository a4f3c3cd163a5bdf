"""A later version wrote to the store, and the deployment has gone back to this one."""

import io
from contextlib import closing
from dataclasses import replace
from logging import getLogger

import pytest
from rich.console import Console

from rollbook.api.app import App
from rollbook.cli.entries import show_entry, show_line
from rollbook.cli.spreadsheet import row
from rollbook.ledger.characters import CHARACTERS
from rollbook.ledger.kinds.calls import ROLL_CALLED
from rollbook.ledger.kinds.keys import KEY_ISSUED, KEY_REVOKED
from rollbook.ledger.kinds.rolls import ROLL
from rollbook.ledger.registry import KINDS
from rollbook.operations.rebuild import rebuild
from rollbook.server.data_dir import DataDir
from rollbook.server.local import local_service
from rollbook.service import layout
from rollbook.service.transaction import Transaction
from rollbook.store.base import ABSENT, Address, Change
from tests.growth.handouts import HANDOUTS, give, with_handouts
from tests.operations.deployments import rollbook
from tests.support.api import Seat, make_app
from tests.support.audit import audited, verified
from tests.support.cast import (
    ATTACK,
    DEFENDED,
    DRAGON,
    DRAGONS_SHEET,
    FROLON,
    KARL,
    counter,
    exchange,
    part,
    trait_roll,
)
from tests.support.server import listening
from tests.support.stores import MemoryStore
from tests.verify.forgery import changed, signed_again

READS = ["", "keys", "entries", "rolls", "rolls?actor=karl", "stats", "stats?actor=karl"]


@pytest.fixture
def store():
    """Every store keeps a document as text, whatever is in it."""
    return MemoryStore()


def stored(seat, address):
    return Transaction(seat.app.service.store).read(address)


def edit(seat, address, path, value):
    transaction = Transaction(seat.app.service.store)
    transaction.write(address, changed([transaction.read(address)], 0, path, value)[0])
    transaction.commit()


def later(kind, path, value, write):
    """The answer to `write`, from a version whose drafts of this kind have `value` at `path`."""
    today = kind.draft

    def draft(*arguments):
        made = today(*arguments)
        return made._replace(body=changed([made.body], 0, path, value)[0])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(type(kind), "draft", staticmethod(draft))
        return write()


def give_a_handout(gm, seq):
    with with_handouts():
        app = make_app(gm.app.service.store, seed=1)
        return give(replace(gm, app=app), "map", seq).expect(201)


def write_every_kind(gm, ana):
    seq = gm.roll(FROLON | {"visibility": "blind"})["seq"]
    gm.post(f"entries/{seq}/unseal").expect(201)
    gm.post(f"entries/{seq}/void", {"reason": "oops"}).expect(201)
    gm.send("PATCH", "", {"house_rules": {"pip-combat": {"fumble": "keeps_help"}}}).expect(200)
    gm.post("seeds/rotate").expect(201)
    gm.post(f"keys/{ana.id}/token").expect(201)
    gm.send("DELETE", f"keys/{ana.id}").expect(200)


def test_an_unknown_kind_is_served_as_it_is_and_its_link_is_kept(gm, ana):
    seq = ana.roll(FROLON)["seq"]
    given = give_a_handout(gm, seq)

    served = ana.read("entries")["items"][-1]
    assert "handout_given" in served["explanation"]["summary"]
    assert served | {"explanation": None, "rewarded_by": None} == given | {"explanation": None}
    gm.post(f"entries/{given['seq']}/void", {"reason": "oops"}).expect(409, "not_a_roll")
    gm.post(f"entries/{seq}/void", {"reason": "oops"}).expect(201)
    assert ana.read(f"entries/{seq}")["rewarded_by"] == given["seq"]
    write_every_kind(gm, ana)
    assert verified(gm).gaps["unknown"].first_seqs == [given["seq"]]


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("request.system", "tarot"),
        ("request.familiar", "cat"),
        ("request.attacker.mount", "horse"),
        ("rules.version", 2),
        ("rules.house_rules.ties", "attacker"),
        ("rules.house_rules.weather", "rain"),
    ],
)
def test_an_unknown_roll_is_served_found_and_unsealed(gm, ana, path, value):
    request = DEFENDED | {"actor": "Karl", "visibility": "blind"}
    roll = later(ROLL, path, value, lambda: gm.roll(request))
    seq = roll["seq"]

    system = roll["body"]["request"]["system"]
    assert roll["explanation"]["summary"] == f"Karl rolls {system}: defended."
    gm.post(f"entries/{seq}/unseal").expect(201)
    assert [each["body"] for each in ana.read_all("rolls?actor=karl")] == [roll["body"]]
    later(ROLL, path, value, lambda: gm.roll(ATTACK))
    assert [gm.get(each).status for each in READS] == [200] * len(READS)
    assert gm.read("stats")["rolls"] == 1


@pytest.mark.parametrize(("path", "value"), [("request.omen", 1), ("rules.version", 2)])
def test_an_unknown_roll_is_voided_unless_that_might_free_an_attack(gm, path, value):
    climb = later(ROLL, path, value, lambda: gm.roll(FROLON))["seq"]
    attack = gm.roll(DEFENDED)["seq"]
    answer = later(ROLL, path, value, lambda: gm.roll(counter(attack)))["seq"]
    gm.post(f"entries/{climb}/void", {"reason": "oops"}).expect(201)
    gm.post(f"entries/{answer}/void", {"reason": "oops"}).expect(409, "needs_later_version")


def test_citing_an_unknown_roll_excuses_no_false_result(gm):
    attack = gm.roll(DEFENDED)["seq"]
    seq = gm.roll(counter(attack))["seq"]
    lines = changed(gm.export(), attack, "body.request.omen", 1)
    assert audited(signed_again(lines)).failure is None
    lines = changed(lines, seq, "body.result.attacker.successes", 99)
    assert audited(signed_again(lines)).failure.seq == seq


def test_what_is_stored_beside_a_sealed_body_or_its_links_is_not_given_away(gm, ana):
    seq = gm.roll(FROLON | {"visibility": "blind"})["seq"]
    gm.post(f"entries/{seq}/void", {"reason": "oops"}).expect(201)
    before = ana.read("entries")
    edit(gm, layout.entry(gm.campaign, seq), "gist", "It failed")
    edit(gm, layout.links(gm.campaign, seq), "cited_in", [1, 2])
    assert ana.read("entries") == before
    assert gm.read(f"entries/{seq}")["gist"] == "It failed"


def test_a_roll_whose_request_is_unknown_cannot_be_cited(gm):
    seq = later(ROLL, "request.omen", 1, lambda: gm.roll(DEFENDED))["seq"]
    for path in ("rolls", "odds"):
        assert (
            f"entry {seq}"
            in gm.post(path, counter(seq)).expect(409, "needs_later_version")["detail"]
        )
    assert verified(gm).gaps["unknown"].first_seqs == [seq]


def test_a_call_for_an_unknown_roll_is_listed_and_cancelled_but_not_answered(gm, ana):
    call = later(ROLL_CALLED, "request.omen", 1, lambda: gm.call(FROLON, ana))

    assert [each["seq"] for each in ana.read_all("calls")] == [call]
    ana.answer(call).expect(409, "needs_later_version")
    restored = MemoryStore()
    rebuild(gm.app.service.store, gm.campaign, restored, keep_tokens=True)
    for seat in (gm, replace(gm, app=make_app(restored, seed=2))):
        seat.post(f"entries/{call}/cancel", {"reason": "oops"}).expect(201)
        assert seat.read_all("calls") == []
        assert verified(seat).gaps["unknown"].first_seqs == [call]


def test_an_unknown_field_of_a_character_is_kept_and_not_shown(gm, ana):
    gm.keep("dragon", DRAGONS_SHEET, secret=True)
    address, before = layout.item(gm.campaign, CHARACTERS, "dragon"), ana.read("characters")
    edit(gm, address, "character.weakness", "iron")

    assert ana.read("characters") == before
    gm.send("PATCH", "characters/dragon", {"values": {"armor": 1}}).expect(200)
    gm.roll(trait_roll("dragon", "Prowess"))
    assert stored(gm, address)["character"]["weakness"] == "iron"


def test_an_unknown_value_of_players_roll_stops_the_players_writes_alone(gm, ana):
    edit(gm, layout.head(gm.campaign), "campaign.settings.players_roll", "on_their_turn")

    ana.post("rolls", FROLON).expect(409, "needs_later_version")
    assert [ana.get(each).status for each in ("", "entries", "calls")] == [200] * 3
    gm.roll(FROLON)
    gm.send("PATCH", "", {"name": "Rheged"}).expect(200)
    assert gm.read()["players_roll"] == "on_their_turn"
    gm.send("PATCH", "", {"players_roll": "anything"}).expect(200)
    ana.roll(FROLON)
    verified(gm)


def test_a_key_of_an_unknown_role_reads_what_a_viewer_does_and_can_be_revoked(gm):
    scribe = later(KEY_ISSUED, "role", "scribe", lambda: gm.invite("Bo"))
    blind = gm.roll(FROLON | {"visibility": "blind"})["seq"]

    assert scribe.read()["you"]["role"] == "scribe"
    assert "scribe" in {key["role"] for key in gm.read_all("keys")}
    assert scribe.read(f"entries/{blind}")["body"] is None
    scribe.post("rolls", FROLON).expect(403)
    assert gm.send("DELETE", f"keys/{scribe.id}").expect(200)["role"] == "scribe"
    verified(gm)


@pytest.mark.parametrize(
    ("document", "path"),
    [
        ("head", "weather"),
        ("head", "campaign.weather"),
        ("head", "campaign.commitments.weather"),
        ("head", "campaign.settings.house_rules.tarot"),
        ("head", "seeds.weather"),
        ("key", "weather"),
        ("key", "key.weather"),
    ],
)
def test_an_unknown_field_stops_nothing_and_outlasts_every_write(admin, gm, ana, document, path):
    address = layout.head(gm.campaign) if document == "head" else layout.key(gm.campaign, ana.id)
    edit(gm, address, path, {"sky": "grey"})

    assert [gm.get(each).status for each in READS] == [200] * len(READS)
    assert [each["id"] for each in admin.read_all("/v1/campaigns")] == [gm.campaign]
    ana.roll(FROLON)
    write_every_kind(gm, ana)

    kept = stored(gm, address)
    for step in path.split("."):
        kept = kept[step]
    assert kept == {"sky": "grey"}
    verified(gm)


def test_an_unknown_setting_stops_the_players_writes_alone(admin, gm, ana):
    first = ana.roll(FROLON, key="first")
    edit(gm, layout.head(gm.campaign), "campaign.settings.curfew", "midnight")

    for path, body in (("rolls", FROLON), ("rolls/batch", {"rolls": [FROLON]})):
        assert "curfew" in ana.post(path, body).expect(409, "needs_later_version")["detail"]
    assert ana.post("rolls", FROLON, key="first").expect(200) == first
    ana.post("odds", FROLON).expect(200)
    write_every_kind(gm, ana)

    assert gm.read()["curfew"] == admin.read_all("/v1/campaigns")[0]["curfew"] == "midnight"
    (change,) = (each for each in gm.read_all("entries") if each["kind"] == "settings_changed")
    assert change["body"]["curfew"] == "midnight"
    assert verified(gm).gaps["unknown"].first_seqs == [change["seq"]]


@pytest.mark.parametrize(("rule", "value"), [("ties", "attacker"), ("weather", ["rain"])])
def test_an_unknown_house_rule_stops_its_own_game_alone(gm, ana, rule, value):
    edit(gm, layout.head(gm.campaign), f"campaign.settings.house_rules.pip-combat.{rule}", value)

    for seat, path in ((gm, "rolls"), (ana, "rolls"), (ana, "odds")):
        assert rule in seat.post(path, ATTACK).expect(409, "needs_later_version")["detail"]
    ana.roll(FROLON)
    write_every_kind(gm, ana)
    assert gm.read()["house_rules"]["pip-combat"][rule] == value
    verified(gm)


def test_the_gm_can_put_a_known_house_rule_back(gm):
    edit(gm, layout.head(gm.campaign), "campaign.settings.house_rules.pip-combat.ties", "attacker")
    gm.send("PATCH", "", {"house_rules": {"pip-combat": {"ties": "defender"}}}).expect(200)
    assert gm.roll(ATTACK)["body"]["rules"]["house_rules"]["ties"] == "defender"


def test_a_restore_keeps_all_of_it(gm, ana):
    karl = ana.roll(part("attacker", KARL))
    joined = later(ROLL, "request.omen", 1, lambda: gm.roll(exchange(karl, DRAGON)))["seq"]
    given = give_a_handout(gm, karl["seq"])["seq"]
    edit(gm, layout.head(gm.campaign), "campaign.weather", "rain")
    edit(gm, layout.key(gm.campaign, ana.id), "key.weather", "rain")
    restored = MemoryStore()

    rebuilt = rebuild(gm.app.service.store, gm.campaign, restored, keep_tokens=True)

    assert (rebuilt.unknown_entries, rebuilt.unknown_documents) == ({joined, given}, {"handout"})
    moved = replace(ana, app=make_app(restored, seed=2))
    for address in (
        layout.head(gm.campaign),
        layout.key(gm.campaign, ana.id),
        layout.item(gm.campaign, HANDOUTS, "map"),
    ):
        assert stored(moved, address) == stored(gm, address) is not None
    for path in ("entries", "rolls?actor=dragon"):
        assert moved.read_all(path) == ana.read_all(path)
    moved.post("rolls", exchange(karl, DRAGON)).expect(409, "already_cited")


@pytest.mark.parametrize(
    "sort",
    [
        "rumour#a",
        "head#more",
        "key#a#notes",
        "entry#000000000001#cheers",
        "index#calls#a#1",
        "request#join#a",
    ],
)
def test_a_document_of_an_unknown_type_stops_no_read_and_is_restored(gm, sort):
    address, restored = Address(layout.partition(gm.campaign), sort), MemoryStore()
    gm.app.service.store.commit([Change(address, ABSENT, {"sky": "grey"})])
    assert [gm.get(each).status for each in READS] == [200] * len(READS)
    rebuild(gm.app.service.store, gm.campaign, restored, keep_tokens=False)
    assert restored.get([address])[address].data == {"sky": "grey"}


def test_a_restore_keeps_what_unknown_kinds_did_to_keys(gm):
    with pytest.MonkeyPatch.context() as patch:
        for kind, name in ((KEY_ISSUED, "key_joined"), (KEY_REVOKED, "key_banished")):
            patch.setattr(type(kind), "name", name)
            patch.setitem(KINDS, name, kind)
        ana, ben = gm.invite("Ana"), gm.invite("Ben")
        gm.send("DELETE", f"keys/{ben.id}").expect(200)
    ana.roll(FROLON)
    restored = MemoryStore()

    rebuild(gm.app.service.store, gm.campaign, restored, keep_tokens=True)

    app = make_app(restored, seed=2)
    replace(ana, app=app).roll(FROLON)
    replace(ben, app=app).get().expect(401, "key_revoked")


def test_the_command_line_takes_no_other_body_for_a_rolls(gm):
    roll, console = gm.roll(FROLON), Console(file=io.StringIO())
    other = {"by": roll["body"]["by"], "dice": 3, "result": "won", "request": "a duel"}
    tarot = changed([roll], 0, "body.result", {"outcome": "tower", "damage": 7, "attacker": "Bo"})[
        0
    ]
    for entry in (roll | {"kind": "duel_fought", "body": other}, tarot):
        show_line(console, entry)
        show_entry(console, entry)
        assert entry["hash"].encode() in row(entry)


def test_the_command_line_shows_backs_up_and_restores_it(tmp_path):
    data, backup = tmp_path / "data", tmp_path / "backup"
    service = local_service(DataDir(data))
    with closing(service.store), listening(App(service, logger=getLogger(__name__))) as server:
        gm = Seat(server, service.vault.admin_token()).open_campaign()
        seq = later(ROLL, "request.system", "tarot", lambda: gm.roll(FROLON))["seq"]
        with with_handouts():
            give(replace(gm, app=App(service, logger=getLogger(__name__))), "map", seq).expect(201)

        def shown(*command):
            return rollbook(*command, "--url", server.url, "--token", gm.token).stdout

        assert "Frolon rolls tarot" in shown("show", seq)
        for command in (["log", "--all"], ["export", "--format", "csv"]):
            assert "handout_given" in shown(*command)
    rollbook("backup", backup, "--data", data)
    assert "later version" in rollbook("restore", backup, "--data", tmp_path / "new").stdout
