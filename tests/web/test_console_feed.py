"""The console on the feed, with real sockets."""

import pytest
from playwright.sync_api import expect

from tests.support.api import admin_of
from tests.support.cast import FROLON
from tests.support.server import serving
from tests.web.console import (
    PHONE,
    button,
    card,
    come_back_to,
    go_to,
    press_roll,
    region,
    requests_to,
    until,
)
from tests.web.pages import listen

pytestmark = pytest.mark.xdist_group("web")

WATCH_SOCKETS = """
    globalThis.sockets = [];
    globalThis.WebSocket = class extends WebSocket {
        constructor(url) { sockets.push(super(url)); }
    };
"""


def wait_for_sockets(page, count):
    """Until that many are open."""
    opened = "(count) => sockets.filter((it) => it.readyState === 1).length === count"
    page.wait_for_function(opened, arg=count)


def set_hidden(page, hidden):
    script = "(value) => Object.defineProperty(document, 'hidden', { value, configurable: true })"
    page.evaluate(script, hidden)
    come_back_to(page)


def test_two_tabs_see_each_others_rolls_on_one_ticket_each_until_a_key_is_revoked(visit, gm, ana):
    tabs = [visit(seat, own=True, hurried=False, script=WATCH_SOCKETS) for seat in (gm, ana)]
    for tab in tabs:
        wait_for_sockets(tab, 1)
    tickets = [requests_to(tab, "/feed") for tab in tabs]
    for roller, watcher in (tabs, tabs[::-1]):
        expect(card(watcher, press_roll(roller)["seq"])).to_be_visible()
    assert tickets == [[], []]
    urls = [url for tab in tabs for url in tab.evaluate("sockets.map(({ url }) => url)")]
    assert len(urls) == 2
    assert not any(seat.token.split(".")[-1] in url for seat in (gm, ana) for url in urls)

    gm.send("DELETE", f"keys/{ana.id}").expect(200)
    expect(tabs[1].get_by_role("alert")).to_contain_text("This seat has been revoked.")


def test_a_roll_that_the_feed_brings_before_its_answer_costs_no_extra_request(visit, gm, ana):
    page = visit(ana, own=True, script=WATCH_SOCKETS)
    wait_for_sockets(page, 1)
    expect(region(page, "The odds")).to_contain_text("%")
    asked, held = [], []
    listen(page, asked.append)
    page.route("**/rolls", lambda route: held.append(route))

    def hear_of_a_roll_by(actor):
        gm.roll(FROLON | {"actor": actor})
        expect(page.locator("#announcer")).to_contain_text(actor)

    button(page, "Roll").click(trial=True)
    page.evaluate("stopTime()")
    with page.expect_request("**/rolls") as sent:
        button(page, "Roll").click()
    until(page, lambda: held)
    answer = held[0].fetch()
    # The second takes a read of its own, so the page has done with the read that brought hers.
    hear_of_a_roll_by("Mair")
    hear_of_a_roll_by("Owain")
    held[0].fulfill(response=answer)
    assert sent.value.response(), "The page gave up on the answer."
    expect(page.locator(".latest summary .proof")).to_contain_text("your request")

    page.evaluate("goOn(), new Promise((wake) => setTimeout(wake, 2000))")
    hear_of_a_roll_by("Rhun")
    paths = [it.url.split("?")[0].rpartition("/")[2] for it in asked]
    assert [path for path in paths if path != "entries"] == [gm.campaign, "rolls"]


def test_an_idle_tab_asks_once_a_minute_and_a_hidden_one_never(visit, gm):
    gm.roll(FROLON)
    gm.post("seeds/rotate").expect(201)
    page = visit(gm, own=True, hurried=False, script=WATCH_SOCKETS, **PHONE)
    page.clock.install()
    page.reload()
    go_to(page, "Fairness")
    expect(region(page, "Fairness")).to_contain_text("Public dice that Rollbook drew")
    wait_for_sockets(page, 1)
    asked = []
    listen(page, asked.append)

    def paths_in(seconds):
        for _ in range(seconds // 5):
            page.clock.run_for(5000)
            for request in asked:
                request.response().finished()  # Or it would time out.
        return [asked.pop(0).url.rpartition("/")[2] for _ in asked[:]]

    paths_in(10)
    assert paths_in(120) == [gm.campaign] * 2

    set_hidden(page, True)
    wait_for_sockets(page, 0)
    seq = gm.roll(FROLON)["seq"]
    assert paths_in(70) == []
    set_hidden(page, False)
    go_to(page, "Log")
    expect(card(page, seq)).to_be_visible()
    wait_for_sockets(page, 1)


def test_it_polls_while_sockets_are_blocked_and_then_goes_back(visit, relay, gm):
    page = visit(gm, at=f"{relay.url()}/", script=WATCH_SOCKETS)
    page.wait_for_function("() => sockets[0]?.readyState === WebSocket.CLOSED")
    expect(card(page, gm.roll(FROLON)["seq"])).to_be_visible()
    expect(page.get_by_text("Live", exact=True)).to_be_visible()
    relay.sockets = True
    wait_for_sockets(page, 1)


def test_a_restart_is_shown_and_loses_nothing(visit, tmp_path):
    with serving(tmp_path / "data", "--no-demo") as server:
        gm = admin_of(server).open_campaign()
        page = visit(gm, own=True, script=WATCH_SOCKETS)
        wait_for_sockets(page, 1)
    expect(page.get_by_text("Reconnecting…")).to_be_visible()
    with serving(tmp_path / "data", "--no-demo", "--port", server.url.rpartition(":")[2]) as again:
        seq = admin_of(again, gm.campaign).roll(FROLON)["seq"]
        expect(card(page, seq)).to_be_visible()
        expect(page.get_by_text("Live", exact=True)).to_be_visible()
        wait_for_sockets(page, 1)
