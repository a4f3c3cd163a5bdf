from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from tests.simulation import soak
from tests.simulation.run import DELETION, INVITES, PLAY, simulate
from tests.simulation.table import Weather
from tests.support.effort import FULL

SEEDS = 200 if FULL else 60
SEEDS_OF_OTHER_STORIES = 80 if FULL else 10

MUST_MEET = (
    *("throttled", "stalled", "hung", "aborted", "answer_lost", "landed late"),
    *("lost race", "booked", "read_in_pieces", "torn get", "torn range"),
    *("kind settings_changed", "kind key_revoked", "kind token_replaced"),
    *("kind roll_voided", "kind entry_unsealed"),
    *("200 GET", "200 POST", "401 key_revoked", "401 unauthenticated", "409 already_cited"),
    *("409 already_countered", "422 idempotency_key_reused", "429 rate_limited", "503 unavailable"),
    *("kind character_retired", "kind call_cancelled", "200 PUT", "404 no_such_character"),
    *("409 already_answered", "409 cancelled", "409 cannot_answer"),
    *("players_roll own_characters", "players_roll when_called", "secret sides 2"),
    *("secret counterattack", "call answered twice at once", "call answered and cancelled at once"),
    *("sheet changed under a roll", "seeds rotated under a roll", "reveal overtaken"),
)
MUST_MEET_IN = {
    INVITES: (
        *("answer_lost", "landed late", "torn get", "join replayed", "422 idempotency_key_reused"),
        *("reason invite_spent", "reason invite_withdrawn", "reason invite_expired"),
        *("reason token_replaced", "401 key_revoked"),
        *("join overtaken: invite_spent", "join overtaken: invite_withdrawn"),
    ),
    DELETION: (
        *("answer_lost", "landed late", "torn get", "eraser died"),
        *("202 DELETE", "409 log_moved_on", "409 campaign_exists", "410 campaign_deleted"),
        "write overtaken by the deletion",
    ),
}


def test_the_invariants_hold_through_every_kind_of_race_and_fault():
    met = sum((soak.tally(simulate(seed)) for seed in range(SEEDS)), Counter())
    unmet = [name for name in MUST_MEET if not met[name]]
    assert len(unmet) <= (0 if FULL else len(MUST_MEET) // 4), unmet  # The rarest take 200 seeds.


@pytest.mark.parametrize("story", MUST_MEET_IN, ids=lambda story: story.name)
def test_they_hold_as_people_join_and_as_the_campaign_is_deleted(story):
    seeds = range(SEEDS_OF_OTHER_STORIES)
    met = sum((soak.tally(simulate(seed, story)) for seed in seeds), Counter())
    unmet = [name for name in MUST_MEET_IN[story] if not met[name]]
    assert len(unmet) <= (0 if FULL else len(MUST_MEET_IN[story]) // 3), unmet


@pytest.mark.parametrize("seed", range(SEEDS_OF_OTHER_STORIES // 3))
def test_an_eraser_overtakes_no_slow_read_and_misses_no_slow_write(seed):
    slow = Weather(stalled=1, read_in_pieces=1, lag=1)
    simulate(seed, DELETION, weather=slow, players=1, readers=3, turns=1, pace=1)


@pytest.mark.parametrize("story", [PLAY, INVITES, DELETION], ids=lambda story: story.name)
def test_a_seed_gives_the_same_run_again(story):
    def run(seed):
        history = simulate(seed, story)
        return history.log, [(each.answered_at, each.answer.status) for each in history.exchanges]

    assert run(7) == run(7) != run(8)


def test_the_soak_names_the_seeds_that_fail(monkeypatch):
    def fails_on_11(seed, story):
        assert seed != 11
        return simulate(seed, story)

    monkeypatch.setattr(soak, "simulate", fails_on_11)
    monkeypatch.setattr(soak, "ProcessPoolExecutor", lambda: ThreadPoolExecutor(1))
    assert CliRunner().invoke(soak.soak, "--first 10 --seeds 1 --only invites").exit_code == 0
    failed = CliRunner().invoke(soak.soak, "--first 10 --seeds 2")
    assert failed.exit_code == 1
    assert failed.output.endswith("These seeds failed: 11\n")
