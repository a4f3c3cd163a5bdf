"""A dialog under a double tap, and while what it confirmed waits on the network."""

import pytest
from playwright.sync_api import expect

from tests.support.cast import KARLS_SHEET
from tests.web.console import (
    IMPATIENT,
    PHONE,
    button,
    confirm,
    field,
    go_to,
    region,
    until,
    writes_by,
)

pytestmark = pytest.mark.xdist_group("web")

# Until `giveBack()`, a timer runs only when `pass(ms)` says that it is due.
TAKE_THE_CLOCK = """() => {
    const [hurried, timers] = [globalThis.setTimeout, new Set()];
    globalThis.setTimeout = (...timer) => void timers.add(timer);
    globalThis.pass = (ms) => {
        for (const timer of [...timers]) if (timer[1] <= ms && timers.delete(timer)) timer[0]();
    };
    globalThis.giveBack = () => {
        globalThis.setTimeout = hurried;
        for (const timer of timers) hurried(...timer);
    };
}"""
MOVE_TO = """(it, [x, y]) => {
    it.style.cssText = `position: fixed; left: ${x}px; top: ${y}px; translate: -50% -50%`;
}"""


def middle_of(target):
    box = target.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def press_slowly(target):
    """Then 600 ms pass, and no more."""
    target.click(trial=True)
    target.page.evaluate(TAKE_THE_CLOCK)
    target.tap()
    expect(target.page.locator("dialog:not([open])")).to_have_count(0)
    target.page.evaluate("pass(600)")


def hold(page, pattern):
    """A list that grows with the writes to there, which go no further until the test says."""
    held = []
    page.route(
        pattern, lambda it: it.continue_() if it.request.method == "GET" else held.append(it)
    )
    return held


def test_a_slow_second_tap_neither_answers_a_dialog_nor_falls_through_it(visit, gm, ana):
    page = visit(gm, **PHONE)
    go_to(page, "GM")
    sent, dialog = writes_by(page), page.get_by_role("dialog")
    touch = page.context.new_cdp_session(page)

    press_slowly(button(page, "Revoke: Ana"))
    for name in ("Revoke", "Cancel"):
        page.touchscreen.tap(*middle_of(button(dialog, name)))
        page.mouse.click(*middle_of(button(dialog, name)))
        for key in ("Enter", "Space"):
            button(dialog, name).press(key)
    # This finger comes down too soon, and is lifted later.
    x, y = middle_of(button(dialog, "Revoke"))
    touch.send(
        "Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]}
    )
    page.evaluate("pass(1000), giveBack()")
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    touch.detach()

    # What lies under a dialog need not be a button, and a second tap is never quite on the first.
    x, y = middle_of(button(dialog, "Cancel"))
    press_slowly(button(dialog, "Cancel"))
    page.get_by_role("link", name="Log").evaluate(MOVE_TO, [x + 20, y + 20])
    page.touchscreen.tap(x + 20, y + 20)
    page.get_by_role("link", name="Log").evaluate("(it) => (it.style.cssText = '')")
    page.evaluate("pass(1000), giveBack()")

    button(page, "Revoke: Ana").click()
    button(dialog, "Cancel").click(trial=True)
    page.evaluate(TAKE_THE_CLOCK)
    button(dialog, "Cancel").press("Enter")
    expect(page.locator("dialog")).to_have_count(0)
    page.evaluate("pass(600)")
    page.keyboard.press("Enter")
    page.evaluate("giveBack()")
    button(page, "Revoke: Ana").click(trial=True)
    expect(dialog).to_have_count(0)
    assert (sent, page.url[-3:]) == ([], "#gm")


def test_a_quick_press_elsewhere_is_no_second_tap(visit, gm, ana):
    page = visit(gm, **PHONE)
    go_to(page, "GM")
    dialog = page.get_by_role("dialog")

    press_slowly(button(page, "New link: Ana"))
    page.touchscreen.tap(*middle_of(dialog.get_by_role("checkbox")))
    page.evaluate("giveBack()")
    expect(dialog.get_by_role("checkbox")).not_to_be_checked()

    press_slowly(button(dialog, "Cancel"))
    page.touchscreen.tap(*middle_of(page.get_by_role("link", name="Log")))
    page.evaluate("giveBack()")
    expect(region(page, "Log")).to_be_visible()


def test_the_longest_name_leaves_room_for_the_rest(visit, gm):
    name = "<b>" + "W" * 197
    gm.invite(name)
    page = visit(gm, **PHONE)
    go_to(page, "GM")
    row = region(page, "GM").get_by_role("listitem").filter(has_text=name)
    assert row.bounding_box()["height"] < PHONE["viewport"]["height"] / 4
    button(page, f"New link: {name}").click()
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("heading")).to_have_text(f"Make {name} a new link?")
    assert dialog.evaluate("(it) => it.scrollHeight <= it.clientHeight")
    confirm(page, "Make the link")
    expect(dialog.get_by_role("img")).to_be_in_viewport(ratio=1)
    confirm(page, "Done")


def test_what_has_been_sent_is_never_said_to_be_cancelled(visit, gm, ana):
    gm.keep("karl", KARLS_SHEET, player=ana.id)
    page = visit(gm, **PHONE)
    dialog, toast = page.get_by_role("dialog"), page.locator(".toast")
    held = hold(page, "**/v1/campaigns/*/{keys,characters}/*")

    # It fails when she has stopped waiting, and comes back with what she typed.
    button(page, "Edit Karl").click()
    field(dialog, "Name").fill("Carl")
    page.evaluate(IMPATIENT)
    confirm(page, "Save")
    confirm(page, "Carry on meanwhile")
    expect(toast).to_have_text("Still under way: Edit Karl.")
    until(page, lambda: held)
    held.pop().abort()
    expect(dialog).to_contain_text("It may have gone through even so.")
    expect(field(dialog, "Name")).to_have_value("Carl")
    confirm(page, "Close")

    go_to(page, "GM")
    button(page, "Revoke: Ana").click()
    confirm(page, "Revoke")
    expect(button(dialog, "Cancel")).to_be_disabled()
    page.keyboard.press("Escape")
    expect(dialog).to_contain_text("can no longer be cancelled")
    confirm(page, "Carry on meanwhile")
    expect(toast).to_have_text("Still under way: Revoke Ana's key.")
    until(page, lambda: held)
    held.pop().continue_()
    expect(toast).to_have_text("Done: Revoke Ana's key.")
    expect(region(page, "GM").get_by_role("listitem").filter(has_text="Ana")).to_contain_text(
        "revoked"
    )
