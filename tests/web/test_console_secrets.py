"""Hidden rolls whose numbers are typed: what the console shows of them, and to whom."""

import pytest
from playwright.sync_api import expect

from tests.support.cast import BRYN, DEFENDED, DRAGON, KARL, part
from tests.web.console import (
    button,
    card,
    confirm,
    field,
    fill_in,
    group,
    more_options,
    press_roll,
    sit_as,
)

pytestmark = pytest.mark.xdist_group("web")

FACES = DEFENDED["faces"]


def test_an_exchange_in_parts_keeps_the_monsters_sheet_secret(visit, gm, ana):
    gm.send("PATCH", "", {"players_enter_faces": True}).expect(200)
    karl = ana.roll(part("attacker", KARL, faces={"attacker": FACES["attacker"]}))["seq"]
    bryn = ana.roll(part("helper", BRYN))["seq"]
    page = visit(ana)
    button(card(page, karl), "Use in an exchange").click()
    button(page, "Roll").click()
    expect(page.get_by_role("alert")).to_contain_text("Defender, Name: say who this is")
    assert ana.read(f"entries/{karl}")["cited_by"] is None

    sit_as(page, gm)
    field(page, "Pip combat").check()
    field(page, "What to roll").select_option("defender")
    fill_in(page, {"Name": "Dragon", "Pips": 4, "Hit dice": 8, "Armor": 2})
    field(page, "Seen by").select_option("blind")
    more_options(page)
    faces = " ".join(map(str, FACES["defender"]))
    fill_in(page, {"Dragon": faces, "What it is for": "Its one soft scale"})
    dragon = press_roll(page)["seq"]

    for seq in (bryn, karl):
        button(card(page, seq), "Use in an exchange").click()
    attack = press_roll(page)
    assert attack["body"]["request"] == {
        "system": "pip-combat",
        "attacker": {"rolled": karl, "helpers": [{"rolled": bryn}]},
        "defender": {"rolled": dragon},
    }
    expect(button(page, "Use in an exchange")).to_have_count(0)
    expect(field(page, "Hit dice")).to_have_value("8")
    expect(field(page, "Seen by")).to_have_value("blind")

    # Nothing but the GM's own word publishes it, even after a reload and a wound.
    page.reload()
    field(page, "Hit dice").fill("7")
    field(page, "Seen by").select_option("public")
    button(page, "Roll").click()
    expect(page.get_by_role("dialog")).to_contain_text("Show Dragon's numbers?")
    confirm(page, "Keep them secret")
    assert gm.read()["head"]["seq"] == attack["seq"]

    button(page, "Counterattack as Dragon").click()
    reply = press_roll(page)
    request = reply["body"]["request"]
    assert (request["part"], request["visibility"]) == ("attacker", "blind")
    assert request["attacker"] == {name: it for name, it in DRAGON.items() if name != "trait"}

    sit_as(page, ana)
    expect(card(page, attack["seq"])).to_contain_text("Defended")
    expect(button(page, "Counterattack as Dragon")).to_have_count(0)
    exchange = {"system": "pip-combat", "attacker": {"rolled": reply["seq"]}, "defender": KARL}
    countered = gm.roll(exchange)["seq"]
    expect(card(page, attack["seq"])).to_contain_text(f"Countered in #{countered}")

    sit_as(page, gm)
    button(page, "Roll").click()
    assert press_roll(page, "Show them")["sealed"] is False


def test_a_private_attack_is_answered_where_its_player_can_read_it(visit, gm, ana):
    gm.send("PATCH", "", {"players_enter_faces": True}).expect(200)
    attack = ana.roll(DEFENDED | {"visibility": "private"})["seq"]
    page = visit(gm)
    button(card(page, attack), "Counterattack as Dragon").click()
    expect(field(group(page, "Attacker"), "Name")).to_have_value("Dragon")
    expect(button(page, "Roll")).to_have_count(0)
    button(page, "Call on Ana").click()
    expect(page.get_by_text("Waiting for Ana")).to_be_visible()

    sit_as(page, ana)
    expect(button(page, "Counterattack as Dragon")).to_have_count(0)
    reply = press_roll(page, "Answer the call")
    assert (reply["body"]["reader"], reply["body"]["result"]["counters"]) == (ana.id, attack)
    assert gm.invite("Rhys").read(f"entries/{reply['seq']}")["body"] is None
