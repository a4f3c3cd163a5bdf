"""Calls the real handlers in this process, the way an HTTP client would."""

import base64
import gzip
import json
import logging
import random
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from rollbook.api.app import App
from rollbook.server.gateway import make_event
from rollbook.service.context import Clock, Service
from rollbook.service.vault import Vault

ADMIN_TOKEN = "the-admin-token"
MASTER_SECRET = "a-master-secret-for-tests-and-nothing-else"


class FakeClock(Clock):
    """Moves only when told to, or slept on."""

    def __init__(self, start=datetime(2026, 3, 1, 19, tzinfo=UTC)):
        self.start = start
        self.elapsed = 0.0
        self.jitter = random.Random(0).random

    def now(self):
        return self.start + timedelta(seconds=self.elapsed)

    def monotonic(self):
        return self.elapsed

    def sleep(self, seconds):
        self.elapsed += seconds


def make_app(
    store, *, clock=None, seed=0, master_secret=MASTER_SECRET, admin_token=ADMIN_TOKEN, **options
):
    """Its dice, salts and ids all follow from `seed`: apps that share a store need their own."""
    clock = clock or FakeClock()
    vault = Vault(lambda: master_secret, lambda: admin_token, clock.monotonic)
    service = Service(store, vault, clock, random.Random(seed).randbytes)
    return App(service, **{"logger": logging.getLogger("rollbook-under-test"), **options})


@dataclass
class Answer:
    status: int
    headers: dict
    text: str

    @property
    def json(self):
        return json.loads(self.text)

    @property
    def content(self):
        return self.text.encode(errors="surrogateescape")

    def expect(self, status, code=None):
        assert self.status == status, self.text
        assert code is None or self.json["code"] == code, self.text
        return self.json


@dataclass(frozen=True)
class Seat:
    """Someone with a token. Paths that do not start with a slash are under their campaign."""

    app: Any
    token: str | None = None
    campaign: str = ""
    id: str = "admin"
    acting_as: str | None = None

    def send(self, method, path, body=None, *, key=None, headers=None):
        if not path.startswith("/"):
            path = f"/v1/campaigns/{self.campaign}/{path}".removesuffix("/")
        sent = {
            "authorization": self.token and f"Bearer {self.token}",
            "idempotency-key": key,
            "rollbook-as": self.acting_as,
            **(headers or {}),
        }
        sent = {name: value for name, value in sent.items() if value is not None}
        raw = (
            b"" if body is None else body if isinstance(body, bytes) else json.dumps(body).encode()
        )
        answer = self.app(make_event(method, path, sent, raw))
        return Answer(answer["statusCode"], answer["headers"], _text_of(answer))

    def post(self, path, body=None, **options):
        return self.send("POST", path, body, **options)

    def get(self, path="", **options):
        return self.send("GET", path, **options)

    def read(self, path=""):
        return self.get(path).expect(200)

    def roll(self, request, **options):
        return self.post("rolls", request, **options).expect(201)

    def keep(self, character, sheet, **more):
        answer = self.send("PUT", f"characters/{character}", sheet | more)
        assert answer.status in (200, 201), answer.text
        return answer.json

    def call(self, request, player=None):
        """Returns the `seq` of the call."""
        call = {"player": player and player.id, "request": request}
        return self.post("calls", {"calls": [call]}).expect(201)["items"][0]["seq"]

    def answer(self, call, key=None, **body):
        return self.post(f"entries/{call}/answer", body, key=key or f"answer-{call}")

    def pages(self, path):
        page = self.read(path)
        yield page
        while page["next"]:
            page = self.read(f"{path}{'&' if '?' in path else '?'}cursor={page['next']}")
            yield page

    def read_all(self, path):
        return [item for page in self.pages(path) for item in page["items"]]

    def open_campaign(self, campaign="hen-ogledd", **settings):
        """Returns the seat of its GM."""
        body = {"id": campaign, "name": "Hen Ogledd", **settings}
        key = self.post("/v1/campaigns", body).expect(201)["key"]
        return Seat(self.app, key["token"], campaign, key["id"])

    def invite(self, name, role="player"):
        key = self.post("keys", {"name": name, "role": role}).expect(201)
        return replace(self, token=key["token"], id=key["id"], acting_as=None)

    def make_invite(self, role="player", **more):
        return self.post("invites", {"role": role, **more}).expect(201)

    def invite_back(self, seat, **more):
        return self.post("invites", {"key": seat.id, **more}).expect(201)

    def join(self, invite, name=None, key=None):
        """As a stranger at this seat's campaign."""
        stranger = replace(self, token=None, acting_as=None)
        return stranger.post("join", {"code": invite["code"], "name": name}, key=key)

    def seated(self, joined):
        key = joined.expect(201)
        return replace(self, token=key["token"], id=key["id"], acting_as=None)

    def delete_campaign(self, more=""):
        return self.send("DELETE", f"/v1/campaigns/{self.campaign}?confirm={self.campaign}{more}")

    def export(self):
        """The lines of an export, as objects."""
        first = {
            "format": 1,
            "campaign": self.campaign,
            "head": self.read()["head"],
            "jwks": self.read("/.well-known/jwks.json"),
        }
        return [first, *self.read_all("entries?limit=500")]


def _text_of(answer):
    """As it is once the gateway and the client have undone its encodings."""
    if not answer.get("isBase64Encoded"):
        return answer["body"]
    content = base64.b64decode(answer["body"])
    is_zipped = answer["headers"].get("Content-Encoding") == "gzip"
    return (gzip.decompress(content) if is_zipped else content).decode(errors="surrogateescape")


def filled_in(path, **values):
    """A route's path with these values for its parameters, and `x` for the others."""
    return path.format_map(defaultdict(lambda: "x", values))


def admin_of(app, campaign="hen-ogledd"):
    return Seat(app, ADMIN_TOKEN, campaign)
