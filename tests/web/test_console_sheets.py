"""Playing from sheets and calls, on a phone."""

import pytest
from playwright.sync_api import expect

from tests.support.audit import audited
from tests.support.cast import BRYNS_SHEET, DRAGONS_SHEET, KARLS_SHEET, fight
from tests.web.console import (
    PHONE,
    button,
    card,
    confirm,
    field,
    fill_in,
    go_to,
    group,
    offered,
    pick,
    press_roll,
    region,
    sit_as,
    writes_by,
)

pytestmark = pytest.mark.xdist_group("web")


@pytest.fixture
def party(gm, ana):
    """By character, its player. They face a secret dragon."""
    gm.send("PATCH", "", {"players_roll": "own_characters"}).expect(200)
    seats = {"karl": ana, "bryn": gm.invite("Ben")}
    gm.keep("karl", KARLS_SHEET, player=ana.id)
    gm.keep("bryn", BRYNS_SHEET, player=seats["bryn"].id)
    gm.keep("dragon", DRAGONS_SHEET, secret=True)
    return seats


def until(outcome, seat, request):
    """No one can type a secret side's dice."""
    while (entry := seat.roll(request))["body"]["result"]["outcome"] != outcome:
        pass
    return entry["seq"]


def test_a_round_takes_a_request_for_each_roll_and_no_typing(visit, gm, ana, party):
    for name in ("Frolon", "Mair"):
        party[name] = gm.invite(f"{name}'s player")
        gm.keep(name, KARLS_SHEET, name=name, player=party[name].id)
    page = visit(ana, **PHONE)
    sent = writes_by(page)
    pick(page, "Trait", "Prowess")
    pick(page, "Attack", "Dragon")
    pick(page, "Helpers", "Bryn")
    expect(region(page, "The odds")).to_contain_text("7 dice")
    request = press_roll(page)["body"]["request"]
    assert (request["attacker"]["pips"], request["attacker"]["helpers"][0]["pips"]) == (3, 2)
    assert request["secret_sides"] == {"/defender": "dragon"}
    expect(page.locator(".latest")).to_contain_text("Rolled in secret")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    for seat in list(party.values())[1:]:
        sit_as(page, seat)
        pick(page, "Attack", "Dragon")
        assert press_roll(page)["body"]["request"]["attacker"]["trait"] == "Prowess"
    assert sent == ["POST rolls"] * 4

    hit = until("hit", gm, fight("karl", "dragon"))
    attack = until("defended", ana, fight("karl", "dragon"))
    go_to(page, "Log")
    expect(card(page, attack - 1)).to_contain_text(f"Dragon's secret dice for #{attack}.")
    gm.post("seeds/rotate").expect(201)
    expect(card(page, attack)).to_contain_text(f"That leaves out the hidden dice of #{attack - 1}.")
    expect(button(page, "Counterattack as Dragon")).to_have_count(0)
    expect(button(page, "Lower hit dice")).to_have_count(0)

    sit_as(page, gm)
    go_to(page, "Log")
    button(card(page, attack), "Counterattack as Dragon").click()
    reply = press_roll(page)
    assert (reply["sealed"], reply["body"]["result"]["counters"]) == (False, attack)
    expect(card(page, reply["seq"]).locator(".side").first.locator(".die")).to_have_count(3 + 8 + 1)
    expect(card(page, attack)).to_contain_text(f"Countered in #{reply['seq']}")

    button(card(page, hit), "Lower hit dice").click()
    button(card(page, hit), "Save").click()
    expect(region(page, "Log").get_by_text("Hit dice 8 → 7")).to_be_visible()
    dragon = gm.read("characters/dragon")
    assert (dragon["secret"], dragon["values"]) == (True, DRAGONS_SHEET["values"] | {"hit_dice": 7})
    assert sent[4:] == ["POST rolls", "PATCH characters/dragon"]
    assert audited(gm.export()).failure is None


def test_calls_are_made_answered_and_cancelled(visit, gm, ana, party):
    page = visit(gm, **PHONE)
    pick(page, "Who rolls", "Everyone")
    pick(page, "Trait", "Spot Hidden")
    expect(page.get_by_text("With no Spot Hidden, Karl will pick a trait.")).to_be_visible()
    button(page, "Call on everyone").click()
    expect(page.get_by_text("Waiting for Ben and Ana")).to_be_visible()
    bryns, karls = gm.read_all("calls")
    assert bryns["body"]["request"]["trait"] == "Spot Hidden"

    pick(page, "Who rolls", "Dragon")
    expect(field(page, "Seen by")).to_have_value("blind")
    pick(page, "Attack", "Karl")
    button(page, "Call on Ana").click()
    page.get_by_text("Waiting for").click()
    expect(button(page, f"Cancel call {karls['seq'] + 1}")).to_be_visible()
    button(page, f"Cancel call {bryns['seq']}").click()
    confirm(page, "Cancel the call")
    expect(page.get_by_text("Waiting for Ana", exact=True)).to_be_visible()

    sit_as(page, ana)
    pick(page, "Karl rolls", "Coordination")
    calls = region(page, "Calls")
    expect(calls.get_by_role("row", name="Failure 55.6%", exact=True)).to_be_visible()  # 20/36
    request = press_roll(page, "Answer the call")["body"]["request"]
    assert (request["call"], request["gimmick"]) == (karls["seq"], 2)
    expect(calls).to_contain_text("Dragon attacks Karl with Prowess")
    expect(calls).to_contain_text("4 dice")
    request = press_roll(page, "Answer the call")["body"]["request"]
    assert (request["defender"]["trait"], "overrides" in request) == ("Coordination", False)
    expect(calls.get_by_role("form")).to_have_count(0)

    helping = fight("bryn", "dragon")
    helping["attacker"]["helpers"] = [{"character": "karl"}]
    gm.call(helping, ana)
    pick(page, "Karl rolls", "Coordination")
    request = press_roll(page, "Answer the call")["body"]["request"]
    assert request["attacker"]["helpers"][0]["pips"] == 2

    blind = gm.call({"system": "notation", "expression": "d20", "visibility": "blind"}, ana)
    assert press_roll(page, "Answer the call")["body"] is None
    go_to(page, "Log")
    expect(card(page, blind)).to_contain_text(f"Answered in #{blind + 1}")
    expect(card(page, bryns["seq"])).to_contain_text(": No longer needed")


def test_what_a_player_is_offered_follows_the_setting(visit, gm, ana, party):
    def rule(players_roll):
        gm.send("PATCH", "", {"players_roll": players_roll}).expect(200)

    gm.send("PATCH", "characters/bryn", {"defends_with": None}).expect(200)
    attack = until("defended", gm, fight("bryn", "karl"))
    page = visit(ana)
    counter = button(card(page, attack), "Counterattack as Karl")
    expect(offered(page, "Attack")).to_have_text(["No one", "Dragon"])
    expect(button(page, "Edit Karl")).to_have_count(0)
    expect(counter).to_be_visible()
    go_to(page, "Roll")
    expect(field(page, "Pip combat").or_(field(page, "Character"))).to_have_count(0)
    field(page, "Sheet").select_option("karl")
    button(page, "+ Prowess").click()
    assert press_roll(page)["body"]["request"]["values"] == {"Prowess": 3}

    rule("when_called")
    expect(page.get_by_role("link", name="Odds")).to_be_visible()
    expect(button(page, "Roll").or_(counter)).to_have_count(0)

    rule("anything")
    field(page, "Pip combat").check()
    field(group(page, "Defender"), "Dice").select_option(label="From Dragon's sheet")
    assert press_roll(page)["body"]["request"]["secret_sides"] == {"/defender": "dragon"}
    go_to(page, "Sheet")
    button(page, "Edit Karl").click()
    expect(field(page, "Played by")).to_have_count(0)
    button(page.get_by_role("dialog"), "Raise armor").click()
    confirm(page, "Save")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert ana.read("characters/karl")["values"] == KARLS_SHEET["values"] | {"armor": 1}


def test_the_gm_writes_sheets(visit, gm, party):
    page = visit(gm, **PHONE)
    dialog = page.get_by_role("dialog")
    button(page, "Add a character").click()
    fill_in(dialog, {"Name": "Drâgon!", "Trait": "Claws", "Hit dice": 2})
    field(dialog, "Defends with").select_option("Claws")
    button(dialog, "Add trait").click()
    page.keyboard.type("claws")
    confirm(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("claws is on the sheet twice")
    field(dialog, "Trait").last.fill("Wings")
    confirm(page, "Save")
    pick(page, "Who rolls", "Drâgon!")
    added = gm.read("characters/dragon-2")
    assert (added["secret"], added["values"]) == (True, {"Claws": 3, "Wings": 3, "hit_dice": 2})

    button(page, "Edit Drâgon!").click()
    gm.send("PATCH", "characters/dragon-2", {"values": {"hit_dice": 1}}).expect(200)
    field(dialog, "Trait").first.fill("Talons")
    field(dialog, "Played by").select_option(label="The GM, with an open sheet")
    confirm(page, "Save")
    expect(dialog.last).to_contain_text("Show Drâgon!'s sheet to everyone?")
    confirm(page, "Show it")
    expect(dialog).to_have_count(0)
    shown = party["karl"].read("characters/dragon-2")
    assert shown["values"] == {"Talons": 3, "Wings": 3, "hit_dice": 1}
    assert shown["defends_with"] == "Talons"

    button(page, "Edit Drâgon!").click()
    confirm(page, "Retire")
    confirm(page, "Retire")
    expect(offered(page, "Who rolls")).to_have_text(["Bryn", "Karl", "Everyone", "Dragon"])
