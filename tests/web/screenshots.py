"""Retakes the manual's pictures of the console and panel: `python -m tests.web.screenshots`."""

import io
import tempfile
import uuid
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.support.api import admin_of
from tests.support.cast import BRYNS_SHEET, DRAGONS_SHEET, KARLS_SHEET, fight, trait_roll
from tests.support.server import serving
from tests.web.conftest import CHROMIUM_FLAGS
from tests.web.console import button, field, go_to, pick
from tests.web.owlbear import PANEL, Guest, Room, serving_rooms
from tests.web.tools import ROOT, program

FROLONS_SHEET = {
    "name": "Frolon",
    "defends_with": "Coordination",
    "values": {"Prowess": 2, "Coordination": 3, "Climbing": 6, "hit_dice": 3},
}
HARVEYS_SHEET = {
    "name": "Harvey",
    "values": {"Library Use": 70, "Listen": 45, "Sanity": 55, "Spot Hidden": 60},
}
LEAP = trait_roll(
    "frolon",
    "Climbing",
    label="Leap the chasm",
    stakes={"critical_success": "He lands, and the rope holds for the others."},
)
DESKTOP = {"viewport": {"width": 1280, "height": 965}}
PHONE = {"viewport": {"width": 375, "height": 790}, "color_scheme": "dark"}
GAP = 24


def an_evening(server):
    """The dice are the service's own, so this plays until they show off the grouping."""
    while True:
        gm = admin_of(server).open_campaign(uuid.uuid4().hex, players_roll="own_characters")
        ana, ben, cai = map(gm.invite, ("Ana", "Ben", "Cai"))
        gm.keep("karl", KARLS_SHEET, player=ana.id)
        gm.keep("bryn", BRYNS_SHEET, player=ben.id)
        gm.keep("frolon", FROLONS_SHEET, player=cai.id)
        gm.keep("dragon", DRAGONS_SHEET, secret=True)
        leap = cai.answer(gm.call(LEAP)).expect(201)
        attack = ana.roll(fight("karl", "dragon"))["body"]["result"]
        marks = {mark for die in leap["explanation"]["marks"]["pool"] for mark in die}
        is_fine = leap["body"]["result"]["outcome"] == "critical_success" and len(marks) == 3
        if is_fine and attack["may_counter"] and attack["attacker"]["soft_crits"]:
            ana.post("seeds/reveal").expect(201)
            return gm, ana, cai


def picture(page):
    page.wait_for_timeout(2000)
    return Image.open(io.BytesIO(page.screenshot()))


def save(image, name):
    small = image.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3)
    small.save(ROOT / "docs/images" / name, optimize=True)


def desktop(visit, gm):
    page = visit(gm, DESKTOP)
    pick(page, "Who rolls", "Dragon")
    pick(page, "Attack", "Karl")
    return picture(page)


def phone(visit, gm, ana, cai):
    sheet = visit(ana, PHONE)
    pick(sheet, "Attack", "Dragon")
    log = visit(gm, PHONE)
    go_to(log, "Log")
    pictures = [picture(sheet), picture(log)]
    gm.call(
        LEAP | {"label": "Leap back", "modifiers": [{"dice": -2, "reason": "smoke"}], "stakes": {}}
    )
    pictures.insert(1, picture(visit(cai, PHONE)))
    return side_by_side(pictures)


def other_games(visit, server):
    games = ["coc7", "savage-worlds", "notation"]
    gm = admin_of(server).open_campaign("games", games=games, players_roll="own_characters")
    ana = gm.invite("Ana")
    gm.keep("harvey", HARVEYS_SHEET, player=ana.id)
    gm.roll({"system": "savage-worlds", "actor": "Bandit", "inputs": {"die": 6, "bonus": 1}})
    light = PHONE | {"color_scheme": "light"}
    sheet, dice, log = (visit(ana, light) for _ in range(3))
    field(sheet, "Spot Hidden").check()
    button(sheet, "Raise bonus dice").click()
    go_to(dice, "Roll")
    field(dice, "Any dice").check()
    field(dice, "Dice").fill("2d6>=7")
    pictures = [picture(sheet), picture(dice)]
    button(sheet, "Roll").click()
    go_to(log, "Log")
    return side_by_side([*pictures, picture(log)])


def owlbear(browser, server, site):
    gm, ana, cai = an_evening(server)
    room = Room(server.url, linked_to=gm)

    def seated(seat, **facts):
        page = browser.new_page(viewport=PANEL)
        page.goto(site)
        return Guest(room, page, seat.id, **facts).sit(seat)

    sheet, call, log = seated(ana), seated(cai), seated(gm, role="GM", theme="light")
    pick(sheet.panel, "Attack", "Dragon")
    go_to(log.panel, "Log")
    pictures = [picture(sheet.page), picture(log.page)]
    gm.call(LEAP | {"label": "Leap back", "stakes": {}})
    pictures.insert(1, picture(call.page))
    return side_by_side(pictures)


def side_by_side(pictures):
    width, height = pictures[0].size
    strip = Image.new("RGB", (3 * width + 4 * GAP, height + 2 * GAP), "#3a3f48")
    for place, each in enumerate(pictures):
        strip.paste(each, (GAP + place * (width + GAP), GAP))
    return strip


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        serving_rooms() as site,
        serving(Path(folder, "data"), "--frame-origins", site) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(
            executable_path=program("chromium"), args=CHROMIUM_FLAGS
        )

        def visit(seat, options):
            page = browser.new_page(**options)
            page.goto(f"{server.url}/#token={seat.token}")
            return page

        gm, ana, cai = an_evening(server)
        save(desktop(visit, gm), "console.png")
        save(phone(visit, gm, ana, cai), "console-phone.png")
        save(other_games(visit, server), "console-games.png")
        save(owlbear(browser, server, site), "owlbear.png")


if __name__ == "__main__":
    main()
