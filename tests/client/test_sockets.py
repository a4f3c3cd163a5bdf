"""Following over real WebSockets, on the real server."""

import json
import logging
import signal
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack

import pytest

from rollbook import client
from rollbook.client import base_feed_socket, pace
from rollbook.client.feed_socket import FeedSocket
from rollbook.service import feed as service_feed
from tests.support.api import admin_of, make_app
from tests.support.cast import FROLON
from tests.support.server import ROLLBOOK, listening

NEVER = 3600
"""As an interval, so that only a socket can bring an entry."""
PATIENCE = 30


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    for scheme in ("http", "https", "all", "no"):
        monkeypatch.delenv(f"{scheme}_proxy", raising=False)
        monkeypatch.delenv(f"{scheme.upper()}_PROXY", raising=False)


@pytest.fixture
def admin(store):
    with listening(make_app(store)) as server:
        yield admin_of(server)


@pytest.fixture
def rollbook(ana):
    with client.Rollbook(ana.app.url, ana.token) as its_client:
        yield its_client


@pytest.fixture
def when_idle(monkeypatch):
    """Each action is done when a follower has caught up, and has only its socket to wait for."""
    actions, wait = [], FeedSocket.wait

    def waiting(self, seconds):
        if not (actions and seconds > 1 and self._connection and not self._opened):
            return wait(self, seconds)
        actions.pop(0)(self)
        activity = wait(self, PATIENCE)
        assert any(activity), "the socket said nothing"
        return activity

    monkeypatch.setattr(FeedSocket, "wait", waiting)
    monkeypatch.setattr(pace, "FIRST_PAUSE", 0.01)
    return actions


@pytest.fixture
def mute_address():
    """Ours. It lets a connection in, and says nothing."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(PATIENCE)
        yield listener, f"127.0.0.1:{listener.getsockname()[1]}"


def all_sockets_end():
    threads = [each for each in threading.enumerate() if each.name == "rollbook-feed"]
    for thread in threads:
        thread.join(PATIENCE)
    return not any(thread.is_alive() for thread in threads)


def test_it_follows_through_a_cut_to_a_revocation_and_logs_no_ticket(
    rollbook, gm, ana, when_idle, caplog
):
    def cut(feed):
        feed._connection.socket.shutdown(socket.SHUT_RDWR)
        gm.roll(FROLON)

    caplog.set_level(logging.DEBUG)
    when_idle += [lambda _: gm.roll(FROLON), cut, lambda _: gm.roll(FROLON)]
    feed = rollbook.follow(interval=NEVER)
    assert [next(feed)["seq"] for _ in range(3)] == [4, 5, 6]
    when_idle.append(lambda _: gm.send("DELETE", f"keys/{ana.id}"))
    with pytest.raises(client.Unauthenticated):
        next(feed)
    assert "it was cut off" in caplog.text
    ours = [each.getMessage() for each in caplog.records if not each.name.startswith("uvicorn")]
    assert "ticket=" not in str(ours)


@pytest.mark.parametrize("closed", ["iterator", "client"])
def test_closing_closes_the_socket(rollbook, gm, when_idle, closed):
    when_idle.append(lambda _: gm.roll(FROLON))
    feed = rollbook.follow(interval=NEVER)
    next(feed)
    (feed if closed == "iterator" else rollbook).close()
    assert all_sockets_end()


def test_a_slow_reader_is_kept_only_the_latest_messages(rollbook, gm, monkeypatch):
    monkeypatch.setattr(base_feed_socket, "MAX_WAITING", 2)
    feed = FeedSocket(rollbook.open_feed()["url"], PATIENCE)
    assert feed.wait(PATIENCE).opened
    for _ in range(4):
        last = gm.roll(FROLON)["seq"]
        with feed._changed:
            assert feed._changed.wait_for(
                lambda seq=last: f":{seq}}}" in str(feed._messages), PATIENCE
            )
    assert [json.loads(each)["seq"] for each in feed.wait(0).messages] == [6, 7]
    feed.close()


def test_a_handshake_that_hangs_holds_up_no_one_and_times_out(mute_address):
    url = f"ws://{mute_address[1]}/?ticket=secret"
    patient, hasty = FeedSocket(url, PATIENCE), FeedSocket(url, 0.05)
    assert patient.wait(0) == (False, [], None)
    patient.close()
    assert hasty.wait(PATIENCE) == (False, [], "its handshake timed out")


def test_an_address_that_makes_no_sense_is_not_repeated():
    assert FeedSocket("ws://?ticket=secret", 1).wait(PATIENCE).ended == "InvalidURI"


@pytest.mark.parametrize(
    ("variables", "proxied"),
    [
        (["http_proxy"], True),
        (["all_proxy"], True),
        (["https_proxy"], False),
        (["http_proxy", "no_proxy"], False),
    ],
    ids=str,
)
def test_it_takes_the_proxy_that_requests_take(mute_address, monkeypatch, variables, proxied):
    listener, address = mute_address  # Both the proxy and the service.
    for name in variables:
        monkeypatch.setenv(name, "127.0.0.1" if name == "no_proxy" else address)
    FeedSocket(f"ws://{address}/", PATIENCE)
    with listener.accept()[0] as caller:
        assert caller.recv(100).split()[0] == (b"CONNECT" if proxied else b"GET")


LEAVES_IT_OPEN = """
import logging, sys
from rollbook.client import Rollbook
logging.basicConfig(stream=sys.stdout, format="%(message)s")
logging.getLogger("rollbook.client").setLevel(logging.INFO)
feed = Rollbook(*sys.argv[1:]).follow()
next(feed)
"""


def running(*command, stack):
    # Tests that a script runs in the background ignore Ctrl-C, and a child would inherit that.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    stack.callback(signal.signal, signal.SIGINT, before)
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    stack.enter_context(process)
    stack.callback(process.kill)
    return process


def test_a_program_that_leaves_its_socket_open_still_exits(gm):
    with ExitStack() as stack:
        program = running(sys.executable, "-uc", LEAVES_IT_OPEN, gm.app.url, gm.token, stack=stack)
        assert program.stdout.readline() == "The feed's socket is open.\n"
        gm.roll(FROLON)
        assert (program.wait(PATIENCE), program.stderr.read()) == (0, "")


def test_the_command_follows_on_a_socket_until_ctrl_c(gm, monkeypatch):
    admitted, check = threading.Event(), service_feed.check_ticket
    monkeypatch.setattr(
        service_feed, "check_ticket", lambda *given: (check(*given), admitted.set())[0]
    )
    with ExitStack() as stack:
        reach = ("--url", gm.app.url, "--token", gm.token)
        command = running(ROLLBOOK, "log", "-fn0", "--json", *reach, stack=stack)
        assert admitted.wait(PATIENCE)
        assert gm.roll(FROLON) == json.loads(command.stdout.readline())
        command.send_signal(signal.SIGINT)
        assert (command.wait(PATIENCE), command.stderr.read()) == (130, "")
