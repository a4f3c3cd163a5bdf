"""The functions that the pages offer to a backend, as they are printed, when things go wrong."""

import ast
import json
import uuid

import pytest

from rollbook.client import CampaignDeleted, Conflict, Unauthenticated, Unavailable
from tests.client.wire import Wire, after, answer_lost, delivered, request_lost
from tests.docs.pages import ROOT, scripts
from tests.support.api import Seat
from tests.support.audit import audited
from tests.support.cast import FROLON
from tests.support.stores import MemoryStore


class Backend:
    """The imports and functions of both pages, without the lines that show them in use."""

    def __init__(self, admin):
        self.admin, self.last_told, self.told = admin, {}, []
        self.notify = lambda key_id, seq, text: self.told.append((key_id, seq))
        for page in ("backends.md", "recipes.md"):
            script = ast.parse(scripts(ROOT / "docs/guides" / page)["python"])
            wanted = ast.Import | ast.ImportFrom | ast.FunctionDef
            script.body = [each for each in script.body if isinstance(each, wanted)]
            exec(compile(script, page, "exec"), vars(self))

    def hear(self, campaign, *seqs):
        messages = (json.dumps({"campaign": campaign, "seq": seq}) for seq in seqs)
        self.on_feed({"Records": [{"Sns": {"Message": each}} for each in messages]}, None)

    def told_to(self, seat):
        return [seq for key_id, seq in self.told if key_id == seat.id]


@pytest.fixture
def store():
    return MemoryStore()


@pytest.fixture
def wire(admin, clock, monkeypatch):
    return Wire(admin.app, clock, monkeypatch)


@pytest.fixture
def backend(wire, admin):
    return Backend(wire.client(admin, retries=0))


@pytest.fixture
def group(backend, gm):
    return backend.admin.in_campaign(gm.campaign)


def test_a_member_who_leaves_and_returns_can_roll_her_character_again(backend, group, wire):
    frolon = {"id": "frolon", "name": "Frolon", "values": {"Climbing": 3}, "secret": False}
    climb = {"system": "three-rule", "character": "frolon", "trait": "Climbing"}
    membership = backend.new_membership("Ana")
    wire.fates = [answer_lost]
    with pytest.raises(Unavailable):
        backend.key_of(group, membership)
    first = backend.key_of(group, membership)["id"]
    backend.save_character(group, frolon, first)
    private = group.acting_as(first).roll(climb | {"visibility": "private"})
    group.revoke_key(backend.key_of(group, membership)["id"])

    second = backend.key_of(group, backend.new_membership("Ana"))["id"]
    backend.save_character(group, frolon, second)
    assert group.acting_as(second).roll(climb)["author"] == second
    assert group.acting_as(second).entry(private["seq"])["body"] is None
    with pytest.raises(Unauthenticated):
        group.acting_as(first).roll(climb)
    keys = list(group.keys())
    assert {key["id"] for key in keys if key["name"] == "Ana"} == {first, second}


def test_a_sheet_may_go_back_to_earlier_values_and_a_repeat_records_nothing(backend, group):
    heads = []
    for hit_dice in (3, 2, 3, 3):
        row = {"id": "karl", "name": "Karl", "values": {"hit_dice": hit_dice}, "secret": False}
        backend.save_character(group, row, None)
        assert group.character("karl")["values"] == {"hit_dice": hit_dice}
        heads.append(group.campaign()["head"]["seq"])
    assert heads == [3, 4, 5, 5]


def test_a_group_that_was_deleted_starts_afresh_only_under_a_new_id(backend, tmp_path):
    first, second = str(uuid.uuid4()), str(uuid.uuid4())
    backend.open_once(first, "Hen Ogledd").roll(FROLON)
    assert len(list(backend.open_once(first, "Hen Ogledd").rolls())) == 1
    backend.delete_group(first, tmp_path)
    with pytest.raises(CampaignDeleted):
        backend.open_once(first, "Hen Ogledd").campaign()
    assert list(backend.open_once(second, "Hen Ogledd").rolls()) == []


class TestNotifying:
    """Ana's key is entry 3, and Bryn's is entry 4."""

    @pytest.fixture(autouse=True)
    def bryn(self, backend, gm, ana):
        bryn = gm.invite("Bryn")
        backend.last_told[gm.campaign] = {ana.id: 4, bryn.id: 4}
        return bryn

    def test_each_is_told_once_in_order_of_what_she_may_see(self, backend, gm, ana, bryn):
        for visibility in ("public", "private", "blind", "public"):
            ana.roll(FROLON | {"visibility": visibility})
        backend.hear(gm.campaign, 7, 5, 7)
        backend.hear(gm.campaign, 8, 6)
        backend.hear("not-one-of-ours", 9)
        assert (backend.told_to(ana), backend.told_to(bryn)) == ([5, 6, 8], [5, 8])

    def test_an_outage_loses_and_repeats_nothing(self, backend, wire, gm, ana, bryn):
        gm.roll(FROLON)
        wire.fates = [delivered, request_lost]
        with pytest.raises(Unavailable):
            backend.hear(gm.campaign, 5)
        backend.hear(gm.campaign, 5)
        assert backend.told == [(ana.id, 5), (bryn.id, 5)]

    def test_a_revoked_member_is_dropped_and_holds_up_no_other(self, backend, gm, ana, bryn):
        gm.send("DELETE", f"keys/{ana.id}").expect(200)
        backend.hear(gm.campaign, 5)
        assert backend.told == [(bryn.id, 5)]
        assert backend.last_told == {gm.campaign: {bryn.id: 5}}

    def test_a_wrong_admin_token_drops_no_one(self, backend, wire, gm):
        backend.admin = wire.client(Seat(wire.app, "last-year's-admin-token"))
        with pytest.raises(Unauthenticated):
            backend.hear(gm.campaign, 5)
        assert len(backend.last_told[gm.campaign]) == 2

    def test_a_deleted_campaign_is_dropped(self, backend, group, gm):
        gm.roll(FROLON)
        group.delete_campaign(gm.campaign)
        backend.hear(gm.campaign, 5, 6)
        assert (backend.told, backend.last_told) == ([], {})


class TestDeleting:
    REQUESTS = 5
    """The rotation, the campaign, the JWKS, one page and the deletion."""

    def assert_all_is_kept(self, folder, rolls):
        export, deletion = (folder / "export.jsonl", folder / "deletion.jsonl")
        lines = list(map(json.loads, (export.read_text() + deletion.read_text()).splitlines()))
        kinds = [line["kind"] for line in lines[1:]]
        assert audited(lines).failure is None
        assert kinds[-3:] == ["seed_revealed", "seed_revealed", "campaign_deleted"]
        assert kinds.count("roll") == rolls

    @pytest.mark.parametrize("fault", [request_lost, answer_lost])
    @pytest.mark.parametrize("done", range(REQUESTS))
    def test_it_can_be_run_again_after_any_request(self, backend, wire, ana, tmp_path, done, fault):
        ana.roll(FROLON | {"visibility": "blind"})
        wire.fates = [*[delivered] * done, fault]
        with pytest.raises(Unavailable):
            backend.delete_group(ana.campaign, tmp_path)
        for _ in range(2):
            backend.delete_group(ana.campaign, tmp_path)
            self.assert_all_is_kept(tmp_path, rolls=1)
        ana.get().expect(401)

    @pytest.mark.parametrize("done", range(REQUESTS - 1))
    def test_a_roll_made_meanwhile_is_not_lost(self, backend, wire, ana, tmp_path, done):
        wire.fates = [*[delivered] * done, after(lambda: ana.roll(FROLON))]
        with pytest.raises(Conflict) as raised:
            backend.delete_group(ana.campaign, tmp_path)
        assert raised.value.code == "log_moved_on"
        backend.delete_group(ana.campaign, tmp_path)
        self.assert_all_is_kept(tmp_path, rolls=1)
