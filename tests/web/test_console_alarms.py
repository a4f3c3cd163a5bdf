"""The console against a service that cheats, with the real keys."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.audit import audited
from tests.support.cast import FROLON
from tests.web.console import (
    PHONE,
    REFUSE_STORAGE,
    button,
    card,
    check_the_whole_log,
    come_back_to,
    confirm,
    double_tap,
    field,
    go_to,
    press_roll,
    proof,
    region,
    stored,
)

pytestmark = pytest.mark.xdist_group("web")


def alarm(page):
    return region(page, "Alarms").locator(".alarm")


def acknowledge(page, title):
    expect(alarm(page)).to_contain_text(title)
    button(page, "Acknowledge").click()
    expect(alarm(page).filter(has_text=title)).to_have_count(0)


def saved_evidence(page, within):
    with page.expect_download() as saved:
        button(within, "Save the evidence").click()
    return json.loads(saved.value.path().read_text())


def test_a_log_that_is_cut_forked_restored_or_signed_anew(visit, cheat, cheats_gm):
    gm, ana = cheats_gm, cheats_gm.invite("Ana")
    cheat.cheat("save", gm.campaign)
    page = visit(ana)
    lost = press_roll(page)
    other = page.context.new_page()
    other.goto(page.url)
    expect(card(other, lost["seq"])).to_be_visible()

    cheat.cheat("cut", gm.campaign)
    come_back_to(page)
    for tab in (page, other):
        expect(alarm(tab)).to_contain_text("Entries have gone from the log")
        expect(tab.get_by_text("No rolls yet")).to_be_visible()
    expect(alarm(page).get_by_text("no longer there")).to_be_visible()
    expect(alarm(page).get_by_text("The log ends at entry")).to_be_hidden()
    alarm(page).get_by_text("Technical detail").click()
    expect(alarm(page).get_by_text("The log ends at entry")).to_be_visible()
    expect(check_the_whole_log(page)).to_contain_text("Failed: ")
    acknowledge(page, "Entries have gone")
    expect(alarm(other)).to_have_count(0)
    other.close()
    evidence = saved_evidence(page, region(page, "Fairness"))
    assert audited(gm.export(), receipts=evidence["items"]).failure.seq == lost["seq"]

    go_to(page, "Roll")
    seq = press_roll(page)["seq"]
    cheat.cheat("fork", gm.campaign)
    expect(card(page, seq)).to_contain_text("by admin")
    acknowledge(page, "The log has been rewritten")

    cheat.cheat("restore", gm.campaign)
    come_back_to(page)
    expect(alarm(page)).to_contain_text("restored from a backup")
    expect(page.locator(".alarm.bad, .proof.failed")).to_have_count(0)
    acknowledge(page, "restored from a backup")

    cheat.cheat("replace_key")
    expect(proof(page, gm.roll(FROLON)["seq"])).to_contain_text("Checked: signature")
    acknowledge(page, "an honest replacement")

    cheat.cheat("new_key")
    seq = gm.roll(FROLON)["seq"]
    expect(proof(page, seq)).to_have_text("Failed: signature")
    expect(alarm(page)).to_contain_text("An unknown key is signing the log")
    button(page, "Acknowledge").click()
    confirm(page, "Trust it")
    expect(proof(page, seq)).to_contain_text("Checked: signature")
    expect(alarm(page)).to_have_count(0)


def test_a_roll_that_is_not_what_she_sent_stays_marked(visit, cheat, cheats_gm):
    gm, ana = cheats_gm, cheats_gm.invite("Ana")
    page = visit(ana, **PHONE)
    latest = page.locator(".latest")

    def roll_with(trick):
        cheat.cheat(trick, gm.campaign)
        before = gm.read()["head"]["seq"]
        button(page, "Roll").click()
        page.wait_for_function(
            "(seq) => document.querySelector('.latest article')?.dataset.seq > seq", arg=before
        )
        return gm.read()["head"]["seq"]

    dodged = roll_with("stall_and_change_seed")
    expect(latest).to_contain_text("The seeds changed between the request")

    # No answer ever comes, so the page has only the entry that it finds in the log.
    field(page, "Seen by").select_option("private")
    page.route("**/rolls", lambda route: (route.fetch(), route.abort()))
    changed = roll_with("change_gimmick")
    expect(latest.locator("summary .proof")).to_have_text("Failed: your request")

    expect(alarm(page)).to_contain_text("not what you sent1 of 2")
    next_one = expect(alarm(page))
    double_tap(page, button(page, "Acknowledge"), lambda: next_one.to_contain_text("seed changed"))
    page.reload()
    go_to(page, "Log")
    expect(alarm(page)).to_contain_text("The seed changed while you rolled")
    expect(card(page, changed)).to_contain_text("is not what this browser asked for")
    expect(card(page, dodged)).to_contain_text("The seeds changed between the request")

    # Shutting her out does not wipe the evidence, and nor does she, unawares.
    salt = ana.read(f"entries/{changed}")["body"]["salt"]
    gm.send("DELETE", f"keys/{ana.id}").expect(200)
    button(page, f"Forget {gm.campaign}").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("1 alarm has not been acknowledged.")
    assert salt in json.dumps(saved_evidence(page, dialog))
    assert salt in stored(page)
    confirm(page, "Forget it all")
    expect(page.get_by_role("heading", name="Alarms")).to_have_count(0)
    assert gm.campaign not in stored(page)


def test_with_storage_refused_it_says_so_and_still_raises_the_alarm(visit, cheat, cheats_gm):
    cheat.cheat("save", cheats_gm.campaign)
    page = visit(cheats_gm, own=True, script=REFUSE_STORAGE)
    acknowledge(page, "This browser cannot keep its records")
    press_roll(page)
    cheat.cheat("cut", cheats_gm.campaign)
    come_back_to(page)
    expect(alarm(page)).to_contain_text("Entries have gone from the log")
    expect(page.get_by_text("No rolls yet")).to_be_visible()
