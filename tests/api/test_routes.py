"""What follows from a route's declaration, and from the resolver that dispatches to it."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from rollbook.api.routes import all_routes
from tests.support.api import admin_of, filled_in, make_app
from tests.support.cast import FROLON, KARLS_SHEET
from tests.support.stores import MemoryStore

EVERY_ROLE = {"viewer", "player", "auditor", "gm"}
# From the manual's table of routes.
ROLES = {
    **dict.fromkeys(["open_campaign", "list_campaigns", "delete_campaign"], frozenset()),
    **dict.fromkeys(["get_campaign", "odds", "find_rolls", "list_entries"], EVERY_ROLE),
    **dict.fromkeys(["get_entry", "get_stats", "list_calls", "open_feed"], EVERY_ROLE),
    **dict.fromkeys(["get_character", "list_characters"], EVERY_ROLE),
    **dict.fromkeys(["roll", "roll_batch", "reveal_seeds"], frozenset({"player", "gm"})),
    **dict.fromkeys(["put_character", "change_character"], frozenset({"player", "gm"})),
    **dict.fromkeys(["retire_character", "answer_call"], frozenset({"player", "gm"})),
    **dict.fromkeys(["list_keys", "review"], frozenset({"auditor", "gm"})),
}


@pytest.mark.parametrize("route", [it for it in all_routes() if it.who], ids=lambda it: it.name)
def test_a_route_is_for_the_roles_that_the_manual_gives_and_else_for_the_gm(gm, route):
    body = next(iter(route.declared.get("examples", {}).values()), None)
    path = filled_in(route.path, campaign=gm.campaign, seq=1, character="karl")
    seats = {role: gm.invite(role, role) for role in EVERY_ROLE}
    let_in = set()
    for role, seat in seats.items():
        gm.keep("karl", KARLS_SHEET, player=seats["player"].id)
        if seat.send(route.method, path, body).status != 403:
            let_in.add(role)
    assert let_in == ROLES.get(route.name, {"gm"})


@pytest.mark.parametrize("function", ["write", "read", "odds"])
def test_a_function_serves_its_own_routes_and_no_others(function):
    stranger = replace(admin_of(make_app(MemoryStore(), function=function)), token=None)
    for route in all_routes():
        if route.name != "openapi":  # It is slow, and like any other.
            answer = stranger.send(route.method, filled_in(route.path, seq=1))
            assert ("no_such_route" not in answer.text) == (route.function == function), route.name


def test_requests_in_several_threads_are_served_at_once_and_each_gets_its_own_answer():
    store = MemoryStore()
    admin = admin_of(make_app(store))
    gms = [admin.open_campaign(f"table-{number}") for number in range(8)]
    all_inside, get = threading.Barrier(len(gms), timeout=20), store.get

    def get_together(addresses):
        all_inside.wait()  # It breaks unless every handler is running.
        return get(addresses)

    def ask(gm):
        missing = gm.get("entries/99")
        assert missing.expect(404)["request_id"] == missing.headers["X-Request-Id"]
        return gm.read()["id"], gm.post("odds", FROLON).status

    store.get = get_together
    with ThreadPoolExecutor(len(gms)) as pool:
        assert list(pool.map(ask, gms)) == [(gm.campaign, 200) for gm in gms]


def test_powertools_debug_mode_prints_no_token(monkeypatch, capsys):
    monkeypatch.setenv("POWERTOOLS_DEV", "true")
    gm = admin_of(make_app(MemoryStore())).open_campaign()
    gm.roll(FROLON)
    assert gm.token not in capsys.readouterr().out


def test_only_a_request_that_records_something_is_counted_as_a_write():
    published = []
    gm = admin_of(make_app(MemoryStore(), publish_counts=published.append)).open_campaign()
    ana = gm.invite("Ana")

    def counted(*request, **options):
        published.clear()
        assert gm.send(*request, **options).status < 300
        return published

    for request in [("PATCH", "", {"name": "Rheged"}), ("DELETE", f"keys/{ana.id}")]:
        assert counted(*request) == [{"Writes": 1}]
        assert counted(*request) == []
    assert counted("POST", "rolls", FROLON, key="once") == [{"Writes": 1}]
    assert counted("POST", "rolls", FROLON, key="once") == [{"Replays": 1}]
