"""The GM's invites, links and tokens, through lost answers and reloads."""

import io
import json
import subprocess
from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.web.console import PHONE, button, confirm, field, fill_in, go_to, region
from tests.web.handover import join_by, lose_next, says_no_answer, seated_by, take_link
from tests.web.tools import ROOT, program, run

pytestmark = pytest.mark.xdist_group("web")

DECODE = """
    const pixels = new Uint8ClampedArray(require("fs").readFileSync(0));
    const [width, height] = process.argv.slice(1).map(Number);
    const { data, location, version } = require("jsqr")(pixels, width, height, {
        inversionAttempts: "dontInvert",
    });
    console.log(JSON.stringify({ data, version, ...location }));
"""


@pytest.fixture(scope="module")
def scan(tmp_path_factory):
    """Reads the QR code in a picture with jsQR, which shares no code with what drew it."""
    folder = tmp_path_factory.mktemp("jsqr")
    version = json.loads((ROOT / "tests/package.json").read_text())["devDependencies"]["jsqr"]
    quickly = ["--prefer-offline", "--no-audit", "--no-fund"]
    run(program("npm"), "install", *quickly, "--prefix", folder, f"jsqr@{version}")

    def scan(picture):
        command = [program("node"), "-e", DECODE, *map(str, picture.size)]
        return json.loads(subprocess.check_output(command, input=picture.tobytes(), cwd=folder))

    return scan


def gm_tab(visit, gm):
    page = visit(gm, **PHONE)
    go_to(page, "GM")
    return page


def open_invites(page):
    return page.get_by_role("list", name="Open invites").get_by_role("listitem")


def lifetime_of(invite):
    made, expires = (datetime.fromisoformat(invite[each]) for each in ("made_at", "expires_at"))
    return expires - made


def test_one_link_seats_the_table_until_it_is_withdrawn(visit, server, gm, scan):
    page = gm_tab(visit, gm)
    button(page, "Make an invite").click()
    link = field(page, "Invite link").input_value()
    assert link.startswith(f"{server.url}/#invite=rbi.{gm.campaign}.open.")
    for theme in ("dark", "light"):
        page.emulate_media(color_scheme=theme)
        picture = Image.open(io.BytesIO(page.screenshot())).convert("RGBA")
        found = scan(picture)
        assert found["data"] == link
        left, right = found["topLeftCorner"], found["topRightCorner"]
        module = (right["x"] - left["x"]) / (17 + 4 * found["version"])
        margin = (left["x"], left["y"] - 3.5 * module, right["x"], left["y"] - module / 2)
        assert picture.crop(margin).convert("L").getextrema() == (255, 255)
    confirm(page, "Done")
    [invite] = gm.read_all("invites")
    assert (invite["role"], invite["uses"], lifetime_of(invite)) == ("player", 6, timedelta(days=3))

    bryn = seated_by(link, gm, "Bryn")
    expect(open_invites(page)).to_contain_text(["5 of 6 seats left"])
    button(page, "Revoke: Bryn").click()
    expect(page.get_by_role("dialog")).to_contain_text("they could join again")
    confirm(page, "Revoke")
    expect(page.get_by_role("listitem").filter(has_text="Bryn")).to_contain_text("revoked")
    bryn.get().expect(401, "key_revoked")

    assert link.rpartition(".")[2] not in page.evaluate("JSON.stringify(localStorage)")
    button(page, "Show: Invite for 6 players").click()
    assert take_link(page) == link
    button(page, "Withdraw: Invite for 6 players").click()
    confirm(page, "Withdraw")
    expect(page.get_by_text("No invite is open.")).to_be_visible()
    assert join_by(link, gm, "Cai").expect(401)["reason"] == "invite_withdrawn"


def test_pressing_again_after_a_lost_answer_makes_no_second_invite_or_key(visit, gm, ana):
    page = gm_tab(visit, gm)
    field(page, "Role").select_option("auditor")
    expect(region(page, "GM")).to_contain_text("An auditor reads every hidden roll")
    expect(field(page, "Seats")).to_have_value("1")
    field(page, "Lasts").select_option(label="A day")
    field(page, "Name (optional)").fill(" ana")
    lose_next(page, "POST", "/invites")
    button(page, "Make an invite").click()
    expect(page.get_by_role("dialog")).to_contain_text("Ana has a key already")
    confirm(page, "Make a second key")
    says_no_answer(page)

    page.get_by_text("A token for a plugin or bot").click()
    fill_in(page, {"Its name": "Foundry"})
    lose_next(page, "POST", "/keys")
    button(page, "Make a token").click()
    expect(page.get_by_role("alert")).to_have_count(2)

    page.reload()
    button(page, "Make an invite").click()
    link = take_link(page)
    [invite] = gm.read_all("invites")
    assert (invite["uses"], lifetime_of(invite)) == (1, timedelta(days=1))
    assert join_by(link, gm).expect(201)["role"] == "auditor"

    page.get_by_text("A token for a plugin or bot").click()
    button(page, "Make a token").click()
    bot = replace(gm, token=field(page, "Token").input_value())
    confirm(page, "Done")
    assert bot.read()["you"]["name"] == "Foundry"
    assert [key["name"] for key in gm.read_all("keys")].count("Foundry") == 1

    # What the lost answer held has been withdrawn by the time she presses again.
    lose_next(page, "POST", "/invites")
    button(page, "Make an invite").click()
    says_no_answer(page)
    gm.send("DELETE", f"invites/{gm.read_all('invites')[0]['id']}").expect(200)
    button(page, "Make an invite").click()
    join_by(take_link(page), gm, "Cai").expect(201)


def test_a_new_link_leads_back_to_the_seat_and_ends_the_earlier_ones(visit, gm, ana):
    page = gm_tab(visit, gm)
    button(page, "New link: Ana").click()
    page.get_by_label("Sign out the old device now").uncheck()
    confirm(page, "Make the link")
    earlier = take_link(page)
    ana.get().expect(200)

    button(page, "New link: Ana").click()
    lose_next(page, "POST", "/token")
    confirm(page, "Make the link")
    says_no_answer(page)
    confirm(page, "Make the link")
    link = take_link(page)
    assert ana.get().expect(401)["reason"] == "token_replaced"
    join_by(earlier, gm).expect(401)
    assert len(gm.read_all("invites")) == 1
    back = seated_by(link, gm)
    assert back.read()["you"]["id"] == ana.id

    button(page, "New link: Ana").click()
    confirm(page, "It is a plugin or bot")
    confirm(page, "Replace")
    assert replace(ana, token=field(page, "Token").input_value()).read()["you"]["id"] == ana.id
    confirm(page, "Done")
    back.get().expect(401)


@pytest.mark.parametrize(
    ("lost", "then"), [("/invites", "press"), ("/join", "wait"), ("/join", "reload")]
)
def test_a_gm_who_replaces_her_own_link_is_never_locked_out(visit, gm, lost, then):
    page = gm_tab(visit, gm)
    button(page, "New link: GM").click()
    if then == "reload":  # This page learns nothing more.
        page.route("**/v1/**", lambda it: it.abort() if has_joined(gm) else it.fallback())
    lose_next(page, "POST", lost)
    confirm(page, "Replace")
    if then != "wait":
        says_no_answer(page)
    if then == "press":
        confirm(page, "Replace")
        expect(page.locator(".toast")).to_have_text("Done: Replace your own link.")
    if then == "reload":
        address = page.url
        page.goto("about:blank")
        page.unroute_all()
        page.goto(address)
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert gm.get().expect(401)["reason"] == "token_replaced"

    button(page, "Revoke: GM").click()
    expect(page.get_by_role("dialog")).to_contain_text("No other GM is left")
    confirm(page, "Cancel")
    button(page, "Make an invite").click()
    join_by(take_link(page), gm, "Bryn").expect(201)


def has_joined(gm):
    return gm.get().status == 401
