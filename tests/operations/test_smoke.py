import socket
from types import SimpleNamespace

import pytest

from rollbook.operations.smoke import CAMPAIGN
from tests.operations.deployments import rollbook
from tests.support.api import ADMIN_TOKEN, admin_of, make_app
from tests.support.server import listening
from tests.support.stores import MemoryStore


@pytest.fixture(autouse=True)
def _no_waiting(monkeypatch):
    monkeypatch.setattr("rollbook.client.connection.sleep", lambda _: None)


@pytest.fixture(scope="module")
def server():
    """Whatever is in `running.app` answers."""
    running = SimpleNamespace(app=None)
    with listening(lambda event: running.app(event)) as listener:
        running.url = listener.url
        yield running


def smoke(url, *options, token=ADMIN_TOKEN, exit_code=0):
    return rollbook("smoke", url, "--admin-token", token, *options, exit_code=exit_code)


def test_passes_again_and_again_and_leaves_no_key_live(server):
    server.app = make_app(MemoryStore())
    for url in (server.url, server.url + "/"):
        said = smoke(url).stdout
        assert {line.split()[0] for line in said.splitlines()} == {"ok"}
    assert "verifies (2 of 2 rolls redrawn; unchecked: signer; " in said
    keys = admin_of(server.app, CAMPAIGN).read_all("keys")
    assert [bool(key["revoked_at"]) for key in keys] == [True] * 3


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
        (failing("/odds"), "Odds are given"),
        (keeping_its_seeds, "The seed is revealed, and the log verifies"),
        (publishing_another_key, "The seed is revealed, and the log verifies"),
    ],
)
def test_names_the_check_that_fails(server, fault, check):
    app = make_app(MemoryStore())
    server.app = lambda event: fault(app, event)
    assert smoke(server.url, exit_code=1).stdout.splitlines()[-1] == f"FAILED  {check}"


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
