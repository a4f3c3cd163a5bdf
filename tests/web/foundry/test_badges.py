"""Each browser checks the chat against the log."""

import pytest
from playwright.sync_api import expect

from tests.plugins.foundry.messages import dice_in, seq_of, with_roll
from tests.support.effort import in_a_full_run

pytestmark = pytest.mark.xdist_group("web")


def test_an_edited_message_does_not_pass(world):
    message = world.ana.rolls("2d20kh + 5")
    badge = (
        '<details class="rollbook-badge" data-state="checked"><summary>Checked</summary></details>'
    )
    for change, label, saying in [
        (with_roll(message, lambda it: it.update(total=99)), "Does not match", "has 99"),
        (
            with_roll(message, lambda it: it.update(formula="2d20kh + 9")),
            "Does not match",
            "drawn for",
        ),
        (with_roll(message, lambda it: it["terms"][2].update(number=9)), "Does not match", "terms"),
        (with_roll(message, lambda it: it["terms"][0]["results"].pop()), "Does not match", "drew"),
        (
            with_roll(message, lambda it: it["terms"][0].update(faces=30)),
            "Does not match",
            "Rollbook drew",
        ),
        (
            with_roll(message, lambda it: it["terms"][0].update(options={})),
            "Does not match",
            "are not from Rollbook",
        ),
        ({"content": "99"}, "Does not match", "total of 99"),
        ({"content": '<h4 class="dice-total">98</h4>'}, "Does not match", "total of 98"),
        ({"content": "<p>A natural 20!</p>"}, "Dice only", "text of its own"),
        ({"content": "99, from [[/r 2d20kh]]"}, "Dice only", "text of its own"),
        ({"flavor": badge}, "Does not match", "imitates"),
        ({}, "Signed", ""),
    ]:
        world.edit(message, **{"flavor": "", "content": "", "rolls": message["rolls"]} | change)
        world.rhys.sees(message, label, saying)
        expect(world.rhys.view(message).locator(".rollbook-badge")).to_have_count(1)


@pytest.mark.parametrize("formula", ["2d20kh", "{2d20kh,1d4}kh"])
def test_a_die_that_is_made_to_count_differently_does_not_pass(world, formula):
    message = world.ana.rolls(formula)

    def keep_the_other(roll):
        for die in dice_in(roll)[0]["results"]:
            die["active"] = not die["active"]

    def count_as_99(roll):
        for die in dice_in(roll)[0]["results"]:
            die["count"] = 99

    for change in (keep_the_other, count_as_99, lambda it: dice_in(it)[0].update(modifiers=[])):
        world.edit(message, **with_roll(message, change))
        world.rhys.sees(message, "Does not match")
        world.edit(message, rolls=message["rolls"])
        world.rhys.sees(message, "Signed")


def test_two_terms_cannot_trade_their_dice(world):
    message = world.ana.rolls("9d100 - 9d100")
    world.edit(message, **with_roll(message, lambda it: it["terms"].reverse()))
    world.rhys.sees(message, "Does not match")


def test_a_later_roll_cannot_take_a_posted_ones_place(world):
    unposted = "return JSON.parse(JSON.stringify(await new Roll('1d20').evaluate()))"
    message = world.ana.rolls("1d20")
    world.edit(message, content="", rolls=[world.ana.run(unposted)])
    world.rhys.sees(message, "Does not match", f"used to show #{seq_of(message)}")

    world.page.evaluate("world.lateBy = -11 * 60_000")
    old = world.ana.posts("I shall roll a 20.")
    world.page.evaluate("world.lateBy = 0")
    world.edit(old, content="", rolls=[world.ana.run(unposted)])
    world.rhys.sees(old, "Dice only", "after the message was posted")


def test_an_entry_passes_only_once_and_only_for_its_roller(world, campaign):
    message = world.ana.rolls("1d20")
    world.gm.sees(world.forge(message), "Does not match", "An earlier message")
    theft = world.forge(message | {"author": "rhys000000000003"})
    world.gm.sees(theft, "Does not match", "is by Ana")
    doubled = with_roll(message, lambda _: None)["rolls"] * 2
    world.edit(message, rolls=doubled)
    world.gm.sees(message, "Does not match", "each die")
    world.edit(message, rolls=doubled[:1])
    world.gm.sees(message, "Signed")

    campaign.post(f"entries/{seq_of(message)}/void", {"reason": "Out of turn"}).expect(201)
    world.gm.sees(message, "Voided")

    world.page.evaluate("world.lateBy = 11 * 60_000")
    hoarded = world.ana.rolls("1d20")
    world.page.evaluate("world.lateBy = 0")
    world.gm.sees(hoarded, "Does not match", "minutes earlier")


@pytest.mark.parametrize("is_also_attached", [False, True])
def test_an_inline_roll_has_a_badge(world, is_also_attached):
    script = """
        const roll = await new Roll("1d20").evaluate();
        const data = escape(JSON.stringify(roll));
        await ChatMessage.create({
            content: `<a class="inline-roll inline-result" data-roll="${data}">${roll.total}</a>`,
            rolls: given ? [roll] : [],
        });
    """
    world.ana.run(script, is_also_attached)
    world.rhys.sees(world.messages()[-1], "Dice only", "Ana: 1d20")


def test_a_reveal_turns_every_browsers_badge_to_checked(world):
    message = world.ana.rolls("3d6")
    badge = world.rhys.sees(message, "Signed")
    badge.locator("summary").click()
    badge.get_by_role("button", name="Reveal the seed").click()
    for user in (world.gm, world.ana, world.rhys):
        user.sees(message, "Checked", "drawn the same dice again")


def test_a_long_chat_log_makes_no_request_of_its_own(world):
    for _ in range(9):
        last = world.ana.rolls("1d6")
    repeat = world.forge(last)
    world.rhys.sign_in()
    world.rhys.sees(last, "Signed")
    world.rhys.sees(repeat, "Does not match")
    requests = world.rhys.requests()
    assert len(requests) < 9, requests


@in_a_full_run
def test_only_the_last_2000_entries_are_checked(new_world, gm):
    world = new_world()
    world.seat(world.gm, gm.token)
    too_old, oldest = world.gm.posts("/r 1d20"), world.gm.posts("/r 1d20")
    world.page.evaluate("document.querySelector('iframe').remove(); world.clients.clear()")
    rolls = [{"system": "notation", "expression": "1"}] * 1999
    for start in range(0, len(rolls), 25):
        gm.post("rolls/batch", {"rolls": rolls[start : start + 25]}).expect(201)
    world.gm.sign_in()
    world.gm.sees(oldest, "Signed")
    world.gm.sees(too_old, "Not checked", "Only the last 2000")


def test_a_false_entry_fails(new_world, relay, gm):
    world = new_world(address=relay.url())
    world.seat(world.gm, gm.token)
    message = world.gm.posts("/r 1d20")
    relay.rewrite = (b'"1d20"', b'"1d30"')
    world.gm.sign_in()
    world.gm.sees(message, "Failed its check", "does not match the hash")


def test_nothing_passes_while_the_service_is_in_doubt(new_world, cheat, cheats_gm):
    world = new_world(address=cheat.url)
    world.seat(world.gm, cheats_gm.token)
    first = world.gm.posts("/r 1d20")
    cheat.cheat("save", cheats_gm.campaign)
    world.gm.sees(world.gm.posts("/r 1d20"), "Signed")
    cheat.cheat("cut", cheats_gm.campaign)
    world.gm.sign_in()
    world.gm.sees(first, "Not checked", "has an alarm")
    world.gm.type("/rb")
    world.gm.frame.get_by_role("button", name="Acknowledge").click()
    world.gm.sees(first, "Signed")
