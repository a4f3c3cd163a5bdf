import json
from contextlib import suppress
from dataclasses import replace
from itertools import count

import pytest

from rollbook.api.routes import all_routes
from rollbook.erasing.eraser import JOBS_AT_ONCE, Eraser
from rollbook.refusals import Unauthenticated
from rollbook.service import feed, layout
from rollbook.service.context import TIME_LIMIT_SECONDS
from rollbook.store.base import ABSENT, Address, Change, Unavailable
from tests.support.api import FakeClock, admin_of, filled_in, make_app
from tests.support.audit import audited, verified
from tests.support.cast import FROLON
from tests.support.erasing import MemoryRemover, erase_all, everything_in
from tests.support.evening import play_evening, play_on
from tests.support.feed_events import ticket_for
from tests.support.stores import MemoryStore

ALL_THAT_STAYS = {Address("campaign#hen-ogledd", "head"), Address("deleted", "hen-ogledd")}


def leave_traces(gm, store):
    gm.make_invite(name="Siân")
    gm.post("odds", FROLON).expect(200)
    store.advance(layout.turns(gm.campaign), 1, 0, 0)
    store.commit([Change(layout.sockets(gm.campaign, gm.id), ABSENT, {"sockets": []})])


class Dying(MemoryRemover):
    def __init__(self, store, fatal):
        super().__init__(store, at_once=3)
        self.steps, self._fatal = count(), fatal

    def remove(self, addresses):
        for address in addresses:
            self._step()
            super().remove([address])

    def scrub(self):
        self._step()
        super().scrub()

    def _step(self):
        if next(self.steps) == self._fatal:
            raise Unavailable


def test_all_that_stays_is_one_entry_and_a_neighbour_loses_nothing(admin, store, clock):
    neighbour = admin.open_campaign("hen-ogledd-2")
    leave_traces(neighbour, store)
    before = everything_in(store)
    gm = admin.open_campaign()
    gm.invite("Ana").roll(FROLON | {"visibility": "private"})
    leave_traces(gm, store)

    entry = admin.delete_campaign().expect(202)["entry"]
    erase_all(store, clock)

    after = everything_in(store)
    assert {it: after[it] for it in after.keys() - ALL_THAT_STAYS} == before
    assert json.loads(after[layout.head("hen-ogledd")])["deleted"].items() <= entry.items()
    assert entry["body"].keys() == {"salt", "by"}
    assert entry["body"]["by"] == {"name": "admin", "role": "gm"}
    assert admin.get().expect(410, "campaign_deleted")["entry"] == entry
    assert verified(neighbour).entries == 2


class TestInMemory:
    @pytest.fixture
    def store(self):
        return MemoryStore()

    def test_the_entry_verifies_as_the_last_line_of_an_export(self, admin):
        export = play_evening(admin).gm.export()
        entry = admin.delete_campaign().expect(202)["entry"]
        report = audited([*export, entry], receipts=[entry])
        assert (report.failure, report.entries, report.receipts) == (None, len(export), 1)
        assert audited([*export[:-1], entry]).failure

    @pytest.mark.parametrize("erased", [False, True])
    def test_every_route_says_that_it_has_gone(self, admin, gm, store, clock, erased):
        invite = gm.make_invite(uses=2)
        gm.join(invite, "Ana", key="k").expect(201)
        for seat in (admin, gm):
            seat.roll(FROLON, key="k")
        entry = admin.delete_campaign().expect(202)["entry"]
        if erased:
            erase_all(store, clock)
        before = everything_in(store)

        for route in (it for it in all_routes() if it.who and "{campaign}" in it.path):
            body = next(iter(route.declared.get("examples", {}).values()), None)
            body = FROLON if route.name == "roll" else body
            path = filled_in(route.path, campaign=gm.campaign, seq=1)
            for seat in (admin, replace(admin, acting_as=gm.id)):
                assert seat.send(route.method, path, body, key="k").expect(410)["entry"] == entry
            assert "entry" not in gm.send(route.method, path, body, key="k").expect(401)
        for key in ("k", "another"):
            gm.join(invite, "Ana", key=key).expect(401)
        assert admin.delete_campaign().expect(410)["entry"] == entry
        assert admin.read_all("/v1/campaigns") == []
        again = admin.post("/v1/campaigns", {"id": gm.campaign, "name": "Again"})
        assert "never used again" in again.expect(409, "campaign_exists")["detail"]
        assert everything_in(store) == before

    def test_it_takes_the_admin_and_the_id(self, admin, gm):
        gm.delete_campaign().expect(403)
        gm.send("DELETE", "").expect(403)
        replace(admin, acting_as=gm.id).delete_campaign().expect(403)
        replace(admin, campaign="nowhere").delete_campaign().expect(404)
        for query in ("", "?confirm=", "?confirm=true", "?confirm=HEN-OGLEDD"):
            answer = admin.send("DELETE", f"/v1/campaigns/hen-ogledd{query}")
            assert answer.expect(422, "confirmation_required")["errors"][0]["pointer"] == "/confirm"
        assert gm.read()["head"]["seq"] == 2

    def test_a_roll_after_the_export_can_stop_it(self, admin, gm):
        gm.roll(FROLON)
        admin.delete_campaign("&last=2").expect(409, "log_moved_on")
        assert admin.delete_campaign("&last=3").expect(202)["entry"]["seq"] == 4

    def test_a_commit_that_got_no_answer_is_known_for_its_own(self, admin, gm, store):
        def unanswered(changes):
            del store.commit
            store.commit(changes)
            erase_all(store, FakeClock())
            raise Unavailable

        store.commit = unanswered
        assert admin.delete_campaign().expect(202)["entry"]["seq"] == 3

    def test_a_request_does_as_much_however_long_the_log(self, admin, store):
        def work_at(campaign, entries):
            play_on(admin.open_campaign(campaign), entries)
            store.counts.clear()
            replace(admin, campaign=campaign).delete_campaign().expect(202)
            return dict(store.counts)

        assert work_at("short", 3) == work_at("long", 100)

    def test_its_sockets_end_and_none_opens(self, admin, gm, store):
        service, tickets = admin.app.service, [ticket_for(gm), ticket_for(admin)]
        listening = {feed.admit(service, each) for each in tickets}
        admin.delete_campaign().expect(202)
        assert feed.heads(store, [gm.campaign]) == {gm.campaign: 3}
        assert feed.news(store, gm.campaign, listening) == (3, listening)
        for ticket in tickets:
            with pytest.raises(Unauthenticated):
                feed.admit(service, ticket)

    def test_erasing_waits_for_requests_that_are_on_their_way(self, admin, gm, store, clock):
        admin.delete_campaign().expect(202)
        remover, before = MemoryRemover(store), everything_in(store)
        eraser = Eraser(store, remover, clock)
        while clock.elapsed < TIME_LIMIT_SECONDS + 3:
            assert eraser.erase_some()
        assert everything_in(store) == before
        store.advance(layout.turns(gm.campaign), 1, 0, 0)
        while eraser.erase_some():
            pass
        assert (everything_in(store).keys(), remover.scrubs) == (ALL_THAT_STAYS, 1)

    def test_an_eraser_that_dies_at_any_step_is_made_up_for(self, clock):
        for fatal in count():
            store = MemoryStore()
            admin = admin_of(make_app(store, clock=clock))
            leave_traces(admin.open_campaign(), store)
            admin.delete_campaign().expect(202)
            remover = Dying(store, fatal)
            for _ in range(2):
                eraser = Eraser(store, remover, clock)
                with suppress(Unavailable):
                    while eraser.erase_some():
                        pass
            assert everything_in(store).keys() == ALL_THAT_STAYS
            assert remover.scrubs
            if next(remover.steps) <= fatal:
                break
        assert fatal > 15

    def test_a_large_campaign_and_stray_jobs_hold_up_no_other(self, admin, store, clock):
        play_on(admin.open_campaign("a-large-one"), 60)
        live = [admin.open_campaign(f"alive-{number}") for number in range(JOBS_AT_ONCE)]
        store.commit([Change(layout.erasing(it.campaign, "contents"), 0, {}) for it in live])
        admin.open_campaign()
        for campaign in ("a-large-one", "hen-ogledd"):
            replace(admin, campaign=campaign).delete_campaign().expect(202)
        eraser = Eraser(store, MemoryRemover(store), clock, contents_seconds=0)
        eraser.erase_some()
        held = [address.partition for address in store.rows]
        assert held.count("campaign#hen-ogledd") == 1
        assert held.count("campaign#a-large-one") > 100
        erase_all(store, clock)
        assert [verified(each).entries for each in live] == [2] * JOBS_AT_ONCE

    def test_a_scrub_that_keeps_failing_holds_up_no_other(self, admin, store, clock):
        class Unscrubbed(MemoryRemover):
            def scrub(self):
                raise Unavailable

        play_on(admin.open_campaign("a-large-one"), 60)
        admin.open_campaign()
        for campaign in ("a-large-one", "hen-ogledd"):
            replace(admin, campaign=campaign).delete_campaign().expect(202)
        eraser = Eraser(store, Unscrubbed(store), clock, contents_seconds=0)
        for _ in range(2):
            with suppress(Unavailable):
                while eraser.erase_some():
                    pass
        assert [address.partition for address in store.rows].count("campaign#a-large-one") == 1
