"""Dice get checked without the GM: after a quiet spell, or at the press of a button."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.cast import FROLON
from tests.web.console import (
    IMPATIENT,
    PHONE,
    button,
    card,
    check_the_whole_log,
    double_tap,
    go_to,
    press_roll,
    proof,
    region,
    requests_to,
    sit_as,
    skip,
    writes_by,
)

pytestmark = pytest.mark.xdist_group("web")

CHECKED = "Checked: signature, body, chain, dice."


def rotations(seat):
    return sum(each["kind"] == "seed_revealed" for each in seat.read_all("entries")) / 2


def test_a_quiet_table_reveals_its_seeds_once(visit, cheat, cheats_gm):
    gm, ana = cheats_gm, cheats_gm.invite("Ana")
    private = ana.roll(FROLON | {"visibility": "private"})["seq"]
    page = visit(ana)
    asked = requests_to(page, "/seeds/reveal")
    expect(card(page, private)).to_contain_text("a seed that only the GM and auditors see")

    def let_another_be_first(route):
        gm.post("seeds/reveal").expect(201)
        route.continue_()

    # A clock that is put back, and a roll, each start the wait again.
    skip(page, -86_400)
    skip(page, 170)
    public = gm.roll(FROLON)["seq"]
    expect(card(page, public)).to_be_visible()
    skip(page, 0)
    skip(page, 170)
    assert not asked
    page.route("**/seeds/reveal", let_another_be_first, times=1)
    skip(page, 10)
    expect(proof(page, public)).to_have_text(CHECKED)
    expect(proof(page, private)).to_contain_text("Not checked: dice.")
    skip(page, 3600)
    assert ([each.response().status for each in asked], rotations(gm)) == ([200], 1)

    # It is too soon, which nobody is told. The next quiet spell goes by while she is away.
    public = gm.roll(FROLON)["seq"]
    expect(card(page, public)).to_be_visible()
    skip(page, 0)
    skip(page, 180)
    assert asked[1].response().status == 429
    expect(page.locator(".toast, [role=alert]")).to_have_count(0)
    assert "seed" not in page.locator("#announcer").text_content()
    cheat.cheat("wait")
    button(page, "Leave").click()
    page.evaluate("skip(86_400_000)")
    button(page, "Open Hen Ogledd as Ana").click()
    expect(proof(page, public)).to_have_text(CHECKED)

    gm.post("seeds/rotate").expect(201)
    run = region(page, "Log").locator(".seeds").first
    expect(run).to_contain_text(f"Seeds revealed · #{public + 1} to #{public + 4}")
    run.locator("summary").click()
    expect(run.get_by_role("article")).to_have_count(4)
    expect(card(page, public + 3)).to_contain_text("is revealed by GM.")
    expect(run).not_to_contain_text("admin")
    expect(check_the_whole_log(page)).to_contain_text("Incomplete: redrew 2 of 3 rolls")
    expect(page.locator(".verdict")).to_contain_text("you have checked all that your link can.")

    gm.roll(FROLON)
    sit_as(page, gm.invite("Bo", "viewer"))
    expect(region(page, "Log")).to_contain_text("Your link cannot do that.")
    expect(button(page, "Check my dice now")).to_have_count(0)
    skip(page, 0)
    skip(page, 180)
    assert len(asked) == 3


def test_the_button_outlasts_a_double_tap_a_lost_answer_and_a_429(visit, cheat, cheats_gm):
    page = visit(cheats_gm.invite("Ana"), **PHONE)
    asked = requests_to(page, "/seeds/reveal")
    latest = page.locator(".latest")
    check = button(latest, "Check my dice now")

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    press_roll(page)
    page.route("**/seeds/reveal", lose_the_answer, times=1)
    double_tap(page, check)
    expect(latest.locator("summary .proof.passed")).to_have_text(
        "Checked: signature, body, chain, dice, your request."
    )
    expect(page.locator(".toast")).to_contain_text("The seed is revealed.")
    assert (len(asked), rotations(cheats_gm)) == (2, 1)

    seq = press_roll(page)["seq"]
    check.click()
    expect(latest).to_contain_text(re.compile(r"once a minute\. Going ahead in \d\d s\."))
    cheat.cheat("wait")
    skip(page, 60)
    go_to(page, "Log")
    expect(proof(page, seq)).to_contain_text("dice, your request.")
    assert (len(asked), rotations(cheats_gm)) == (4, 2)


def test_her_own_roll_and_reveal_never_cross(visit, cheat, cheats_gm):
    ana = cheats_gm.invite("Ana")
    ana.roll(FROLON)
    page = visit(ana)
    check = button(region(page, "Log"), "Check my dice now")
    sent, held = writes_by(page), []
    page.route("**/seeds/reveal", lambda route: held.append(route), times=1)
    check.click()
    button(page, "Roll").click()
    skip(page, 0)
    assert sent == ["POST seeds/reveal"]
    held[0].continue_()
    expect(page.locator(".latest summary .proof")).to_contain_text("request. Not checked: dice.")

    page.evaluate(IMPATIENT)
    page.route("**/rolls", lambda route: route.abort(), times=1)
    button(page, "Roll").click()
    expect(button(page, "Send it again")).to_be_visible()
    cheat.cheat("wait")
    check.click()
    expect(page.locator(".toast")).to_contain_text("First send it again, or forget it.")
    press_roll(page, "Send it again")
    assert rotations(ana) == 1
    expect(page.locator(".alarm")).to_have_count(0)
