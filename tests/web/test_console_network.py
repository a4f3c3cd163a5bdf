"""The console on a bad network: outages, a spent budget, and answers that are not Rollbook's."""

import pytest
from playwright.sync_api import expect

from tests.support.cast import FROLON
from tests.web.console import (
    IMPATIENT,
    PHONE,
    button,
    card,
    come_back_to,
    field,
    go_to,
    region,
    requests_to,
    skip,
)

pytestmark = pytest.mark.xdist_group("web")

SIGN_IN = {"content_type": "text/html", "body": "<h1>Sign in to the Wi-Fi</h1>"}
STRANGERS = [
    *(SIGN_IN | {"status": status} for status in (200, 401, 403, 404, 511)),
    {"json": {"status": "captive", "items": []}},
    {"status": 401, "json": {"code": "sign_in", "detail": "Sign in to the Wi-Fi"}},
    {"status": 302, "headers": {"Location": "/"}},
]
TOO_OFTEN = {
    "status": 429,
    "headers": {"Retry-After": "40"},
    "json": {"code": "rate_limited", "detail": "Too many odds.", "request_id": "r1"},
}


def test_a_strangers_answer_is_an_outage_that_loses_nothing(visit, gm, ana):
    page = visit(ana)
    field(page, "Gimmick").fill("7")
    for stranger in STRANGERS:
        page.route("**/v1/**", lambda route, _, answer=stranger: route.fulfill(**answer))
        missed = gm.roll(FROLON)["seq"]
        come_back_to(page)
        expect(page.get_by_text("Reconnecting…")).to_be_visible()
        page.unroute_all(behavior="wait")
        expect(card(page, missed)).to_be_visible()
        expect(page.get_by_text("Live", exact=True)).to_be_visible()
    expect(field(page, "Gimmick")).to_have_value("7")


def test_a_roll_that_meets_strangers_is_sent_again_under_its_key(visit, gm, ana):
    page = visit(ana)
    sent, strangers = requests_to(page, "/rolls"), [STRANGERS[0], *STRANGERS[-3:]]

    def answer(route):
        route.fulfill(**strangers.pop()) if strangers else route.continue_()

    page.route("**/rolls", answer)
    button(page, "Roll").click()
    expect(page.locator(".latest summary .proof")).to_contain_text("your request")
    (roll,) = gm.read_all("rolls")
    assert [it.headers["idempotency-key"] for it in sent] == [roll["body"]["draw"]["nonce"]] * 5
    expect(page.get_by_role("alert")).to_have_count(0)


def test_the_odds_come_back_after_an_outage_and_after_their_budget_does(visit, ana):
    page = visit(ana)
    odds = region(page, "The odds")
    expect(odds).to_contain_text("%")
    page.evaluate(IMPATIENT)
    page.context.set_offline(True)
    field(page, "Gimmick").fill("7")
    expect(odds).to_contain_text("The odds will be back when Rollbook answers.")
    page.context.set_offline(False)
    expect(odds).to_contain_text("7 dice")

    asked = requests_to(page, "/odds")
    page.route("**/odds", lambda route: route.fulfill(**TOO_OFTEN), times=1)
    field(page, "Gimmick").fill("8")
    expect(odds).to_contain_text("asked for too often")
    skip(page, 20)
    assert len(asked) == 1
    skip(page, 21)
    expect(odds).to_contain_text("8 dice")
    assert len(asked) == 2


def test_the_counts_the_review_and_a_search_come_back_by_themselves(visit, gm):
    gm.roll(FROLON)
    page = visit(gm, **PHONE)
    expect(button(page, "Roll")).to_be_visible()
    page.evaluate(IMPATIENT)

    def comes_back(view, route, refusal, ask, text):
        page.route(route, lambda it: it.fulfill(**refusal))
        ask()
        expect(region(page, view).get_by_role("alert")).to_be_visible()
        page.unroute_all(behavior="wait")
        skip(page, 41)
        expect(region(page, view)).to_contain_text(text)
        expect(page.get_by_role("alert")).to_have_count(0)

    comes_back("Fairness", "**/stats", STRANGERS[0], lambda: go_to(page, "Fairness"), "d6")
    comes_back("Review", "**/review", TOO_OFTEN, lambda: go_to(page, "Review"), "Nothing to ask")
    go_to(page, "Log")
    button(region(page, "Log"), "Filters").click()
    tag = field(page, "Tag")
    comes_back("Log", "**/rolls?*", STRANGERS[0], lambda: tag.fill("x"), "No rolls match")
