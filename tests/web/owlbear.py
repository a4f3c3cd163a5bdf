"""A stand-in for an Owlbear Rodeo room, on another site than the service. Its page is `room/`."""

import json
import threading
import uuid
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests.web.console import button, field, until
from tests.web.tools import HERE

PANEL = {"width": 375, "height": 600}


class _Files(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serving_rooms():
    """Gives its origin. Under `.localhost` it is a secure context, as Owlbear is."""
    files = partial(_Files, directory=HERE / "room")
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield f"http://room.localhost:{server.server_port}"
        finally:
            server.shutdown()


class Room:
    def __init__(self, service_url, linked_to=None):
        self.id = uuid.uuid4().hex
        self.manifest = f"{service_url}/plugins/owlbear/manifest.json"
        self.link = f"rollbook {service_url}/"
        """The extension's name in the metadata."""
        self.metadata = {self.link: {"campaign": linked_to.campaign}} if linked_to else {}
        self.guests = []

    def set_metadata(self, update):
        self.metadata |= update
        for guest in self.guests:
            guest.change(metadata=self.metadata)

    def overheard(self):
        """All that any panel has sent to its parent, as text."""
        return json.dumps([guest.sent for guest in self.guests])


class Guest:
    """Someone in a room, in a tab that is at the room's site."""

    def __init__(self, room, page, name, role="PLAYER", **facts):
        self.room, self.page = room, page
        self.sent = []
        self._facts = {"name": name, "role": role, "isOpen": True, "theme": "dark"} | facts
        page.expose_function("record", self._record)
        room.guests.append(self)
        self._install()

    @property
    def panel(self):
        return self.page.frames[1]

    @property
    def notices(self):
        return [data["message"] for data in self._sent_as("OBR_NOTIFICATION_SHOW")]

    @property
    def badge(self):
        return [None, *(it.get("badgeText") for it in self._sent_as("OBR_ACTION_SET_BADGE_TEXT"))][
            -1
        ]

    def change(self, **facts):
        self._facts |= facts
        self.page.evaluate("(facts) => globalThis.change?.(facts)", facts)

    def reload(self):
        self.page.reload()
        self._install()

    def paste(self, text):
        field(self.panel, "Invite or link").fill(text)
        field(self.panel, "Invite or link").press("Enter")

    def sit(self, seat):
        self.paste(seat.token)
        self.wait_for_table()
        return self

    def join(self, invite):
        self.paste(invite)
        self.panel.get_by_role("heading", name="You are invited").wait_for()
        button(self.panel, "Join").click()
        self.wait_for_table()
        return self

    def wait_for_table(self):
        self.panel.get_by_role("navigation", name="Views").wait_for()

    def wait_for_notice(self, text):
        until(self.page, lambda: any(text in notice for notice in self.notices))

    def _install(self):
        facts = self._facts | {"metadata": self.room.metadata}
        self.page.evaluate("(all) => install(...all)", [self.room.manifest, self.room.id, facts])

    def _record(self, message):
        self.sent.append(message)
        if message["id"] == "OBR_ROOM_SET_METADATA":
            self.room.set_metadata(message["data"]["update"])

    def _sent_as(self, kind):
        return [message["data"] for message in self.sent if message["id"] == kind]
