"""Retakes docs/images/owlbear.png: `python -m tests.web.owlbear_screenshot`."""

import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.support.server import serving
from tests.web.conftest import CHROMIUM_FLAGS
from tests.web.console import go_to, pick
from tests.web.owlbear import PANEL, Guest, Room, serving_rooms
from tests.web.screenshots import LEAP, an_evening, picture, save, side_by_side
from tests.web.tools import program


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
        save(side_by_side(pictures), "owlbear.png")


if __name__ == "__main__":
    main()
