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


def middle_of(target):
    box = target.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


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

    def press_slowly(target):
        """Then 600 ms pass, and no more."""
        target.click(trial=True)
        page.evaluate(TAKE_THE_CLOCK)
        target.tap()
        expect(page.locator("dialog:not([open])")).to_have_count(0)
        page.evaluate("pass(600)")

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

    # What lies under a dialog need not be a button.
    press_slowly(button(dialog, "Cancel"))
    page.touchscreen.tap(*middle_of(page.get_by_role("link", name="Log")))
    page.keyboard.press("Enter")
    page.evaluate("giveBack()")
    button(page, "Revoke: Ana").click(trial=True)
    expect(dialog).to_have_count(0)
    assert sent == []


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
