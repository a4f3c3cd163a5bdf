"""The console's live log, and what it says that it has checked."""

import pytest
from playwright.sync_api import expect

from tests.support.cast import (
    BRYN,
    DEFENDED,
    DRAGON,
    FROLON,
    KARL,
    KARLS_SHEET,
    counter,
    exchange,
    part,
    trait_roll,
)
from tests.web.console import (
    FEED,
    IMPATIENT,
    button,
    card,
    check_the_whole_log,
    confirm,
    field,
    go_to,
    opened,
    press_roll,
    proof,
    region,
    sit_as,
)
from tests.web.tools import LAN_HOST

pytestmark = pytest.mark.xdist_group("web")


def test_later_entries_update_earlier_ones(visit, gm, ana):
    public = ana.roll(FROLON)["seq"]
    blind = gm.roll(FROLON | {"actor": "The spy", "visibility": "blind"})["seq"]
    attack = gm.roll(DEFENDED)["seq"]
    answer = gm.roll(counter(attack))["seq"]
    page = visit(ana)
    expect(proof(page, public)).to_have_text("Checked: signature, body, chain. Not checked: dice.")
    expect(proof(page, blind)).to_have_text("Checked: signature, chain. Not checked: body, dice.")
    expect(card(page, attack)).to_contain_text(f"Countered in #{answer}")
    expect(page.get_by_text("The spy")).to_have_count(0)
    expect(page.locator(".card summary .proof.passed")).to_have_count(0)
    opened(page, public)

    void = gm.post(f"entries/{blind}/void", {"reason": "No spy there"}).expect(201)["seq"]
    expect(card(page, void)).to_contain_text("A sealed entry")
    gm.post(f"entries/{blind}/unseal").expect(201)
    gm.post(f"entries/{answer}/void", {"reason": "Out of reach"}).expect(201)
    gm.post("seeds/rotate").expect(201)
    expect(card(page, blind).get_by_role("heading", name="The spy")).to_be_visible()
    expect(card(page, blind)).to_contain_text(f"Voided in #{void}: No spy there")
    expect(card(page, answer)).to_contain_text("Out of reach")
    expect(button(card(page, attack), "Counterattack as Dragon")).to_be_visible()
    expect(proof(page, public)).to_have_text("Checked: signature, body, chain, dice.")
    expect(proof(page, blind)).to_have_text("Checked: signature, body, chain. Not checked: dice.")
    expect(card(page, public).get_by_text("Dice checked.")).to_be_visible()
    expect(card(page, public).get_by_text("are not signed.")).to_be_visible()
    expect(card(page, public).locator("summary")).to_be_focused()

    # Once Karl is known to be a player's, the dragon that he attacks cannot be hers.
    gm.invite("Ben").roll(FROLON | {"actor": "karl"})
    expect(button(page, "Counterattack as Dragon")).to_have_count(0)


def test_an_entry_changed_on_the_way_fails_loudly_though_no_card_shows_it(visit, relay, gm):
    seq = gm.roll(FROLON | {"faces": {"pool": [1, 1, 1, 1]}, "label": "Unlucky"})["seq"]
    for _ in range(2):
        gm.post("rolls/batch", {"rolls": [FROLON] * 15}).expect(201)
    relay.rewrite = (b"Unlucky", b"Unlikely")
    page = visit(gm, at=f"{relay.url()}/")
    expect(page.get_by_role("alert")).to_contain_text(f"Entry {seq} fails its checks.")
    expect(card(page, seq)).to_have_count(0)
    button(page, "Show earlier entries").click()
    expect(proof(page, seq)).to_have_text("Failed: body")
    expect(check_the_whole_log(page)).to_contain_text("Failed: redrew 0 of 31 rolls")
    expect(page.locator(".verdict")).to_contain_text(f"Failed a check: #{seq}.")

    # Nor does the line that seeds are folded into hide one.
    relay.refuses = FEED
    revealed = gm.post("seeds/rotate").expect(201)["items"][0]
    relay.rewrite, relay.refuses = (revealed["body"]["seed"].encode(), b"0" * 64), ""
    go_to(page, "Roll")
    expect(page.get_by_text("A revealed seed failed a check")).to_be_visible()
    expect(proof(page, revealed["seq"])).to_be_visible()
    expect(proof(page, revealed["seq"])).to_have_text("Failed: body")


def test_on_plain_http_under_a_stage_it_rolls_and_says_why_it_cannot_verify(visit, relay, ana):
    relay.stage = "/prod"
    page = visit(ana, at=f"{relay.url(LAN_HOST)}/")
    assert page.evaluate("crypto.subtle") is None
    expect(proof(page, press_roll(page)["seq"])).to_have_text("Not verified")
    expect(region(page, "Log").locator(".notice")).to_contain_text("https or on localhost")
    expect(page.locator("summary .proof.passed")).to_have_count(0)


def test_a_long_log_is_searched_paged_and_checked(visit, gm):
    oldest = gm.roll(FROLON | {"actor": "Gwen", "tags": ["prologue"]})["seq"]
    gm.post(f"entries/{oldest}/void", {"reason": "Only a dream"}).expect(201)
    for _ in range(9):
        batch = gm.post("rolls/batch", {"rolls": [FROLON] * 25}).expect(201)
    newest = batch["items"][-1]["seq"]
    page = visit(gm)
    entries = region(page, "Log").get_by_role("article")
    expect(entries).to_have_count(30)
    button(page, "Show earlier entries").click()
    expect(entries).to_have_count(60)

    button(page, "Filters").click()
    field(page, "Tag").fill("epilogue")
    expect(page.get_by_text("No rolls match")).to_be_visible()
    field(page, "Tag").fill("prologue")
    expect(card(page, oldest)).to_contain_text(f"Voided in #{oldest + 1}: Only a dream")
    expect(proof(page, oldest)).to_have_text("Checked: signature, body. Not checked: chain, dice.")
    expect(entries).to_have_count(1)

    # The commitment is further back than the page has read.
    button(page, "Check my dice now").click()
    expect(proof(page, oldest)).to_have_text("Checked: signature, body, chain, dice.")
    button(page, "Clear filters").click()
    expect(proof(page, newest)).to_have_text("Checked: signature, body, chain, dice.")
    expect(check_the_whole_log(page)).to_contain_text(
        f"Passed: redrew 226 of 226 rolls, in the log up to #{newest + 2}."
    )


def test_in_an_outage_no_verdict_is_given_on_the_copy_and_then_the_log_catches_up(visit, gm):
    page = visit(gm)
    expect(page.get_by_text("No rolls yet")).to_be_visible()
    verdict = check_the_whole_log(page)
    expect(verdict).to_contain_text("Incomplete: redrew 0 of 0 rolls")
    for expression in ("1d6", "1d6 + 1d8"):
        gm.roll({"system": "notation", "expression": expression, "faces": {"0": [6]}})
    gm.post("seeds/rotate").expect(201)
    expect(check_the_whole_log(page)).to_contain_text("Passed: redrew 1 of 2 rolls")
    expect(verdict).to_contain_text("2 rolls had physical dice, which are taken on trust.")

    page.evaluate(IMPATIENT)
    page.context.set_offline(True)
    expect(page.get_by_text("Reconnecting…")).to_be_attached()
    missed = gm.roll(FROLON)["seq"]
    expect(check_the_whole_log(page)).to_contain_text("Incomplete: the log could not be read")
    page.context.set_offline(False)
    expect(check_the_whole_log(page)).to_contain_text(
        f"Incomplete: redrew 1 of 3 rolls, in the log up to #{missed}."
    )
    expect(verdict).to_contain_text("No check failed.The seed of 1 roll is still in use.")
    go_to(page, "Roll")
    expect(card(page, missed)).to_be_visible()
    expect(page.get_by_text("Live", exact=True)).to_be_visible()


def test_markup_in_a_name_stays_text(visit, gm):
    evil = "<img src=x onerror=alert(1)>"
    gm.send("PATCH", "", {"name": evil}).expect(200)
    gm.invite(evil)
    words = {"label": evil, "tags": [evil], "stakes": {"rolled": evil}}
    seq = gm.roll({"system": "notation", "actor": evil, "expression": f"d6 # {evil}"} | words)[
        "seq"
    ]
    gm.post(f"entries/{seq}/void", {"reason": evil}).expect(201)
    sheets = {
        "attacker": KARL | {"helpers": [BRYN | {"name": evil}]},
        "defender": DRAGON | {"name": evil},
    }
    gm.roll(DEFENDED | sheets)
    gm.keep("evil", {"name": evil, "values": {evil: 3}, "defends_with": evil}, player=gm.id)
    gm.call(trait_roll("evil", label=evil))
    page = visit(gm)
    expect(page.get_by_role("form", name="Call").get_by_role("heading")).to_contain_text(evil)
    expect(page.get_by_role("heading", level=1)).to_have_text(evil)
    expect(card(page, seq).get_by_role("heading", level=3)).to_have_text(f"{evil} · {evil}")
    go_to(page, "GM")
    button(page, f"Revoke: {evil}").click()
    expect(page.get_by_role("dialog")).to_contain_text(evil)
    expect(page.locator("img:not(.logo)")).to_have_count(0)


def test_a_search_suggests_names_and_shows_only_its_own_results(visit, gm):
    bold = gm.roll(FROLON | {"actor": "Frolon the Bold", "tags": ["session-12"]})["seq"]
    gm.keep("karl", KARLS_SHEET)
    climb = gm.roll(trait_roll("karl", "Prowess"))["seq"]
    page = visit(gm)
    entries = region(page, "Log").get_by_role("article")
    button(page, "Filters").click()
    for typed in ("Frolon", "the  BÖLD", "Frolin"):
        field(page, "Name").fill(typed)
        expect(button(page, "Frolon the Bold")).to_be_visible()
        expect(page.get_by_text("No rolls match")).to_be_visible()
    button(page, "Frolon the Bold").click()
    expect(entries).to_have_count(1)
    expect(card(page, bold)).to_be_visible()

    page.evaluate(IMPATIENT)
    page.route("**/rolls?*", lambda route: route.fulfill(status=503))
    field(page, "Name").fill("")
    field(page, "Character").select_option("karl")
    expect(page.get_by_role("alert")).to_contain_text("503")
    expect(entries).to_have_count(0)
    expect(page.get_by_text("No rolls match")).to_have_count(0)
    page.unroute_all()
    button(page, "Try again").click()
    expect(entries).to_have_count(1)
    expect(card(page, climb)).to_be_visible()

    go_to(page, "Fairness")
    expect(region(page, "Fairness")).to_contain_text("7 dice")
    button(page, "Filters").click()
    field(page, "Tag").fill("session")
    button(page, "session-12").click()
    expect(region(page, "Fairness")).to_contain_text("4 dice")


def test_the_log_says_what_changed_and_what_a_reader_might_miss(visit, gm, ana):
    change = {"players_enter_faces": True, "house_rules": {"pip-combat": {"ties": "defender"}}}
    gm.send("PATCH", "", change).expect(200)
    settings = gm.read()["head"]["seq"]
    gm.keep("karl", KARLS_SHEET)
    wounded = gm.keep("karl", KARLS_SHEET, values={"Coordination": 2, "hit_dice": 0, "Lore": 1})
    no_dice = ana.roll({"system": "notation", "expression": "19+5 # 1d20+5"})["seq"]
    used = ana.roll(part("attacker", KARL))
    fight = gm.roll(exchange(used, DRAGON))["seq"]
    page = visit(gm)
    button(opened(page, used["seq"]), "Void").click()
    expect(page.get_by_role("dialog")).to_contain_text(f"has been used in #{fight}")
    field(page, "Reason").fill("Out of turn")
    confirm(page, "Void the roll")
    expect(card(page, fight)).to_contain_text(f"part in entry {used['seq']} was voided")

    go_to(page, "Review")
    anas = region(page, "Ana")
    expect(anas).to_contain_text("No dice rolled")
    button(anas, f"#{no_dice}").click()
    expect(anas.get_by_role("article")).to_contain_text("No dice were rolled.")

    sit_as(page, ana)
    expect(page.get_by_role("link", name="Review")).to_have_count(0)
    expect(card(page, settings).locator(".chips li")).to_have_text(
        ["Physical dice: The GM alone → Players and the GM", "Ties: Standoff → Defender"]
    )
    assert set(card(page, wounded["sheet"]).locator(".chips li").all_inner_texts()) == {
        "Prowess 3 → none",
        "Hit dice 1 → 0",
        "Attacking dice 3 → none",
        "Lore 1",
    }
    button(page, "House rules").click()
    for rule in ("Players roll: Anything", "Ties: Defender", "Doubles: Pairs"):
        expect(page.get_by_role("dialog")).to_contain_text(rule)
