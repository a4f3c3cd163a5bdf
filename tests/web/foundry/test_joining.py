"""Taking a seat from Foundry, and keeping its token."""

import re

import pytest

from tests.plugins.foundry.messages import (
    key_of,
)
from tests.plugins.foundry.world import World

pytestmark = pytest.mark.xdist_group("web")


def test_joining_in_the_window_survives_a_lost_answer_and_a_reload(new_world, server, gm):
    world = new_world()
    world.gm.sign_in()
    world.ana.sign_in()
    world.ana.type(f"/rb join {gm.make_invite()['code']}")
    world.ana.is_told("The GM has to join first")

    world.gm.frame.get_by_role("textbox").fill(f"<{server.url}/#token={gm.token}>")
    world.gm.frame.get_by_role("textbox").press("Enter")
    world.gm.frame.get_by_role("button", name="Invite the players").click()
    link = world.gm.frame.get_by_label("Invite link").input_value()

    world.ana.run("network.fault = 'answer'")
    world.ana.frame.get_by_role("textbox").fill(f"Join us: {link[:60]}\u200b{link[60:]}!")
    world.ana.frame.get_by_role("button", name="Join").click()
    world.ana.is_told("503")
    world.ana.sign_in()
    world.ana.frame.get_by_role("button", name="Join").click()
    world.ana.is_told("You have joined Rollbook as Ana")

    assert [key["name"] for key in gm.read_all("keys")].count("Ana") == 1
    assert world.shared() == f'[{{"rollbook.campaign":"{gm.campaign}"}}]'

    gm.send("DELETE", f"keys/{key_of(gm, 'Ana')}").expect(200)
    world.ana.sees(world.ana.rolls("1d20"), "Not recorded", "Rollbook refused")


def test_a_wrong_link_is_explained_and_sent_nowhere(world, campaign, gm):
    for pasted, told in [
        (None, "Paste an invite link"),
        ("", "Paste an invite link"),
        ("hello", "Paste an invite link"),
        (campaign.token[:-9], "cut short"),
        (gm.token, f"for the campaign {gm.campaign}"),
        (gm.make_invite()["code"], f"for the campaign {gm.campaign}"),
        (f"https://dice.example/#token={campaign.token}", "is for https://dice.example"),
        (
            f"{campaign.app.url.replace('127.0.0.1', 'localhost')}/#token={campaign.token}",
            "paste only what follows",
        ),
        (campaign.make_invite()["code"], "joined already"),
    ]:
        script = "return api.join(given).catch((error) => [error.name, error.message])"
        name, message = world.ana.run(script, pasted)
        assert (name, told in message) == ("Mistake", True), message
    assert not {"GET ", "POST join"} & set(world.ana.requests())


def test_no_token_or_code_reaches_chat_or_the_log(world, campaign):
    code = campaign.make_invite()["code"]
    world.ana.type(f"here is mine: {campaign.token}")
    world.ana.is_told("was not posted")
    world.ana.type(f"/rb 1d20 # {code}")
    world.ana.is_told("joined already")
    assert world.ana.writes() == []
    assert not re.search(r"rb[ki]\.", world.shared())


def test_a_token_is_kept_for_one_user_in_one_world(new_world, server, gm):
    world = new_world()
    world.seat(world.gm, gm.token)
    world.ana.sign_in()
    unjoined = world.ana.rolls("1d20")
    world.gm.sees(unjoined, "Not recorded", "has not joined")
    world.ana.sees(world.gm.posts("/r 1d20"), "Not checked", "Join Rollbook")

    other = World(world.page, server.url, name="another")
    other.gm.sign_in()
    other.gm.set("rollbook", "campaign", gm.campaign)
    other.gm.type("/rb 1d20")
    other.gm.is_told("Join Rollbook first")


def test_a_second_tab_takes_and_leaves_the_seat_with_the_first(new_world, gm):
    world = new_world()
    world.seat(world.gm, gm.token)
    # The page shares the frame's storage, as another tab does.
    stored = world.page.evaluate("({ ...localStorage })")
    (key,) = (key for key in stored if key.startswith("rollbook.seat"))
    message = world.gm.posts("/r 1d20")
    world.gm.sees(message, "Signed")
    world.page.evaluate("(key) => localStorage.removeItem(key)", key)
    world.gm.sees(message, "Not checked", "Join Rollbook")
    world.page.evaluate("(given) => localStorage.setItem(...given)", [key, stored[key]])
    world.gm.sees(message, "Signed")
