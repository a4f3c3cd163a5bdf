"""The table changes while a screen still shows it as it was."""

import pytest
from playwright.sync_api import expect

from tests.support.cast import BRYNS_SHEET, DRAGONS_SHEET, KARLS_SHEET, trait_roll
from tests.web.console import (
    FEED,
    PHONE,
    button,
    confirm,
    field,
    fill_in,
    go_to,
    group,
    offered,
    pick,
    region,
    skip,
)
from tests.web.pages import listen

pytestmark = pytest.mark.xdist_group("web")


def stall_the_log(page):
    page.route(f"**/entries?*{FEED}*", lambda route: route.abort())
    skip(page, 0)  # A read may have been on its way.


def test_a_player_is_never_left_to_roll_something_else(visit, gm, ana):
    gm.keep("karl", KARLS_SHEET, player=ana.id)
    gm.keep("dragon", DRAGONS_SHEET, name="تنين " + "W" * 195, secret=True)
    page = visit(ana, **PHONE)
    summary = page.locator(".view-sheet .summary")
    group(page, "Attack").get_by_role("radio").last.check()
    gm.keep("bryn", BRYNS_SHEET, player=ana.id)
    expect(offered(page, "Who rolls")).to_have_text(["Bryn", "Karl"])
    expect(summary).to_contain_text("Karl attacks \N{FIRST STRONG ISOLATE}تنين")
    assert page.locator(".view-sheet .roll-bar").bounding_box()["height"] < 700 / 4

    gm.send("PATCH", "characters/karl", {"player": None}).expect(200)
    expect(summary).to_have_text("Bryn rolls Prowess")
    expect(page.get_by_text("Handed to")).to_have_text(["Handed to the GM"])

    # The call goes from her screen with the refusal, which she must still see.
    call = gm.call(trait_roll("bryn"))
    button(page, "Answer the call").click(trial=True)
    stall_the_log(page)
    gm.post(f"entries/{call}/cancel", {"reason": "Too late"}).expect(201)
    button(page, "Answer the call").click()
    expect(page.locator(".toast")).to_contain_text("cancelled")
    expect(region(page, "Calls").get_by_role("form")).to_have_count(0)


def test_the_gm_neither_overwrites_nor_publishes_unawares(visit, gm, ana):
    gm.keep("dragon", DRAGONS_SHEET, secret=True)
    page = visit(gm, **PHONE)
    dialog = page.get_by_role("dialog").last

    button(page, "Edit Dragon").click()
    field(dialog, "Hit dice").fill("7")
    gm.send("PATCH", "characters/dragon", {"values": {"hit_dice": 5}}).expect(200)
    confirm(page, "Save")
    expect(dialog).to_contain_text("Hit dice 8 → 5")
    confirm(page, "Go back")
    fill_in(dialog, {"Hit dice": 8, "Armor": 9})
    gm.send("PATCH", "characters/dragon", {"secret": False}).expect(200)
    confirm(page, "Save")
    expect(dialog).to_contain_text("no longer secret")
    assert ana.read("characters/dragon")["values"]["armor"] == 2
    gm.send("PATCH", "characters/dragon", {"secret": True}).expect(200)
    confirm(page, "Save mine anyway")
    expect(dialog).to_have_count(0)
    values = gm.read("characters/dragon")["values"]
    assert (values["hit_dice"], values["armor"]) == (5, 9)

    # Ana has no sheet, but the next one may be a monster's. Nor is it the retired ogre.
    gm.keep("ogre", DRAGONS_SHEET)
    gm.roll(trait_roll("ogre", "Prowess"))
    gm.send("DELETE", "characters/ogre").expect(200)
    button(page, "Add a character").click()
    field(dialog, "Name").fill("dragon")
    confirm(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("Played by: choose")
    field(dialog, "Played by").select_option(label="The GM, with a secret sheet")
    confirm(page, "Save")
    expect(dialog).to_contain_text("Dragon has a sheet already")
    confirm(page, "Go back")
    field(dialog, "Name").fill("Ogre")
    confirm(page, "Save")
    pick(page, "Who rolls", "Ogre")
    assert [each["id"] for each in gm.read_all("characters")] == ["dragon", "ogre-2"]

    go_to(page, "Roll")
    field(page, "Any dice").check()
    field(page, "Sheet").select_option("dragon")
    gm.send("DELETE", "characters/dragon").expect(200)
    expect(field(page, "Seen by")).to_have_value("public")
    button(page, "Roll").click()
    expect(page.get_by_role("alert")).to_contain_text("Sheet: that sheet has gone")

    stall_the_log(page)
    gm.send("PATCH", "", {"house_rules": {"pip-combat": {"ties": "defender"}}}).expect(200)
    go_to(page, "GM")
    field(page, "Doubles").select_option("once_per_face")
    button(page, "Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    rules = gm.read()["house_rules"]
    assert rules["pip-combat"]["ties"] == "defender"
    assert rules["three-rule"]["doubles"] == "once_per_face"


def test_an_unsaved_edit_outlasts_another_s_save_and_does_not_undo_it(visit, gm):
    gm.keep("dragon", DRAGONS_SHEET)
    page = visit(gm, **PHONE)
    changes = []
    listen(page, lambda it: it.method == "PATCH" and changes.append(it.post_data_json))

    wounds = group(region(page, "Party"), "Dragon's hit dice and armor")
    field(wounds, "Hit dice").fill("7")
    gm.send("PATCH", "characters/dragon", {"values": {"armor": 5}}).expect(200)
    expect(field(wounds, "Armor")).to_have_value("5")
    expect(field(wounds, "Hit dice")).to_have_value("7")
    expect(field(wounds, "Hit dice")).to_be_focused()
    button(wounds, "Save").click()
    expect(page.locator(".toast")).to_have_text("Dragon: Hit dice 8 → 7.")

    go_to(page, "GM")
    field(page, "Doubles").select_option("once_per_face")
    field(page, "Campaign name").fill("Yr Hen ")
    theirs = {"name": "Deira", "house_rules": {"pip-combat": {"ties": "defender"}}}
    gm.send("PATCH", "", theirs).expect(200)
    expect(field(page, "Ties")).to_have_value("defender")
    expect(page.get_by_text("Someone else has changed Campaign name meanwhile")).to_be_visible()
    page.keyboard.type("Ogledd")
    button(page, "Save").click()
    expect(page.get_by_role("banner")).to_contain_text("Yr Hen Ogledd")
    assert changes == [
        {"values": {"hit_dice": 7}},
        {"name": "Yr Hen Ogledd", "house_rules": {"three-rule": {"doubles": "once_per_face"}}},
    ]

    # What she has saved follows again.
    gm.send("PATCH", "", {"name": "Bryneich"}).expect(200)
    expect(field(page, "Campaign name")).to_have_value("Bryneich")
    expect(page.get_by_text("Someone else has changed")).to_have_count(0)
