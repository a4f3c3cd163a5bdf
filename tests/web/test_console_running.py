"""Joining a table, and running one, without curl."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.audit import audited
from tests.support.cast import FROLON
from tests.web.console import button, card, confirm, field, go_to, opened

pytestmark = pytest.mark.xdist_group("web")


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


def test_the_gm_is_given_the_addresses_that_install_the_plugins(visit, server, gm):
    page = visit(gm)
    go_to(page, "GM")
    for tabletop, name in (("Foundry VTT", "title"), ("Owlbear Rodeo", "name")):
        address = field(page, f"Install link for {tabletop}").input_value()
        assert address.startswith(f"{server.url}/plugins/{tabletop.split()[0].lower()}/")
        assert server.http.get(address).json()[name] == "Rollbook"
