"""The simulation can fail: take any kind of condition out of the commit, and it does."""

from contextlib import nullcontext
from unittest.mock import patch

import pytest

from rollbook.ledger import plan, rights
from rollbook.service import rolls, seeds
from tests.simulation import invariants, sheet_invariants
from tests.simulation.party import Party
from tests.simulation.run import Broken, simulate
from tests.simulation.sheet_party import SheetParty
from tests.simulation.weakening import LAGGING, SLOW, TORN, without_conditions_on
from tests.support.effort import in_a_full_run

pytestmark = in_a_full_run
CLAIMS = [Party.counterattack, Party.join_parts]


def harms(weaken, actions, weather):
    """The invariants that are broken, seed after seed."""
    evening = {"players": 4, "readers": 0, "turns": 3, "pace": 0.1, "rolls_a_minute": 300}
    for seed in range(200):
        try:
            simulate(seed, weaken=weaken, party=Party, actions=actions, weather=weather, **evening)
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


def test_a_service_that_reveals_whenever_it_is_asked_is_noticed():
    with patch.object(seeds, "SECONDS_BETWEEN_REVEALS", 0):
        found = harms(list, [Party.roll, Party.reveal], TORN)
        assert invariants.seeds_are_revealed_once_for_what_was_rolled in found


class OnlyKarl(SheetParty):
    heroes = cast = ("karl",)


class HeldToKarl(OnlyKarl):
    def lay_the_table(self, send):
        super().lay_the_table(send)
        send("PATCH", "", {"players_roll": "own_characters"})


def breaks(invariant, actions, weaken=list, *, fault=None, party=OnlyKarl, turns=6):
    """Whether it fails on some evening with sheets, on which the sound service keeps it."""
    evening = {"players": 4, "readers": 0, "turns": turns, "pace": 1, "rolls_a_minute": 300}
    evening |= {"party": party, "actions": actions, "weather": SLOW}
    for seed in range(200):
        try:
            with fault or nullcontext():
                simulate(seed, weaken=weaken, invariants=[invariant], **evening)
        except Broken:
            simulate(seed, **evening)
            return True
    return False


# The head can come into sight before the rest of its commit, so its condition covers none of these.


def test_without_the_character_a_roll_uses_a_replaced_sheet():
    actions = [SheetParty.roll_from_sheet, SheetParty.change_sheet]
    weaken = without_conditions_on("character")
    assert breaks(sheet_invariants.a_roll_uses_the_sheets_in_force, actions, weaken)


def test_without_the_character_one_change_undoes_another():
    weaken = without_conditions_on("character")
    assert breaks(sheet_invariants.no_change_to_a_sheet_is_lost, [SheetParty.change_sheet], weaken)


def test_without_the_character_its_last_player_still_rolls_it():
    actions = [SheetParty.roll_from_sheet, SheetParty.hand_over]
    weaken = without_conditions_on("character")
    assert breaks(sheet_invariants.a_player_keeps_to_players_roll, actions, weaken)


def test_without_the_roster_a_player_rolls_under_a_name_that_is_no_longer_hers():
    actions = [SheetParty.roll_as_actor, SheetParty.hand_over]
    weaken = without_conditions_on("roster")
    assert breaks(
        sheet_invariants.a_player_keeps_to_players_roll, actions, weaken, party=HeldToKarl
    )


@pytest.mark.parametrize("rival", [SheetParty.answer, SheetParty.cancel], ids=["answer", "cancel"])
def test_without_the_links_a_call_is_closed_twice(rival):
    weaken = without_conditions_on("links")
    assert breaks(
        sheet_invariants.a_call_is_closed_once, [SheetParty.answer, rival], weaken, turns=1
    )


def test_without_the_open_calls_one_drops_off_the_list():
    invariant = sheet_invariants.the_lists_hold_what_is_open_and_in_play
    assert breaks(invariant, [SheetParty.call], without_conditions_on("calls"))


# No condition can be taken from these. The setting is in the head, and the rest is in one commit.


def test_a_service_that_ignores_players_roll_is_noticed():
    fault = patch.object(rights, "players_roll", lambda settings: "anything")
    actions = [SheetParty.roll, SheetParty.change_players_roll]
    assert breaks(sheet_invariants.a_player_keeps_to_players_roll, actions, fault=fault)


def test_a_service_that_writes_a_secret_side_alone_is_noticed():
    add_rolls = rolls.add_rolls

    def forgetful(writer, planned):
        add_rolls(writer, planned if writer.caller.key.role == "gm" else planned[:1])

    fault = patch.object(rolls, "add_rolls", forgetful)
    assert breaks(
        sheet_invariants.a_secret_side_lands_with_its_exchange, [SheetParty.attack], fault=fault
    )


def test_a_service_that_rolls_a_secret_sheet_in_the_open_is_noticed():
    fault = patch.object(plan, "_BLIND", {})
    assert breaks(
        sheet_invariants.a_secret_sheet_is_only_rolled_blind, [SheetParty.attack], fault=fault
    )
