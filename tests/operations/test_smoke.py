import re
import socket

import pytest

from rollbook.operations.smoke import CAMPAIGN
from rollbook.server import feeds
from rollbook.service import feed
from tests.operations.deployments import rollbook
from tests.support.api import ADMIN_TOKEN, admin_of, make_app
from tests.support.server import listening
from tests.support.stores import MemoryStore


@pytest.fixture(autouse=True)
def _no_waiting(monkeypatch):
    monkeypatch.setattr("rollbook.client.connection.sleep", lambda _: None)


class Changeable:
    """Stands for whatever is in `app`, whose requests go through `fault` if there is one."""

    app = fault = None

    def __call__(self, event):
        return self.fault(self.app, event) if self.fault else self.app(event)

    def __getattr__(self, name):
        return getattr(self.app, name)


@pytest.fixture
def server(_listening):
    _listening.app, _listening.fault = make_app(MemoryStore()), None
    return _listening


@pytest.fixture(scope="module")
def _listening():
    running = Changeable()
    with listening(running) as listener:
        running.url = listener.url
        yield running


def smoke(url, *options, token=ADMIN_TOKEN, exit_code=0):
    return rollbook("smoke", url, "--admin-token", token, *options, exit_code=exit_code)


def test_passes_again_and_again_and_leaves_no_key_live(server):
    for url in (server.url, server.url + "/"):
        said = smoke(url).stdout
        assert {line.split()[0] for line in said.splitlines()} == {"ok"}
    assert "verifies (2 of 2 rolls redrawn; unchecked: signer; " in said
    keys = admin_of(server.app, CAMPAIGN).read_all("keys")
    assert [bool(key["revoked_at"]) for key in keys] == [True] * 3


def test_another_campaign_can_stand_in_for_a_deleted_one(server):
    admin = admin_of(server.app, CAMPAIGN)
    admin.open_campaign(CAMPAIGN)
    admin.delete_campaign().expect(202)
    assert "was deleted" in smoke(server.url, exit_code=1).stderr
    smoke(server.url, "--campaign", "smoke-2")


def failing(suffix):
    def fault(app, event):
        if event["rawPath"].endswith(suffix):
            return {"statusCode": 500, "headers": {}, "body": '{"message":"Internal Server Error"}'}
        return app(event)

    return fault


def ignoring(header):
    def fault(app, event):
        event["headers"].pop(header, None)
        return app(event)

    return fault


def trusting_anyone(app, event):
    event["headers"]["authorization"] = f"Bearer {ADMIN_TOKEN}"
    return app(event)


def keeping_its_seeds(app, event):
    if event["rawPath"].endswith("/seeds/rotate"):
        return {"statusCode": 201, "headers": {}, "body": '{"items":[]}'}
    return app(event)


def publishing_another_key(app, event):
    if "jwks" in event["rawPath"]:
        app = make_app(MemoryStore(), master_secret="another" * 5)
    return app(event)


@pytest.mark.parametrize(
    ("fault", "check"),
    [
        (failing("/openapi.json"), "The console and the OpenAPI document are served"),
        (trusting_anyone, "A wrong token is refused"),
        (ignoring("idempotency-key"), "A retry does not roll again"),
        (failing("/feed"), "The feed opens a socket"),
        (failing("/odds"), "Odds are given"),
        (keeping_its_seeds, "The seed is revealed, and the log verifies"),
        (publishing_another_key, "The seed is revealed, and the log verifies"),
    ],
)
def test_names_the_check_that_fails(server, fault, check):
    server.fault = fault
    assert smoke(server.url, exit_code=1).stdout.splitlines()[-1] == f"FAILED  {check}"


def test_says_why_no_socket_opens_and_keeps_the_ticket_out_of_it(server):
    def spoiling_tickets(app, event):
        answer = app(event)
        return answer | {"body": answer["body"].replace("ticket=", "ticket=spoilt")}

    server.fault = spoiling_tickets
    said = smoke(server.url, exit_code=1)
    host = server.url.removeprefix("http://")
    assert re.search(f"at {host}: its handshake was answered with status 40[13]", said.stderr)
    assert "spoilt" not in said.output


def impatient(patch, wait):
    """Only for the wait that is to run out, so that a busy machine fails no other."""
    patch.setattr(f"rollbook.operations.smoke.{wait}", 0.1)


def telling_nothing(patch):
    impatient(patch, "SECONDS_FOR_A_MESSAGE")
    patch.setattr(feeds._Socket, "tell", lambda *_: None)


def telling_of_the_entry_before(patch, message=feed.message):
    impatient(patch, "SECONDS_FOR_A_MESSAGE")
    patch.setattr(feed, "message", lambda campaign, seq: message(campaign, seq - 1))


def hanging_up(patch):
    patch.setattr(feeds._Socket, "tell", lambda socket, _: socket.end("For no reason."))


def keeping_sockets(patch, news=feed.news):
    impatient(patch, "SECONDS_FOR_AN_ENDING")
    patch.setattr(feed, "news", lambda *given: news(*given)._replace(ended=set()))


@pytest.mark.parametrize(
    ("fault", "check", "cause"),
    [
        (telling_nothing, "The socket is told of the roll", "no word of entry 5 came"),
        (telling_of_the_entry_before, "The socket is told of the roll", "no word of entry 5 came"),
        (hanging_up, "The socket is told of the roll", "ended first: it was closed with code 1000"),
        (keeping_sockets, "Its socket ends", "still open"),
    ],
)
def test_names_what_is_wrong_with_the_feed(server, monkeypatch, fault, check, cause):
    fault(monkeypatch)
    said = smoke(server.url, exit_code=1)
    assert said.stdout.splitlines()[-1] == f"FAILED  {check}"
    assert cause in said.stderr


def test_asks_for_an_origin_where_not_all_are_allowed(server):
    server.app = make_app(MemoryStore(), allowed_origins=["https://vtt.example"])
    assert "--origin" in smoke(server.url, exit_code=1).stderr
    said = smoke(server.url, "--origin", "https://vtt.example", token="wrong", exit_code=1)
    assert "FAILED  The admin token" in said.stdout
    assert "(request " in said.stderr


def test_says_when_nothing_is_there():
    with socket.socket() as held:  # Ours, and not listening.
        held.bind(("127.0.0.1", 0))
        assert "No answer" in smoke(f"http://127.0.0.1:{held.getsockname()[1]}", exit_code=1).stderr
    assert "URL must be" in smoke("not a url", exit_code=2).stderr
