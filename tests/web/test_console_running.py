"""Joining a table, and running one, without curl."""

import json
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.support.api import admin_of
from tests.support.audit import audited
from tests.support.cast import FROLON
from tests.web.console import button, card, confirm, field, fill_in, go_to, opened, press_roll

pytestmark = pytest.mark.xdist_group("web")


def take_link(page):
    link = field(page, "Join link").input_value()
    button(page, "Done").click()
    return link


def holder_of(link, seat):
    return replace(seat, token=link.partition("#token=")[2])


def test_a_link_is_read_once_and_remembered_until_its_key_is_revoked(visit, server, gm, ana):
    page = visit(ana)
    expect(page.get_by_role("banner")).to_contain_text("Ana · Player")
    assert page.url == f"{server.url}/"
    expect(page.get_by_role("link", name="GM")).to_have_count(0)
    page.evaluate("sessionStorage.clear()")
    page.reload()
    button(page, "Leave").click()
    button(page, "Open Hen Ogledd as Ana").click()
    expect(page.get_by_role("banner")).to_contain_text("Ana · Player")

    gm.send("DELETE", f"keys/{ana.id}").expect(200)
    expect(page.get_by_role("alert")).to_contain_text("revoked")
    assert ana.id not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")

    field(page, "Join link or token").fill(f"{server.url}/#token={gm.invite('Bo', 'viewer').token}")
    button(page, "Join").click()
    expect(page.get_by_role("banner")).to_contain_text("Bo · Viewer")
    expect(button(page, "Roll")).to_have_count(0)


def test_the_admin_opens_and_enters_a_campaign(visit, server):
    admin = admin_of(server, "rheged")
    page = visit(admin)
    fill_in(page, {"Name": "Rheged", "Id (optional)": "rheged"})
    button(page, "Open the campaign").click()
    campaign = holder_of(take_link(page), admin).read()
    assert (campaign["you"]["role"], campaign["players_roll"]) == ("gm", "own_characters")
    page.reload()
    button(page, "Enter Rheged").click()
    expect(page.get_by_text("No characters yet")).to_be_visible()
    go_to(page, "Roll")
    assert press_roll(page)["author"] == "admin"
    assert admin.token not in page.evaluate("JSON.stringify(localStorage)")
    button(page, "Leave").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Campaigns")


def test_the_gm_makes_replaces_and_revokes_links(visit, gm):
    page = visit(gm)
    go_to(page, "GM")
    field(page, "Name").fill("Bryn")
    button(page, "Make a join link").click()
    first = holder_of(take_link(page), gm)
    assert first.read()["you"]["name"] == "Bryn"

    field(page, "Name").fill(" bryn")
    button(page, "Make a join link").click()
    expect(page.get_by_role("dialog")).to_contain_text("Bryn has a key already")
    confirm(page, "Cancel")
    assert len(gm.read_all("keys")) == 2

    button(page, "New link: Bryn").click()
    confirm(page, "Replace")
    second = holder_of(take_link(page), gm)
    assert (first.get().status, second.get().status) == (401, 200)

    button(page, "New link: GM").click()
    confirm(page, "Replace")
    take_link(page)
    gm.get().expect(401)

    button(page, "Revoke: Bryn").click()
    confirm(page, "Revoke")
    expect(page.get_by_role("listitem").filter(has_text="Bryn")).to_contain_text("revoked")
    second.get().expect(401, "key_revoked")


def test_the_gm_rules_voids_unseals_rotates_and_exports(visit, gm, ana):
    seq = ana.roll(FROLON | {"visibility": "blind"})["seq"]
    page = visit(gm)
    button(opened(page, seq), "Unseal").click()
    confirm(page, "Unseal")
    expect(card(page, seq)).to_contain_text(f"Unsealed in #{seq + 1}")
    button(card(page, seq), "Void").click()
    field(page, "Reason").fill("Cocked die")
    confirm(page, "Void the roll")
    expect(card(page, seq)).to_contain_text(f"Voided in #{seq + 2}: Cocked die")

    go_to(page, "GM")
    field(page, "Doubles").select_option("once_per_face")
    field(page, "Players may enter physical dice").check()
    button(page, "Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    settings = ana.read()
    assert settings["house_rules"]["three-rule"]["doubles"] == "once_per_face"
    assert settings["players_enter_faces"]
    assert settings["players_roll"] == "anything"

    button(page, "Rotate seeds").click()
    confirm(page, "Rotate")
    expect(page.get_by_text("The seed is revealed, and a new")).to_be_visible()
    expect(page.locator("code")).to_have_text(gm.read()["commitments"]["public"])

    with page.expect_download() as saved:
        button(page, "Export the log").click()
    lines = list(map(json.loads, saved.value.path().read_text().splitlines()))
    assert lines == gm.export()
    assert audited(lines).failure is None
