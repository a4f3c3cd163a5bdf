"""Rollbook's own games and calls, from Foundry's chat."""

import pytest
from playwright.sync_api import expect

from tests.plugins.foundry.messages import entry_of, key_of, seq_of

pytestmark = pytest.mark.xdist_group("web")


def test_the_command_rolls_each_kind_of_game(world, campaign):
    sheet = {"name": "Gwen", "values": {"Climbing": 3, "hit_dice": 1}, "defends_with": "Climbing"}
    campaign.keep("gwen", sheet, player=key_of(campaign, "Ana"))
    campaign.keep("troll", sheet, name="Troll")
    for line, asked in [
        ("1d20-1d4 target=9", {"expression": "1d20-1d4", "target": 9}),
        ("2d20kh+@Climbing character=gwen", {"values": {"Climbing": 3}}),
        ("Three-Rule character=gwen trait=Climbing modifiers=-1,2", {"gimmick": 3}),
        ("pip-combat attacker=gwen:Climbing defender=troll", {"system": "pip-combat"}),
        ('blades dice=2 label="The long drop"', {"inputs": {"dice": 2}, "label": "The long drop"}),
        ('{"system": "three-rule", "gimmick": 4}', {"gimmick": 4}),
    ]:
        message = world.ana.posts(f"/rb {line}")
        entry = entry_of(campaign, message)
        assert entry["body"]["request"].items() >= asked.items()
        world.rhys.sees(message, "Signed")
        expect(world.rhys.view(message)).to_contain_text(entry["explanation"]["summary"])
    world.ana.type("/rb three-rule gimick=4")
    world.ana.is_told("did you mean 'gimmick'")


def test_a_part_shows_its_successes_and_not_a_total(world):
    attacker = {"name": "Karl", "pips": 3, "hit_dice": 0}
    part = {"system": "pip-combat", "part": "attacker", "attacker": attacker}
    world.gm.run("await api.roll(given)", part | {"faces": {"attacker": [2, 3, 6]}})
    message = world.messages()[-1]
    expect(world.ana.view(message).locator(".rollbook-score")).to_have_text("2 successes")
    world.ana.sees(message, "Not checked", "typed in")


def test_a_users_text_stays_text_and_a_card_cannot_be_edited(world):
    text = "<img src=x> [[1d6]]"
    message = world.ana.posts(f'/rb 1d6 label="{text}"')
    expect(world.rhys.view(message)).to_contain_text(text)
    assert "1d6" not in message["content"]
    world.edit(message, content=f"Rollbook #{seq_of(message)}: 66")
    world.rhys.sees(message, "Does not match")
    expect(world.rhys.view(message)).not_to_contain_text(": 66")
    world.ana.type(f"/rb join https://dice.example/&lt;b&gt;#token=rbk.a.b.{'c' * 43}")
    world.ana.is_told("&lt;b&gt;")


def test_a_blind_command_shows_the_gm_alone(world, campaign):
    world.ana.set("core", "rollMode", "blindroll")
    message = world.ana.posts("/rb 1d20 # listening")
    world.ana.set("core", "rollMode", "publicroll")
    assert entry_of(campaign, message)["body"]["visibility"] == "blind"
    assert message["content"] == f"Rollbook #{seq_of(message)}: a hidden roll"
    assert message["flags"] == {"rollbook": {"campaign": "foundry", "seq": seq_of(message)}}
    expect(world.gm.view(message)).to_contain_text("listening")
    world.ana.sees(message, "Hidden")
    expect(world.ana.view(message)).not_to_contain_text("listening")
    expect(world.rhys.view(message)).to_have_count(0)


def test_a_call_opens_a_window_and_is_answered_once(world, campaign):
    sheet = {"name": "Bryn", "values": {"Lore": 2, "Wits": 4}, "player": key_of(campaign, "Rhys")}
    campaign.keep("bryn", sheet)
    call = campaign.call({"system": "three-rule", "character": "bryn", "label": "The riddle"})
    window = world.rhys.frame.get_by_label("The GM calls for a roll")
    expect(window).to_contain_text("The riddle")
    assert world.ana.run("return api.calls()") == []

    before = len(world.messages())
    world.rhys.run("network.fault = 'answer'")
    world.rhys.run("await api.answer(given, { trait: 'Wits' }).catch(() => {})", call)
    world.rhys.run("network.fault = null")
    world.rhys.run(
        "await Promise.all([1, 2].map(() => api.answer(given, { trait: 'Wits' })))", call
    )
    (message,) = world.messages()[before:]
    request = entry_of(campaign, message)["body"]["request"]
    assert (request["call"], request["gimmick"]) == (call, 4)
    world.gm.sees(message, "Signed")
    expect(window).to_have_count(0)

    campaign.call({"system": "three-rule", "character": "bryn"})
    window.get_by_label("Trait").select_option("Wits")
    window.get_by_role("button", name="Roll").dblclick()
    message = world.message_after(before + 1)
    expect(window).to_have_count(0)
    assert entry_of(campaign, message)["body"]["request"]["trait"] == "Wits"
    assert len(world.messages()) == before + 2
