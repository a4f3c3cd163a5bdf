"""The simulation can fail: take any kind of condition out of the commit, and it does."""

import pytest

from tests.simulation import invariants
from tests.simulation.party import Party
from tests.simulation.run import Broken, simulate
from tests.simulation.table import Weather, kind_of

# Most conditions matter only after a torn read, so these evenings are full of them.
TORN = Weather(stalled=0.5, read_in_pieces=1, latency=0.05, lag=0.05)
LAGGING = Weather(stalled=0.3, latency=0.01, lag=0.1)
CLAIMS = [Party.counterattack, Party.join_parts]


def without_conditions_on(*kinds, in_checks=False):
    """In the commits that write; or else in those that only check, before a refusal."""

    def weaken(changes):
        if all(change.data is None for change in changes) != in_checks:
            return changes
        return [
            change._replace(expected_version=None) if kind_of(change.address) in kinds else change
            for change in changes
        ]

    return weaken


def harms(weaken, actions, weather):
    """The invariants that are broken, seed after seed."""
    evening = {"players": 4, "readers": 0, "turns": 3, "pace": 0.1, "rolls_a_minute": 300}
    for seed in range(200):
        try:
            simulate(seed, weaken=weaken, actions=actions, weather=weather, **evening)
        except Broken as broken:
            yield broken.invariant


def test_without_the_head_and_the_entry_the_log_is_overwritten():
    weaken = without_conditions_on("head", "entry")
    assert invariants.nothing_signed_is_rewritten in harms(weaken, [Party.roll], TORN)


@pytest.mark.parametrize("kind", ["head", "entry", "index"])
def test_a_condition_that_another_backs_up_is_missed_all_the_same(kind):
    """The head's and the entry's each guard the next `seq`, so only the commit's shape shows it."""
    found = harms(without_conditions_on(kind), [Party.roll], TORN)
    assert next(found) is invariants.a_commit_is_whole_and_conditional


def test_without_the_key_a_withdrawn_token_rolls():
    found = harms(without_conditions_on("key"), [Party.roll, Party.replace_token], TORN)
    assert invariants.an_entry_suits_the_campaign_before_it in found


def test_without_the_idempotency_record_a_roll_lands_twice():
    found = harms(without_conditions_on("request"), [Party.roll], TORN)
    assert invariants.a_request_lands_once in found


def test_without_the_links_a_roll_is_claimed_twice():
    found = harms(without_conditions_on("links"), CLAIMS, LAGGING)
    assert invariants.an_entry_suits_the_campaign_before_it in found


def test_without_the_check_before_a_refusal_a_twin_is_refused_for_its_own_roll():
    found = harms(without_conditions_on("request", in_checks=True), CLAIMS, TORN)
    assert invariants.a_refusal_has_a_reason in found
