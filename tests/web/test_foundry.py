"""The Foundry module, on a stand-in for Foundry, against a real server."""

import copy
import re

import pytest
from playwright.sync_api import expect

from tests.plugins.foundry.world import FILES, World
from tests.support.api import admin_of
from tests.web.relay import relaying
from tests.web.tools import LAN_HOST

pytestmark = pytest.mark.xdist_group("web")


@pytest.fixture(scope="module")
def foundry(server):
    """Where the stand-in is served: another origin than the service's."""
    with relaying(server.url) as relay:
        relay.files.update(FILES)
        yield relay


@pytest.fixture(scope="module")
def campaign(server):
    return admin_of(server).open_campaign("foundry")


@pytest.fixture(scope="module")
def seated(browser, pages, foundry, server, campaign):
    """Most tests share one world, in which the GM and both players have joined."""
    context = browser.new_context()
    context.on("weberror", lambda fault: pages.faults.append(fault.error.stack))
    page = context.new_page()
    page.goto(f"{foundry.url('localhost')}/stand-in/world.html")
    world = World(page, server.url)
    world.seat(world.gm, f"{server.url}/#token={campaign.token}")
    link = world.gm.run("return api.invite()")
    world.seat(world.ana, link)
    world.seat(world.rhys, link)
    yield world
    context.close()


@pytest.fixture
def world(seated, visit):
    """With `visit`, an uncaught error fails the test."""
    seated.clear_chat()
    seated.ana.requests()
    return seated


@pytest.fixture
def new_world(visit, foundry, server):
    def new_world(host="localhost", address=server.url, **options):
        page = visit(at=f"{foundry.url(host)}/stand-in/world.html", hurried=False)
        return World(page, address, **options)

    return new_world


def dice_in(roll):
    inner = [each for term in roll["terms"] for each in term.get("rolls", [])]
    own = [term for term in roll["terms"] if "results" in term]
    return own + [term for each in inner for term in dice_in(each)]


def faces_in(message):
    return [[die["result"] for die in term["results"]] for term in dice_in(message["rolls"][0])]


def seq_of(message):
    if "flags" in message:
        return message["flags"]["rollbook"]["seq"]
    return dice_in(message["rolls"][0])[0]["options"]["rollbook"]["draws"][0]["seq"]


def entry_of(seat, message):
    return seat.read(f"entries/{seq_of(message)}")


def as_seen_by(user, message):
    return user.run("return api.client().entry(given)", seq_of(message))


def key_of(campaign, name):
    return next(key["id"] for key in campaign.read_all("keys") if key["name"] == name)


# ---- Joining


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


# ---- Foundry's own rolls


@pytest.mark.parametrize(
    ("formula", "total"),
    [
        ("1d20 - 1d4", lambda d20, d4: d20[0] - d4[0]),
        ("2d20kh + 5", lambda d20: max(d20) + 5),
        ("9d2x + 8d3r<3", lambda d2, d3: sum(d2) + d3[:8].count(3) * 3 + sum(d3[8:])),
        ("{1d8,1d100}kh + (1d7 + 2)", lambda d8, d100, d7: max(d8 + d100) + d7[0] + 2),
        ("4df + 6d10cs>=7", lambda fate, d10: sum(fate) + sum(face >= 7 for face in d10)),
        ("1d6 / 4", lambda d6: d6[0] / 4),
    ],
)
def test_a_whole_roll_is_one_request_and_keeps_its_formula(world, campaign, formula, total):
    message = world.ana.rolls(formula)
    body = entry_of(campaign, message)["body"]
    faces = [group["faces"] for group in body["dice"]]
    assert world.ana.writes() == ["POST rolls"]
    assert (body["request"]["expression"], message["rolls"][0]["formula"]) == (formula, formula)
    assert (faces_in(message), message["rolls"][0]["total"]) == (faces, total(*faces))
    world.rhys.sees(message, "Signed", f"Rollbook #{seq_of(message)}")


def test_labels_stay_in_foundry(world, campaign):
    message = world.ana.rolls("1d8[cursed] + 2")
    assert "cursed" not in str(entry_of(campaign, message))
    world.rhys.sees(message, "Signed")


@pytest.mark.parametrize(
    ("formula", "requests"), [("9dc + 1d6", 1), ("1d20adv", 2), ("6 / 1d4", 2)]
)
def test_a_formula_that_rollbook_cannot_work_out_still_gets_its_dice(world, formula, requests):
    message = world.ana.rolls(formula)
    assert len(world.ana.writes()) == requests
    world.rhys.sees(message, "Dice only", "did not work out the total")
    if "dc" in formula:
        assert set(faces_in(message)[0]) <= {0, 1}


def test_a_game_systems_own_df_is_no_fate_die(world, campaign):
    world.ana.run("""
        const roll = new Roll("9df");
        roll.terms[0].faces = 12;
        await roll.toMessage();
    """)
    message = world.messages()[-1]
    (group,) = entry_of(campaign, message)["body"]["dice"]
    assert (group["sides"], [group["faces"]]) == (12, faces_in(message))


def test_dice_that_foundry_rolls_itself_never_pass(world):
    world.ana.set("core", "diceConfiguration", {"d20": "manual"})
    mixed = world.ana.rolls("1d20 + 1d4")
    world.ana.set("core", "diceConfiguration", {})
    world.gm.sees(mixed, "Not recorded", "1d20 are not from Rollbook")

    world.ana.requests()
    world.ana.run("await (await new Roll('2d6').evaluate({ maximize: true })).toMessage()")
    assert world.ana.writes() == []
    world.gm.sees(world.messages()[-1], "Not recorded")
    world.gm.sees(world.ana.rolls("1d20000"), "Not recorded", "Rollbook refused")


@pytest.mark.parametrize("lost", ["request", "answer"])
def test_with_no_answer_the_roll_happens_and_is_not_recorded(world, campaign, lost):
    head = campaign.read()["head"]["seq"]
    world.ana.run("network.fault = given", lost)
    message = world.ana.rolls("9d2x + 1d4")
    world.ana.run("network.fault = null")
    assert world.ana.writes() == ["POST rolls"]
    assert campaign.read()["head"]["seq"] == head + (lost == "answer")
    assert message["rolls"][0]["total"] == sum(map(sum, faces_in(message))) >= 10
    world.ana.is_told("not recorded")
    world.rhys.sees(message, "Not recorded", "its entry was not used")

    world.ana.sees(world.rhys.rolls("1d6"), "Signed")  # So the log has been read since.
    world.rhys.sees(world.ana.rolls("1d6"), "Signed")


# ---- Roll modes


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


# ---- Badges


def with_roll(message, change):
    rolls = copy.deepcopy(message["rolls"])
    change(rolls[0])
    return {"rolls": rolls}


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
            "no dice",
        ),
        (with_roll(message, lambda it: it["terms"][0].update(options={})), "Not recorded", ""),
        ({"content": "99"}, "Does not match", "total of 99"),
        ({"content": '<h4 class="dice-total">98</h4>'}, "Does not match", "total of 98"),
        ({"content": "<p>A natural 20!</p>"}, "Dice only", "text of its own"),
        ({"flavor": badge}, "Does not match", "imitates"),
        ({}, "Signed", ""),
    ]:
        world.edit(message, **{"flavor": "", "content": "", "rolls": message["rolls"]} | change)
        world.rhys.sees(message, label, saying)
        expect(world.rhys.view(message).locator(".rollbook-badge")).to_have_count(1)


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


def test_an_inline_roll_has_a_badge(world):
    world.ana.run("""
        const roll = await new Roll("1d20").evaluate();
        const data = escape(JSON.stringify(roll));
        await ChatMessage.create({
            content: `<a class="inline-roll inline-result" data-roll="${data}">${roll.total}</a>`,
        });
    """)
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


# ---- Rollbook's own rolls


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
