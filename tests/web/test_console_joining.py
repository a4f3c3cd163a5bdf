"""Joining by invite, being refused, and leaving a borrowed device with nothing on it."""

import re
from dataclasses import replace
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.support.api import ADMIN_TOKEN, admin_of
from tests.web.console import (
    IMPATIENT,
    PHONE,
    REFUSE_STORAGE,
    button,
    come_back_to,
    confirm,
    double_tap,
    field,
    in_node,
    press_roll,
    sit_as,
    stored,
    writes_by,
)

pytestmark = pytest.mark.xdist_group("web")

SIGNED_OUT = "You have been signed out in another tab."
# As a page in the back/forward cache does, it misses what other tabs do.
STOP_LISTENING = "sessionStorage.deaf = 1"
CAN_STOP_LISTENING = """for (const name of ["storage", "visibilitychange"]) {
    addEventListener(name, (it) => sessionStorage.deaf && it.stopImmediatePropagation(), true);
}"""


def invite(gm, **request):
    role = {} if "key" in request else {"role": "player"}
    return gm.post("invites", role | request).expect(201)


def names(gm):
    return sorted(key["name"] for key in gm.read_all("keys"))


def open_link(page, fragment):
    page.evaluate("(fragment) => (location.hash = fragment)", fragment)


def paste(page, text):
    field(page, "Join link or token").fill(text)
    button(page, "Join").click()


def new_tab(page, fragment=""):
    tab = page.context.new_page()
    tab.goto(page.url.partition("#")[0] + fragment)
    return tab


def expect_seat(page, name):
    expect(page.get_by_role("banner")).to_contain_text(f"{name} · Player")


def expect_alert(page, text):
    expect(page.get_by_role("alert")).to_contain_text(text)


def cross(page, name):
    return page.get_by_role("button", name=re.compile(f"^Forget {name}'s"))


def leave_and_forget(page, name):
    button(page, "Leave").click()
    cross(page, name).click()
    confirm(page, "Forget")
    expect(cross(page, name)).to_have_count(0)


def lose_answers(page, pattern):
    page.evaluate(IMPATIENT)
    page.route(pattern, lambda route: (route.fetch(), route.abort()))


def test_an_invite_spends_one_seat_and_only_when_she_presses(visit, server, gm):
    link = f"invite={invite(gm, uses=5)['code']}"
    page = visit(at=f"{server.url}/#{link}", **PHONE)
    expect(page.get_by_text("An alias will do")).to_be_visible()
    assert page.url == f"{server.url}/"
    page.reload()
    field(page, "Your name").fill("  ")
    button(page, "Join").click()
    expect_alert(page, "Give a name, or an alias.")
    assert names(gm) == ["GM"]

    other = new_tab(page, f"#{link}")
    field(other, "Your name").fill("Anna")
    field(page, "Your name").fill("Ana")
    sent = writes_by(page)
    double_tap(page, button(page, "Join"), lambda: expect_seat(page, "Ana"))
    assert sent == ["POST join"]
    press_roll(page)

    # The other tab offers the seat that she now has, as the link will next week.
    expect(button(other, "Join")).to_have_count(0)
    button(other, "Open Hen Ogledd as Ana").click()
    expect_seat(other, "Ana")
    open_link(other, link)
    open_link(page, link)
    expect(button(page, "Open Hen Ogledd as Ana")).to_be_visible()
    page.get_by_text("Join as someone else").click()
    field(page, "Your name").fill("Bo")
    button(page, "Join").click()
    expect_seat(page, "Bo")
    expect(page.locator(".alarm, .proof.failed")).to_have_count(0)

    # The link in the history is no way back in, so no one is warned of it.
    button(page, "Leave").click()
    for name in ("Bo", "Ana"):
        cross(page, name).click()
        expect(page.get_by_role("dialog")).not_to_contain_text("history")
        confirm(page, "Forget")
        expect(cross(page, name)).to_have_count(0)
    expect(field(other, "Join link or token")).to_be_visible()
    assert gm.campaign not in stored(page) + stored(other)
    open_link(page, link)
    expect(field(page, "Your name")).to_have_value("")
    assert names(gm) == ["Ana", "Bo", "GM"]


def test_an_invitation_outlasts_the_dead_seat_that_it_offered_first(visit, gm):
    ana = gm.invite("Ana")
    page = visit(ana)
    button(page, "Leave").click()
    gm.send("DELETE", f"keys/{ana.id}").expect(200)
    paste(page, invite(gm, name="Anwen")["code"])
    expect(page.get_by_text("You have a seat here already")).to_be_visible()
    button(page, "Open Hen Ogledd as Ana").click()
    expect_alert(page, "This seat has been revoked.")
    button(page, "Join").click()
    expect_seat(page, "Anwen")


def test_a_join_whose_answer_is_lost_is_finished_by_the_next_tab(visit, server, gm):
    page = visit(at=f"{server.url}/#invite={invite(gm)['code']}")
    field(page, "Your name").fill("Ana")
    lose_answers(page, "**/join")
    button(page, "Join").click()
    expect_alert(page, "Trying again cannot take a second one.")
    expect(field(page, "Your name")).not_to_be_editable()
    assert names(gm) == ["Ana", "GM"]
    button(page, "Not now").click()
    expect(button(page, f"Finish joining {gm.campaign}")).to_be_visible()

    tab = new_tab(page)
    expect_seat(tab, "Ana")
    expect(button(page, "Open Hen Ogledd as Ana")).to_be_visible()
    assert names(gm) == ["Ana", "GM"]
    assert "rbi." not in stored(tab)


def test_a_join_that_is_answered_late_takes_its_place_among_her_tables(visit, gm):
    page = visit(gm)
    button(page, "Leave").click()
    paste(page, invite(gm, name="Ana")["code"])
    held = []
    page.route("**/join", lambda route: held.append(route))
    page.get_by_text("Join as someone else").click()
    button(page, "Join").click()
    button(page, "Not now").click()
    expect(button(page, f"Finish joining {gm.campaign}")).to_be_visible()
    held[0].continue_()
    expect(button(page, "Open Hen Ogledd as Ana")).to_be_visible()
    expect(page.get_by_text("Joining has had no answer")).to_have_count(0)


def test_every_tab_follows_a_seat_to_its_new_token_with_its_unsent_roll(visit, gm):
    ana = gm.invite("Ana")
    page = visit(ana, own=True)
    expect_seat(page, "Ana")
    held = []
    page.route("**/rolls", lambda route: held.append(route))
    with page.expect_request("**/rolls"):
        button(page, "Roll").click()

    other = new_tab(page, f"#invite={invite(gm, key=ana.id)['code']}")
    expect(other.get_by_text("Any other device in that seat is signed out.")).to_be_visible()
    page.route("**/v1/**", lambda route: held.append(route))
    lose_answers(other, "**/join")
    button(other, "Take my seat").click()
    expect_alert(other, "Rollbook did not answer.")
    other.close()

    # So no tab has the new token when the roll is refused for having the old one.
    ana.get().expect(401)
    with page.expect_request("**/join"):
        held[0].continue_()
    page.unroute_all()
    expect(page.get_by_text("replaces the token of Ana's key")).to_be_visible()
    button(page, "Send it again").click()
    expect(page.locator(".latest article")).to_be_attached()
    assert [entry["author"] for entry in gm.read_all("rolls")] == [ana.id]


@pytest.mark.parametrize("script", [CAN_STOP_LISTENING, REFUSE_STORAGE], ids=["shared", "refused"])
def test_forgetting_a_seat_ends_it_in_every_tab(visit, gm, script):
    ana = gm.invite("Ana")
    page = visit(ana, own=True, script=script, **PHONE)
    tabs = [
        new_tab(page, f"#token={ana.token}") for _ in range(1 if script == REFUSE_STORAGE else 4)
    ]
    listening, *deaf = tabs
    for tab in tabs:
        field(tab, "Seen by").select_option("private")
    for tab in deaf:
        tab.route("**/v1/**", lambda route: None)  # Or its next request would tell it.
        tab.evaluate(STOP_LISTENING)

    button(page, "Leave").click()
    cross(page, "Ana").click()
    expect(page.get_by_role("dialog")).to_contain_text("from this browser's history")
    confirm(page, "Forget")
    expect(listening.get_by_text(SIGNED_OUT)).to_be_visible()
    listening.reload()
    if deaf:
        rolling, shown_again, reloaded = deaf
        sent = writes_by(rolling)
        button(rolling, "Roll").click()
        shown_again.evaluate("dispatchEvent(new Event('pageshow'))")
        reloaded.reload()
        for tab in (rolling, shown_again):
            expect(tab.get_by_text(SIGNED_OUT)).to_be_visible()
        assert sent == []
    for tab in (page, *tabs):
        expect(field(tab, "Join link or token")).to_be_visible()
        expect(cross(tab, "Ana")).to_have_count(0)
        assert gm.campaign not in stored(tab)


def test_a_double_tap_forgets_nothing_unasked(visit, gm):
    page = visit(gm.invite("Ana"), **PHONE)
    expect_seat(page, "Ana")
    sit_as(page, gm.invite("Bo"))
    button(page, "Leave").click()
    dialog = page.get_by_role("dialog")
    double_tap(page, cross(page, "Bo"), expect(dialog).to_be_visible)
    expect(dialog).to_contain_text("Forget Bo's seat at Hen Ogledd?")
    double_tap(page, button(dialog, "Forget"), lambda: expect(cross(page, "Bo")).to_have_count(0))
    expect(dialog).to_have_count(0)
    expect(button(page, "Open Hen Ogledd as Ana")).to_be_visible()


def test_a_double_tap_on_a_table_rolls_nothing_there(visit, gm):
    page = visit(gm.invite("Ana"), **PHONE)
    button(page, "Leave").click()
    sent = writes_by(page)
    button(page, "Open Hen Ogledd as Ana").click(trial=True)
    page.evaluate("stopTime()")
    button(page, "Open Hen Ogledd as Ana").click()
    button(page, "Roll").click(force=True)
    page.evaluate("goOn()")
    button(page, "Roll").click(trial=True)
    assert sent == []


def test_the_admin_is_told_of_her_history_and_of_a_deletion_and_leaves_every_tab(visit, server, gm):
    admin = admin_of(server, gm.campaign)
    gm.send("PATCH", "", {"name": gm.campaign}).expect(200)
    page = visit(admin)
    expect(page.get_by_text("rollbook replace-admin-token")).to_be_visible()
    other = new_tab(page)
    paste(other, "not-the-admin-token")
    expect_alert(other, "That is not this service's admin token.")
    paste(other, f'"{ADMIN_TOKEN}".')
    expect(other.get_by_role("heading", level=1)).to_have_text("Campaigns")
    expect(other.get_by_text("history")).to_have_count(0)

    button(page, f"Enter {gm.campaign}").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(gm.campaign)
    admin.send("DELETE", f"/v1/campaigns/{gm.campaign}?confirm={gm.campaign}").expect(202)
    come_back_to(page)
    expect(page.get_by_text("That campaign has been deleted.")).to_be_visible()
    expect(page.get_by_role("heading", level=1)).to_have_text("Campaigns")

    button(page, "Leave").click()
    expect(other.get_by_text(SIGNED_OUT)).to_be_visible()
    assert ADMIN_TOKEN not in stored(page) + stored(other)


def test_each_link_that_fails_says_why_and_costs_no_good_seat(visit, cheat, cheats_gm):
    gm, old, revoked = cheats_gm, cheats_gm.invite("Ana"), cheats_gm.invite("Bo")
    ana = replace(old, token=gm.post(f"keys/{old.id}/token").expect(201)["token"])
    gm.send("DELETE", f"keys/{revoked.id}").expect(200)
    spent, withdrawn, expired = (invite(gm, name="Cy", hours=hours) for hours in (9, 9, 1))
    gm.post("join", {"code": spent["code"]}).expect(201)
    gm.send("DELETE", f"invites/{withdrawn['id']}").expect(200)
    for _ in range(60):
        cheat.cheat("wait")  # A minute.
    page = visit(ana)
    expect_seat(page, "Ana")

    def mistyped(secret):
        return secret[:-9] + secret[-9:].swapcase()[::-1]

    for token, message in {
        old.token: "link has been replaced",
        ana.token[:-9] + "…": "cut short",
        mistyped(ana.token): "Rollbook does not know this link.",
        ana.token[:-9]: "cut short",
        revoked.token: "This seat has been revoked.",
    }.items():
        open_link(page, f"token={token}")
        expect_alert(page, message)
        assert page.url == f"{cheat.url}/"
    for code, message in {
        spent["code"]: "has been used up",
        withdrawn["code"]: "has been withdrawn",
        expired["code"]: "has expired",
        mistyped(spent["code"]): "Rollbook does not know this invite.",
    }.items():
        paste(page, f"<{cheat.url}/#invite={code}>.")
        page.get_by_text("Join as someone else").click()
        button(page, "Join").click()
        expect_alert(page, message)
        button(page, "Not now").click()
    assert "rbi." not in stored(page)

    button(page, "Open Hen Ogledd as Ana").click()
    expect_seat(page, "Ana")
    admin_of(cheat).send("DELETE", f"/v1/campaigns/{gm.campaign}?confirm={gm.campaign}").expect(202)
    come_back_to(page)
    expect_alert(page, "The campaign may have been deleted.")


def test_her_tables_follow_a_rename_whether_or_not_she_was_there(visit, gm):
    page = visit(gm.invite("Ana"))
    expect_seat(page, "Ana")
    gm.send("PATCH", "", {"name": "Brycheiniog"}).expect(200)
    expect(page.get_by_role("heading", level=1)).to_have_text("Brycheiniog")
    page.route("**/v1/**", lambda route: route.abort())
    button(page, "Leave").click()
    expect(button(page, "Open Brycheiniog as Ana")).to_be_visible()
    page.unroute_all()
    gm.send("PATCH", "", {"name": "Ceredigion"}).expect(200)
    page.reload()
    expect(button(page, "Open Ceredigion as Ana")).to_be_visible()


def test_a_link_is_read_however_it_was_pasted():
    secret = "aB3-_" * 8 + "xyz"
    token, code = f"rbk.hen-ogledd.k1.{secret}", f"rbi.hen-ogledd.open.i1.{secret}"
    home, cut = "https://dice.example.com/", {"fault": "cut"}
    cases = {
        "a+b/c=": {"token": "a+b/c="},
        f"{home}#token=a+b%2Fc%3D": {"token": "a+b/c="},
        "#token=ends.in.a.dot.": {"token": "ends.in.a.dot.", "tidied": "ends.in.a.dot"},
        "“the-admin-token”": {"token": "the-admin-token"},
        f"{home}#token=the-adm…": cut,
        f"{home}#token=rb": cut,
        f"{home}#inv": cut,
        home: cut,
        "Éowyn": {"fault": "no_link"},
    }
    for name, whole, meant in (("token", token, "token"), ("invite", code, "code")):
        link = f"{home}#{name}={whole}"
        head, tail = link[:-20], link[-20:]
        wrapped = [f"{head}{gap}{tail}" for gap in (" ", "\r\n", "%0A", "\u200b")]
        around = [f" {link}\n", f"<{link}>", f'"{link}"', f"“{link}”.", f"Join: {link} See you!"]
        cases |= {text: {meant: whole} for text in [whole, link, *wrapped, *around]}
        cases |= dict.fromkeys([head, f"{head}…", f"{head}...", f"{head}…{tail}", whole[:9]], cut)
    read = in_node("shell/links.js", "readLink", [[text] for text in cases])
    assert dict(zip(cases, read, strict=True)) == cases


def test_a_link_names_its_address_however_it_was_pasted():
    home = "https://example.com/dice/"
    link = f"{home}#invite=rbi.a"
    pasted = [
        f"Maps are at https://maps.example, and dice at <{link}>.",
        f"[{link}]({link})",
        f"{link[:12]}\r\n{link[12:]}",
        f"{home}?utm_source=chat#token=rbk.a",
        "HTTPS://Example.com:443/dice#invite=rbi.a",
        f"https://filter.example/?url={quote(link, safe='')}&data=1",
    ]
    assert in_node("shell/links.js", "addressIn", [[it] for it in pasted]) == [home] * len(pasted)
