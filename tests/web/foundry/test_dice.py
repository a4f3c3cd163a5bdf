"""Foundry's own rolls get their dice from Rollbook."""

import pytest
from playwright.sync_api import expect

from tests.plugins.foundry.messages import entry_of, faces_in, seq_of

pytestmark = pytest.mark.xdist_group("web")


@pytest.mark.parametrize(
    ("formula", "total"),
    [
        ("1d20 - 1d4", lambda d20, d4: d20[0] - d4[0]),
        ("2d20kh + 5", lambda d20: max(d20) + 5),
        ("9d2x + 8d3r<3", lambda d2, d3: sum(d2) + d3[:8].count(3) * 3 + sum(d3[8:])),
        ("{1d8,1d100}kh + (1d7 + 2)", lambda d8, d100, d7: max(d8 + d100) + d7[0] + 2),
        ("4df + 6d10cs>=7", lambda fate, d10: sum(fate) + sum(face >= 7 for face in d10)),
        ("1d6 / 4", lambda d6: d6[0] / 4),
        ("max(1d20,2d12)", lambda d20, d12: max(sum(d20), sum(d12))),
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


@pytest.mark.parametrize("formula", ["2d6kh0", "60d2cs", "40dfx * 0 + 9dfmin5"])
def test_a_formula_that_foundry_reads_differently_is_no_mismatch(world, formula):
    world.rhys.sees(world.ana.rolls(formula), "Dice only", "Foundry reads the formula differently")


@pytest.mark.parametrize(
    "override",
    [
        "get total() { return Math.max(super.total, 1); }",
        "async _evaluateASTAsync(...all) { await super._evaluateASTAsync(...all); return 1; }",
    ],
)
@pytest.mark.parametrize("formula", ["1d4 - 9", "1d4"])
def test_a_game_systems_own_total_is_no_mismatch(world, override, formula):
    world.ana.run(f"await new (class extends Roll {{ {override} }})(given).toMessage()", formula)
    world.rhys.sees(world.messages()[-1], "Dice only", "did not work out the total")


def test_a_term_that_is_not_told_its_roll_is_drawn_once(world):
    """Some game systems' own terms work out the dice inside them without passing `_root` on."""
    world.ana.run("""
        const roll = new Roll("1d6 + 1d8");
        Object.defineProperty(roll.terms[2], "_root", { set() {} });
        await roll.toMessage();
    """)
    assert world.ana.writes() == ["POST rolls"]
    world.rhys.sees(world.messages()[-1], "Signed")


def test_two_rolls_at_once_each_get_their_own_dice(world):
    world.ana.run("await Promise.all([1, 2].map(() => new Roll('3d6 + 1d4').toMessage()))")
    assert world.ana.writes() == ["POST rolls"] * 2
    for message in world.messages()[-2:]:
        world.rhys.sees(message, "Signed")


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


def test_a_service_that_hangs_holds_up_one_roll_for_a_few_seconds(new_world, gm):
    world = new_world()
    clock = world.page.clock
    clock.install(time=0)
    world.seat(world.gm, gm.token)
    clock.pause_at(3600)
    world.gm.run("network.fault = 'hang'; new Roll('1d20 + 1d4').toMessage()")
    clock.run_for(2400)
    assert world.messages() == []
    clock.run_for(3000)
    (message,) = world.messages()
    world.gm.sees(message, "Not recorded", "did not answer")

    world.gm.requests()
    world.gm.sees(world.gm.rolls("1d6"), "Not recorded")  # With the clock standing still.
    assert world.gm.writes() == []

    world.gm.run("network.fault = null")
    gm.call({"system": "three-rule", "gimmick": 3}, player=gm)
    clock.run_for(20_000)
    clock.resume()
    expect(world.gm.frame.get_by_label("The GM calls for a roll")).to_be_visible()
    assert not entry_of(gm, world.gm.posts("/r 1d6"))["sealed"]
