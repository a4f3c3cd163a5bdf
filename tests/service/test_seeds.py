"""Revealing the seeds without the GM."""

from dataclasses import replace

import pytest

from rollbook.service import layout, seeds
from rollbook.store.base import Change
from tests.operations.deployments import Interfering
from tests.support import reference
from tests.support.api import make_app
from tests.support.audit import audited
from tests.support.cast import FROLON

IN_MEMORY = pytest.mark.parametrize("store", ["memory"], indirect=True)


def reveal(seat, **options):
    return seat.post("seeds/reveal", **options)


def kinds(seat):
    return [entry["kind"] for entry in seat.read_all("entries")]


def test_a_player_makes_an_ordinary_rotation_and_does_not_see_the_hidden_seed(gm, ana):
    roll = ana.roll(FROLON)
    public, hidden = reveal(ana).expect(201)["items"]
    assert (
        reference.sha256(bytes.fromhex(public["body"]["seed"]))
        == (roll["body"]["draw"]["commitment"])
    )
    assert (public["author"], public["body"]["by"]) == ("admin", {"name": "admin", "role": "gm"})
    assert (hidden["author"], hidden["body"], hidden["explanation"]) == ("admin", None, None)
    report = audited(gm.export())
    assert (report.failure, report.rolls["redrawn"]) == (None, 1)


@IN_MEMORY
def test_with_no_roll_since_the_last_rotation_nothing_is_recorded(gm, ana):
    assert reveal(ana).expect(200) == {"items": []}
    gm.roll(FROLON | {"visibility": "blind"})
    reveal(ana).expect(201)
    for number in range(30):  # More than a page of entries that are no rolls.
        gm.invite(f"Guest {number}")
    assert reveal(ana).expect(200) == reveal(gm).expect(200) == {"items": []}
    assert kinds(gm).count("seed_revealed") == 2


@IN_MEMORY
def test_past_the_limit_of_looking_back_the_seeds_are_rotated(gm, ana, monkeypatch):
    monkeypatch.setattr(seeds, "MAX_LOOK_BACK", 2)
    ana.roll(FROLON)
    gm.invite("Ben"), gm.invite("Cai")
    reveal(ana).expect(201)


@IN_MEMORY
@pytest.mark.parametrize("first", ["seeds/reveal", "seeds/rotate"])
def test_within_a_minute_of_any_rotation_it_says_how_long_to_wait(gm, ana, clock, first):
    ana.roll(FROLON)
    gm.post(first).expect(201)
    ana.roll(FROLON)
    for elapsed, wait in ((0, "60"), (20.5, "40"), (59.9, "1")):
        clock.elapsed = elapsed
        for seat in (ana, gm):
            refused = reveal(seat, key="patient")
            assert (refused.expect(429)["code"], refused.headers["Retry-After"]) == (
                "rate_limited",
                wait,
            )
    clock.elapsed = 60
    reveal(ana, key="patient").expect(201)
    gm.post("seeds/rotate").expect(201)


@IN_MEMORY
def test_a_clock_that_was_once_far_ahead_bars_no_reveal(gm, ana, clock):
    clock.elapsed = 365 * 86400
    gm.post("seeds/rotate").expect(201)
    clock.elapsed = 0
    ana.roll(FROLON)
    reveal(ana).expect(201)


@IN_MEMORY
def test_a_head_from_the_first_release_needs_nothing_more(gm, ana, store):
    gm.post("seeds/rotate").expect(201)
    address, version, head = store.get([layout.head(gm.campaign)]).popitem()[1]
    del head["rotated_at"]
    store.commit([Change(address, version, head)])
    reveal(ana).expect(200)
    ana.roll(FROLON)
    reveal(ana).expect(201)


@IN_MEMORY
def test_a_retry_gets_its_first_answer_and_each_caller_has_her_own_keys(gm, ana, admin, clock):
    ana.roll(FROLON)
    first = reveal(ana, key="once").expect(201)
    ana.roll(FROLON)
    again = reveal(ana, key="once")
    assert (again.expect(200), again.headers["Idempotent-Replayed"]) == (first, "true")
    clock.sleep(60)
    assert reveal(admin, key="once").expect(201)["items"][1]["body"]["seed"]
    admin.post("seeds/rotate", key="once").expect(422, "idempotency_key_reused")


@IN_MEMORY
def test_keys_that_record_nothing_count_against_a_players_rate(ana, monkeypatch):
    monkeypatch.setattr("rollbook.service.rate_limit.ROLLS_A_MINUTE", 2)
    assert [reveal(ana, key=key).status for key in ("a", "b", "c", None)] == [200, 200, 429, 200]


def racing(seat, store, clock, rival):
    """The seat at another process, whose first commit `rival` gets in ahead of."""
    rivals = [rival]
    slow = Interfering(store, "commit", lambda _: rivals and rivals.pop()())
    return replace(seat, app=make_app(slow, clock=clock, seed=1))


def test_races_make_one_rotation_and_lose_no_roll(gm, ana, store, clock):
    ana.roll(FROLON)
    assert reveal(racing(ana, store, clock, lambda: reveal(gm))).expect(200) == {"items": []}

    clock.sleep(60)
    ana.roll(FROLON)
    overtaken = racing(ana, store, clock, lambda: reveal(gm).expect(201)).roll(FROLON, key="k")
    assert overtaken["body"]["draw"]["commitment"] == gm.read()["commitments"]["public"]

    clock.sleep(60)
    reveal(racing(gm, store, clock, lambda: ana.roll(FROLON))).expect(201)
    rotation = ["seed_revealed"] * 2
    assert kinds(gm)[3:] == ["roll", *rotation, "roll", *rotation, "roll", "roll", *rotation]
    report = audited(gm.export())
    assert (report.failure, report.rolls["redrawn"]) == (None, 4)
