"""Foundry's roll modes decide who can read an entry."""

import pytest
from playwright.sync_api import expect

from tests.plugins.foundry.messages import as_seen_by, entry_of, seq_of
from tests.web.tools import LAN_HOST

pytestmark = pytest.mark.xdist_group("web")


@pytest.mark.parametrize("command", ["/gmr", "/sr"])
def test_a_hidden_command_is_private(world, campaign, command):
    message = world.ana.posts(f"{command} 1d20")
    entry = entry_of(campaign, message)
    assert (entry["body"]["visibility"], as_seen_by(world.rhys, message)["body"]) == (
        "private",
        None,
    )
    assert entry["body"]["draw"]["nonce"] not in world.shared()
    world.ana.sees(message, "Signed")
    assert "d20" not in world.rhys.sees(message, "Hidden").text_content()


def test_a_players_blind_roll_is_left_to_foundry_unless_the_gm_says(world, campaign):
    message = world.ana.posts("/br 1d20")
    assert world.ana.writes() == []
    world.gm.sees(message, "Not recorded", "blind roll")

    world.gm.set("rollbook", "recordBlindAsPrivate", True)
    message = world.ana.posts("/br 2d20 + 1d4")
    world.gm.set("rollbook", "recordBlindAsPrivate", False)
    assert world.ana.writes() == ["POST rolls"]
    world.gm.sees(message, "Signed", "its roller can read it")
    world.ana.sees(message, "Hidden")


def test_a_roll_that_is_hidden_too_late_says_so(world):
    message = world.ana.rolls("1d20", "gmroll")
    world.ana.is_told(f"everyone can read entry {seq_of(message)}")
    world.gm.sees(message, "Signed", "everyone can read it in Rollbook")


def test_a_gms_roll_is_sealed_until_it_is_posted_in_public(world, campaign):
    secret, shown = world.gm.rolls("1d20", "gmroll"), world.gm.rolls("1d20")
    world.ana.sees(shown, "Signed", "hidden seed")
    # A message that only claims the secret entry must not get it unsealed.
    world.ana.sees(
        world.forge(secret | {"whisper": [], "author": "ana0000000000002"}), "Not checked"
    )
    assert as_seen_by(world.ana, secret)["body"] is None

    world.edit(secret, whisper=[])
    world.ana.sees(secret, "Signed")
    assert not entry_of(campaign, world.gm.posts("/r 1d20"))["sealed"]


def test_version_14_on_plain_http(new_world, gm):
    world = new_world(LAN_HOST, generation=14)
    world.seat(world.gm, gm.token)
    world.gm.set("rollbook", "sealUntilPosted", False)
    public = world.gm.rolls("1d20")
    world.gm.sees(public, "Matches", "signature is not checked")
    world.gm.set("core", "messageMode", "blind")
    hidden = world.gm.posts("/rb 3d6cs>=5")
    assert not entry_of(gm, public)["sealed"]
    assert entry_of(gm, hidden)["body"]["visibility"] == "blind"


def test_a_gm_with_a_players_link_is_told_and_gives_no_secret_away(new_world, gm):
    world = new_world()
    world.gm.sign_in()
    world.gm.type(f"/rb join {gm.make_invite()['code']}")
    world.page.wait_for_function("world.settings['rollbook.campaign']")
    secret = world.gm.rolls("1d20", "gmroll")
    assert entry_of(gm, secret)["sealed"]
    world.gm.is_told("not a GM's link")


def test_a_roll_in_a_secret_part_of_a_public_message_stays_secret(world):
    seq = world.gm.run("""
        const roll = await new Roll("1d20").evaluate();
        const anchor = `<a class="inline-result" data-roll="${escape(JSON.stringify(roll))}"></a>`;
        await ChatMessage.create({ content: `Hm. <section class="secret">${anchor}</section>` });
        return roll.dice[0].options.rollbook.draws[0].seq;
    """)
    message = world.messages()[-1]
    world.ana.sees(world.gm.rolls("1d6"), "Signed")  # So any unsealing has been done.
    assert world.ana.run("return api.client().entry(given)", seq)["body"] is None
    expect(world.ana.view(message).locator(".rollbook-badge")).to_have_count(0)
