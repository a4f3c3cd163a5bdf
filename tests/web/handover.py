"""Taking what the GM's and the admin's pages hand over, and losing their answers."""

from dataclasses import replace

from playwright.sync_api import expect

from tests.web.console import IMPATIENT, button, field


def take_link(page):
    link = field(page, "Invite link").input_value()
    button(page, "Done").click()
    return link


def join_by(link, seat, name=None):
    """The service's answer. `seat` only says which service."""
    code = link.partition("/#invite=")[2]
    body = {"code": code} | ({"name": name} if name else {})
    return replace(seat, token=None, campaign=code.split(".")[1]).post("join", body)


def seated_by(link, seat, name=None):
    key = join_by(link, seat, name).expect(201)
    return replace(seat, token=key["token"], id=key["id"], campaign=key["token"].split(".")[1])


def lose_next(page, method, ending, what="answer"):
    """Of the next such request, the `answer` or the `request` itself. The client does not retry."""
    page.evaluate(IMPATIENT)
    due = [True]

    def lose(route):
        if route.request.method != method or not due:
            return route.fallback()
        due.clear()
        if what == "answer":
            route.fetch()
        return route.abort()

    page.route(lambda url: url.split("?")[0].endswith(ending), lose)


def says_no_answer(page):
    expect(page.get_by_role("alert")).to_contain_text("did not answer")
