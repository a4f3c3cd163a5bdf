"""The panel, with the real SDK, in a frame on another site. Third-party cookies are off, as they
are in any private window, unless a test has `cookies_on`."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.api import ADMIN_TOKEN, admin_of
from tests.support.cast import DRAGONS_SHEET, KARLS_SHEET, fight, trait_roll
from tests.web.conftest import CHROMIUM_FLAGS
from tests.web.console import (
    IMPATIENT,
    button,
    confirm,
    field,
    go_to,
    proof,
    until,
)
from tests.web.owlbear import PANEL, Guest, Room
from tests.web.pages import Pages
from tests.web.tools import program

pytestmark = pytest.mark.xdist_group("web")

REFUSALS = """() => Promise.all(
    [() => localStorage, () => sessionStorage, () => navigator.locks.request("a", () => {})].map(
        async (use) => { try { await use(); } catch ({ name }) { return name; } },
    ),
)"""
REFUSE_CHANNELS = "globalThis.BroadcastChannel = function () { throw new DOMException(); };"
HIDDEN = "A hidden roll was made."


@pytest.fixture
def enter(visit, room_site):
    def enter(room, name, role="PLAYER", script="", **facts):
        return Guest(room, visit(at=room_site, viewport=PANEL, script=script), name, role, **facts)

    return enter


@pytest.fixture
def cookies_on(browser, pages, room_site, tmp_path):
    """A tab of a browser that gives a frame storage, kept apart for each site that frames it."""
    preferences = tmp_path / "Default/Preferences"
    preferences.parent.mkdir()
    preferences.write_text(json.dumps({"profile": {"cookie_controls_mode": 0}}))
    flags = [flag.replace(",ThirdPartyStoragePartitioning", "") for flag in CHROMIUM_FLAGS]
    with browser.browser_type.launch_persistent_context(
        tmp_path,
        executable_path=program("chromium", "chromium-browser", "google-chrome"),
        args=flags,
    ) as profile:
        own = Pages(profile.browser)
        yield own.open_own(room_site, viewport=PANEL)
        assert own.faults == []


def heading(guest, name):
    return guest.panel.get_by_role("heading", name=name, exact=True)


def alert(guest):
    return guest.panel.get_by_role("alert")


def d6(label, **more):
    return {"system": "notation", "expression": "d6", "label": label} | more


def summary(entry):
    return entry["explanation"]["summary"]


def names_at(gm):
    return sorted(key["name"] for key in gm.read_all("keys"))


def test_a_gm_and_two_players_play_an_evening_with_cookies_off(enter, server, gm):
    gm.roll(d6("Last week"))
    room = Room(server.url)
    gwen = enter(room, "Gwen", "GM")
    ana, ben = enter(room, "Ana"), enter(room, "Ben", script=REFUSE_CHANNELS)
    expect(heading(ana, "Waiting for your GM")).to_be_visible()
    assert ana.panel.evaluate(REFUSALS) == ["SecurityError"] * 3
    expect(gwen.panel.get_by_text("will not remember you")).to_be_visible()

    gwen.join(f"{server.url}/#invite={gm.make_invite('gm')['code']}")
    assert room.metadata == {room.link: {"campaign": gm.campaign}}
    go_to(gwen.panel, "Players")
    button(gwen.panel, "Make an invite").click()
    invite = field(gwen.panel, "Invite link").input_value()
    assert invite.startswith(f"{server.url}/#invite=")
    button(gwen.panel, "Copy link").click()
    expect(gwen.panel.get_by_text("Copied.")).to_be_visible()
    confirm(gwen.panel, "Done")
    ana.join(invite)
    ben.join(invite)
    assert names_at(gm) == ["Ana", "Ben", "GM", "Gwen"]

    # Ana answers a call from her sheet, while Ben's panel is closed.
    ben.change(isOpen=False)
    anas_key = next(key for key in gm.read_all("keys") if key["name"] == "Ana")
    gm.keep("karl", KARLS_SHEET, player=anas_key["id"])
    gm.call(trait_roll("karl", "Prowess"))
    ana.wait_for_notice("calls on you")
    until(ana.page, lambda: ana.badge == "!")
    button(ana.panel, "Answer the call").click()
    until(ben.page, lambda: ben.badge == "1")
    until(ana.page, lambda: ana.badge is None)
    (answer, _) = gm.read_all("rolls")
    ben.change(isOpen=True)
    until(ben.page, lambda: ben.badge is None)
    steps = ben.page.evaluate("history.length")
    go_to(ben.panel, "Log")
    assert ben.page.evaluate("history.length") == steps
    expect(proof(ben.panel, answer["seq"])).to_contain_text("Checked: signature")
    gwen.wait_for_notice("Karl")
    assert ana.notices == ["GM calls on you: Karl rolls Prowess."]
    assert ben.notices == gwen.notices == [summary(answer)]

    # Her invite has done its work, so next week her link brings her back.
    button(ana.panel, "Show my link").click()
    link = field(ana.panel, "Link").input_value()
    ana.reload()
    ana.paste(link)
    expect(heading(ana, "Karl")).to_be_visible()
    expect(button(ana.panel, "Show my link")).to_be_hidden()
    assert len(names_at(gm)) == 4

    overheard = room.overheard()
    for secret in ("rbk.", "rbi.", link[-43:], invite[-43:], "BROADCAST", "PLAYER_SET"):
        assert secret not in overheard


def test_a_notice_comes_once_and_gives_nothing_hidden_away(enter, server, gm):
    ana, ben = gm.invite("Ana"), gm.invite("Ben")
    gm.keep("karl", KARLS_SHEET, player=ana.id)
    gm.keep("dragon", DRAGONS_SHEET, secret=True)
    room = Room(server.url, linked_to=gm)
    gms, bens = enter(room, "GM", "GM").sit(gm), enter(room, "Ben").sit(ben)
    told = []

    def expect_notice(text):
        told.append(text)
        for guest in (gms, bens):
            until(guest.page, lambda guest=guest: len(guest.notices) >= len(told))
            assert guest.notices == told

    for visibility in ("private", "blind"):
        ana.roll(d6("A secret", visibility=visibility))
        expect_notice(HIDDEN)
    expect_notice(summary(ana.roll(fight("karl", "dragon"))))
    ana.post("rolls/batch", {"rolls": [d6("One of many")] * 5}).expect(201)
    expect_notice("5 new rolls.")

    go_to(bens.panel, "Room")
    field(bens.panel, "Tell me when others roll").uncheck()
    gm.roll(d6("Muted"))
    gm.call(d6("A secret", visibility="blind"), ben)
    bens.wait_for_notice("called on")
    assert bens.notices == [*told, "You are called on for a hidden roll."]
    assert "A secret" not in room.overheard()

    # Or he would take the silence for a table where no one rolls.
    bens.change(isOpen=False)
    gm.send("DELETE", f"keys/{ben.id}").expect(200)
    bens.wait_for_notice("no longer at the table")
    until(bens.page, lambda: bens.badge == "!")
    bens.change(isOpen=True)
    expect(alert(bens)).to_contain_text("This seat has been revoked.")
    until(bens.page, lambda: bens.badge is None)


def test_a_false_roll_raises_an_alarm_in_place_of_a_notice(enter, relay, gm):
    ana = enter(Room(relay.url(), linked_to=gm), "Ana").sit(gm.invite("Ana"))
    ana.change(isOpen=False)
    relay.rewrite = (b"As rolled", b"Rewritten")
    gm.roll(d6("As rolled"))
    honest = summary(gm.roll(d6("Honest", actor="Karl")))
    ana.wait_for_notice(honest)
    until(ana.page, lambda: ana.badge == "!")
    assert sorted(ana.notices) == sorted([honest, "An entry failed a check. Open Rollbook."])

    ana.change(isOpen=True)
    button(ana.panel, "Save the evidence").click()
    evidence = json.loads(field(ana.panel, "The file's text").input_value())
    assert "false_entry" in [alarm["kind"] for alarm in evidence["alarms"]]


def test_a_lost_answer_costs_no_seat_and_a_double_tap_rolls_once(enter, relay, gm):
    ana = enter(Room(relay.url(), linked_to=gm), "Ana", script=IMPATIENT)
    ana.paste(gm.make_invite(uses=2)["code"])
    expect(field(ana.panel, "Your name")).to_have_value("Ana")
    relay.lost = "answer"
    button(ana.panel, "Join").click()
    expect(alert(ana)).to_contain_text("Your seat may be waiting")
    relay.lost = ""
    button(ana.panel, "Try again").click()
    ana.wait_for_table()
    assert names_at(gm) == ["Ana", "GM"]

    roll = button(ana.panel, "Roll")
    roll.click(trial=True)
    ana.panel.evaluate("stopTime()")
    roll.dblclick()
    ana.panel.locator(".latest .entry").wait_for()
    roll.click(force=True)
    ana.panel.evaluate("goOn()")

    relay.lost = "answer"
    roll.click()
    expect(ana.panel.get_by_text("is in the log, once")).to_be_visible()
    assert len(gm.read_all("rolls")) == len({key for key, _ in relay.rolls}) == 2
    assert ana.notices == []


def test_nothing_is_spent_on_another_campaign_and_the_metadata_is_not_trusted(enter, server, gm):
    other = admin_of(server).open_campaign(f"not-{gm.campaign}")
    room = Room(server.url, linked_to=gm)
    gwen = enter(room, "Gwen", "GM", refuses=["OBR_ROOM_GET_METADATA"])
    expect(alert(gwen)).to_contain_text("Owlbear Rodeo did not answer")
    gwen.change(refuses=["OBR_ROOM_SET_METADATA"])
    button(gwen.panel, "Try again").click()
    sent = []
    gwen.page.on("request", lambda it: "/v1/" in it.url and sent.append(it.url))
    for text, why in [
        (other.make_invite()["code"], "for another campaign"),
        (ADMIN_TOKEN, "not an invite"),
        (other.token, "for another campaign"),
        (f"https://a.example/#token={gm.token}", "is for https://a.example/,"),
        (gm.token[:-5], "cut short"),
        (f"<{server.url}/dice#invite={gm.make_invite()['code']}>", f"is for {server.url}/dice/,"),
    ]:
        gwen.paste(text)
        expect(alert(gwen)).to_contain_text(why)

    # An invitation that is open goes with the link.
    gwen.paste(gm.make_invite()["code"])
    for junk in ["<b>x</b>", "../keys", "https://a.example", "x" * 65, [gm.campaign], None]:
        room.set_metadata({room.link: {"campaign": junk}})
        expect(heading(gwen, "Link this room")).to_be_visible()
        room.set_metadata({room.link: {"campaign": other.campaign, "url": "https://a.example"}})
        expect(heading(gwen, "Take your seat")).to_be_visible()
    assert sent == []

    button(gwen.panel, "Unlink this room").click()
    confirm(gwen.panel, "Unlink")
    expect(alert(gwen)).to_contain_text("Owlbear Rodeo did not save")
    gwen.change(role="PLAYER")
    expect(button(gwen.panel, "Unlink this room")).to_be_hidden()

    page = gwen.panel.locator("html")
    for theme, paper in [("light", "rgb(248, 249, 255)"), ("dark", "rgb(43, 47, 66)")]:
        gwen.change(theme=theme)
        expect(page).to_have_css("color-scheme", theme)
        expect(gwen.panel.get_by_role("banner")).to_have_css("background-color", paper)


def test_with_storage_each_room_keeps_its_own_seat(cookies_on, server, room_site, gm):
    def second_tab(room):
        page = cookies_on.context.new_page()
        page.goto(room_site)
        return Guest(room, page, "Gwen", "GM")

    other = admin_of(server).open_campaign(f"not-{gm.campaign}", name="Elsewhere")
    room, elsewhere = Room(server.url), Room(server.url)
    first = Guest(room, cookies_on, "Gwen", "GM").join(gm.make_invite("gm")["code"])
    assert first.panel.evaluate(REFUSALS) == [None] * 3
    expect(first.panel.get_by_text("will not remember you")).to_be_hidden()
    away = second_tab(elsewhere).sit(other)
    again = second_tab(room)
    expect(heading(again, "Hen Ogledd")).to_be_visible()

    here, there = summary(gm.roll(d6("Here"))), summary(other.invite("Ana").roll(d6("There")))
    for guest, text in [(first, here), (again, here), (away, there)]:
        guest.wait_for_notice(text)
        assert guest.notices == [text]

    # A player links the room to her other campaign, which must not open by itself.
    room.set_metadata({room.link: {"campaign": other.campaign}})
    expect(button(first.panel, "Open Elsewhere as GM")).to_be_visible()
    expect(first.panel.get_by_text("Hen Ogledd")).to_be_hidden()
    button(first.panel, "Unlink this room").click()
    confirm(first.panel, "Unlink")
    button(first.panel, "Link Hen Ogledd as Gwen").click()
    expect(heading(again, "Hen Ogledd")).to_be_visible()
    assert room.metadata == {room.link: {"campaign": gm.campaign}}

    button(first.panel, "Leave").click()
    first.reload()
    expect(button(first.panel, "Open Hen Ogledd as Gwen")).to_be_visible()


def test_an_unlisted_origin_cannot_frame_it_and_alone_it_gives_its_address(
    visit, pages, server, room_site
):
    room = Room(server.url)
    stranger = Guest(room, visit(at=room_site.replace("room.", "unlisted.")), "Eve")
    until(stranger.page, lambda: any("frame-ancestors" in fault for fault in pages.faults))
    assert stranger.sent == []

    page = stranger.page
    pages.faults.clear()
    page.goto(f"{server.url}/plugins/owlbear/panel")
    expect(field(page, "Install link")).to_have_value(room.manifest)
