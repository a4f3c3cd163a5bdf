"""When `follow` reads and connects. A new campaign's last entry is 2, and Ana's key is 3."""

import random
from itertools import pairwise

import httpx
import pytest

from rollbook import client
from tests.client.stage import ScriptedSocket, Stage
from tests.client.wire import Notebook, after, answer_lost, answering, delivered, request_lost
from tests.support.api import admin_of
from tests.support.dishonest import Cheat
from tests.support.effort import FULL

SIGN_IN_PAGE = answering(200, "<h1>Welcome to the café's Wi-Fi</h1>")
NOT_OURS = [
    SIGN_IN_PAGE,
    answering(200, '{"signed_in": false}'),
    answering(200, '{"items": "none", "head": 1}'),
    answering(302, location="/sign-in"),
    answering(401, "Sign in first"),
    answering(403, '{"message": "Forbidden"}'),
    answering(404),
]
GARBLED = [
    *("", "ping", "{", "null", "[9]", "[" * 4000, b"\xff", '{"message": "Forbidden"}'),
    *('{"campaign": "another", "seq": 99}', '{"campaign": "hen-ogledd", "seq": "99"}'),
    *('{"campaign": "hen-ogledd", "seq": true}', '{"campaign": "hen-ogledd"}'),
]


@pytest.fixture
def stage(gm, ana, clock, monkeypatch, loop):
    return Stage(gm, clock, monkeypatch, loop)


@pytest.fixture(params=["without a memory", "with a memory"])
def memory(request):
    return Notebook() if request.param == "with a memory" else None


def on_tickets(fate):
    return lambda request, deliver: (fate if request.method == "POST" else delivered)(
        request, deliver
    )


def test_an_entry_comes_when_its_message_does(stage, ana, memory):
    for moment in (10.5, 20.25):
        stage.at(moment, stage.roll)
    stage.follow(ana, until=30, memory=memory)
    assert stage.arrivals == [(4, 10.5), (5, 20.25)]
    assert stage.requests_between(1, 30) == {"entries": 2}


def test_idle_it_makes_one_request_a_minute(stage, ana, memory):
    stage.follow(ana, until=3630, memory=memory)
    assert stage.requests_between(30, 3630) == {"entries" if memory is None else "campaign": 60}
    assert len(stage.sockets) == 1


def test_nothing_falls_between_the_first_read_and_a_slow_handshake(stage, ana):
    stage.handshake = lambda socket: stage.at(5.5, socket.open)
    stage.at(2.5, stage.roll)
    stage.at(5.25, stage.roll)
    stage.follow(ana, until=30, after=2)
    assert stage.arrivals == [(3, 0), (4, 3), (5, 5.5)]
    assert [what for _, what in stage.asked[:3]] == ["campaign", "entries", "feed"]


def test_a_message_during_a_read_causes_one_more(stage, ana):
    def roll_twice():
        stage.fate = delivered
        stage.roll(), stage.roll()

    stage.at(10, stage.set, "fate", after(roll_twice))
    stage.at(10, stage.roll)
    stage.follow(ana, until=30)
    assert stage.arrivals == [(4, 10), (5, 10.05), (6, 10.05)]
    assert stage.requests_between(1, 30) == {"entries": 2}


def test_neither_the_seq_in_hand_nor_a_strange_message_causes_a_read(stage, ana):
    stage.at(10, stage.tell, 3)
    for moment, text in enumerate(GARBLED, 11):
        stage.at(moment, stage.send, text)
    stage.follow(ana, until=50)
    assert stage.requests_between(1, 50) == {}


def test_a_flood_of_false_messages_causes_twenty_reads_a_second_and_no_entry(stage, ana):
    for count in range(1000):
        stage.at(10 + count / 1000, stage.tell, 4 + count)
    stage.follow(ana, until=30)
    assert (stage.requests_between(10, 10.99), stage.arrivals) == ({"entries": 20}, [])


def test_it_polls_while_sockets_are_refused_and_stops_once_one_opens(stage, ana):
    stage.at(100, stage.set, "handshake", ScriptedSocket.end)
    stage.at(100, stage.drop_sockets)
    stage.at(122, stage.roll)
    stage.at(200, stage.set, "handshake", ScriptedSocket.open)
    stage.follow(ana, until=600, interval=5)
    assert stage.arrivals == [(4, 125)]
    assert stage.requests_between(100, 200)["entries"] == 20
    assert stage.requests_between(420, 600) == {"entries": 3}


def lasting(seconds):
    def handshake(socket):
        socket.open()
        socket.stage.at(socket.made_at + seconds, socket.end)

    return handshake


@pytest.mark.parametrize(("handshake", "life"), [(ScriptedSocket.end, 0), (lasting(59), 59)])
def test_the_pause_between_failed_sockets_doubles_up_to_five_minutes(stage, ana, handshake, life):
    stage.handshake = handshake
    stage.follow(ana, until=2400, interval=600)
    pauses = [two.made_at - one.made_at - life for one, two in pairwise(stage.sockets)][:11]
    longest = [1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300]
    shares = [pause / most for pause, most in zip(pauses, longest, strict=True)]
    assert 0.5 <= min(shares) < max(shares) - 0.01 < 1


def test_a_socket_that_lasted_is_replaced_within_a_second_whatever_came_before(stage, ana):
    stage.handshake = ScriptedSocket.end
    stage.at(100, stage.set, "handshake", lasting(61))
    stage.follow(ana, until=500, interval=600)
    assert 0.5 <= stage.sockets[-1].made_at - stage.sockets[-2].made_at - 61 <= 1


@pytest.mark.parametrize(
    "fate",
    [
        answering(404, '{"code": "no_such_route", "detail": "There is no such route."}'),
        answering(503, retry_after="30"),
        answering(201, '{"url": "ws://rollbook.test/in-the-clear"}'),
        answering(201, '{"url": 7}'),
        request_lost,
        SIGN_IN_PAGE,
    ],
)
def test_without_a_ticket_the_polling_keeps_time(stage, ana, fate):
    stage.fate = on_tickets(fate)
    stage.follow(ana, until=29.5)
    assert [moment for moment, what in stage.asked if what == "entries"] == list(range(30))
    assert stage.requests_between(0, 30)["feed"] in (5, 6)
    assert stage.sockets == []


@pytest.mark.parametrize("socket", [False, None], ids=["turned off", "its own transport"])
def test_it_can_do_with_polling_alone_however_slow(stage, ana, socket):
    stage.at(400, stage.roll)
    stage.follow(ana, until=1000, interval=300, socket=socket)
    assert stage.arrivals == [(4, 600)]
    assert stage.requests_between(0, 1000) == {"campaign": 1, "entries": 4}


def test_a_socket_that_did_not_tell_is_replaced(stage, ana, memory):
    stage.at(30, stage.roll, False)
    stage.follow(ana, until=200, memory=memory)
    assert stage.arrivals == [(4, 60)]
    assert [int(socket.made_at) for socket in stage.sockets] == [0, 65]


def test_where_no_socket_ever_tells_it_comes_to_poll_most_of_the_time(stage, ana):
    for moment in range(10, 1800, 40):
        stage.at(moment, stage.roll, False)
    stage.follow(ana, until=1800, interval=10)
    assert stage.sockets[-1].made_at - stage.sockets[-2].made_at > 150


def test_a_socket_is_kept_if_its_message_was_on_the_way(stage, ana, memory):
    stage.at(59.5, stage.roll, False)
    stage.at(61, stage.tell, 4)
    stage.follow(ana, until=200, memory=memory)
    assert (stage.arrivals, len(stage.sockets)) == ([(4, 60)], 1)


@pytest.mark.parametrize("fate", NOT_OURS)
def test_an_answer_that_is_not_ours_is_a_passing_outage(stage, ana, memory, fate):
    stage.at(50, stage.set, "fate", fate)
    stage.at(55, stage.roll)
    stage.at(64.5, stage.set, "fate", delivered)
    alarms = []
    stage.follow(ana, until=100, memory=memory, on_alarm=alarms.append)
    assert (stage.arrivals, alarms) == ([(4, 65)], [])


@pytest.mark.parametrize(("socket_ends", "found_at"), [(True, 10), (False, 60)])
def test_a_revoked_key_ends_it(stage, gm, ana, memory, socket_ends, found_at):
    stage.at(10, gm.send, "DELETE", f"keys/{ana.id}")
    if socket_ends:
        stage.at(10, stage.drop_sockets)
    with pytest.raises(client.Unauthenticated):
        stage.follow(ana, until=100, memory=memory)
    assert stage.clock.elapsed == found_at
    assert [socket.closed_by_client for socket in stage.sockets] == [True]


@pytest.mark.parametrize(("told", "found_at"), [(False, 60), (True, 30)])
def test_a_memory_finds_a_log_cut_short_behind_an_open_socket(
    tmp_path, clock, monkeypatch, loop, told, found_at
):
    gm = admin_of(Cheat(tmp_path)).open_campaign()
    stage, alarms = Stage(gm, clock, monkeypatch, loop), []
    gm.post("/cheat/save?campaign=hen-ogledd").expect(200)
    stage.at(10, stage.roll), stage.at(11, stage.roll)
    stage.at(20, gm.post, "/cheat/cut?campaign=hen-ogledd")
    stage.at(30, stage.roll, told)
    stage.at(70, stage.roll)
    stage.follow(
        gm, until=99, memory=Notebook(), on_alarm=lambda it: alarms.append((it, clock.elapsed))
    )
    assert [(alarm["kind"], moment) for alarm, moment in alarms] == [("shortened", found_at)]
    assert stage.arrivals == [(3, 10), (4, 11), (4, 70)]


def torn(request, deliver):
    return httpx.Response(200, content=deliver().content[:-9])


class Mischief:
    """All that can befall a follower, at random."""

    def __init__(self, stage, seed):
        self.stage, self.chance, self.rolled_at = stage, random.Random(seed), {}
        stage.fate, stage.handshake = self.slow, self.handshake
        rare = [stage.drop_sockets, self.restart] * 2 + [self.go_deaf]
        for action in [self.roll] * 25 + [self.garble] * 8 + rare:
            stage.at(self.chance.uniform(5, 400), action)

    def later(self, most, *action):
        self.stage.at(self.stage.clock.elapsed + self.chance.uniform(0, most), *action)

    def roll(self):
        seq = self.stage.roll(tell=False)
        self.rolled_at[seq] = self.stage.clock.elapsed
        for _ in range(self.chance.choice([0, 1, 1, 2])):
            self.later(self.chance.choice([0, 0.2, 90]), self.stage.tell, seq)

    def restart(self):
        self.stage.drop_sockets()
        outages = [request_lost, answer_lost, torn, answering(503), *NOT_OURS]
        self.stage.fate = self.chance.choice(outages)
        self.later(10, self.stage.set, "fate", self.slow)

    def slow(self, request, deliver):
        self.stage.pass_time(self.chance.uniform(0, 0.3))
        answer = deliver()
        self.stage.pass_time(self.chance.uniform(0, 0.3))
        return answer

    def handshake(self, socket):
        ending = self.chance.choice([socket.open, socket.open, socket.end])
        self.later(self.chance.choice([0, 15]), ending)

    def go_deaf(self):
        for socket in self.stage.sockets:
            socket.is_open = False

    def garble(self):
        self.stage.send(self.chance.choice(GARBLED))
        self.stage.tell(self.chance.randint(-1, 99))


@pytest.mark.parametrize("seed", range(40 if FULL else 6))
def test_no_entry_is_missed_doubled_or_long_delayed_whatever_happens(stage, ana, memory, seed):
    mischief, alarms = Mischief(stage, seed), []
    stage.follow(ana, until=500, interval=5, memory=memory, on_alarm=alarms.append)
    assert [seq for seq, _ in stage.arrivals] == list(range(4, 29))
    # A minute, and the outage that may cover its end, with the retries that outlast that.
    assert max(moment - mischief.rolled_at[seq] for seq, moment in stage.arrivals) < 90
    assert alarms == []
