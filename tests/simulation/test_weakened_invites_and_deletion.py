"""The promises of invites and of deletion can fail too: break the service, and each does."""

import itertools
from contextlib import nullcontext
from unittest.mock import patch

import pytest

from rollbook.erasing.eraser import Eraser
from rollbook.ledger.kinds.campaign import CAMPAIGN_DELETED
from rollbook.refusals import NoSuchCampaign
from rollbook.service import auth, campaigns, invites, joining, layout
from rollbook.service.stored_invites import Invite
from tests.simulation import deletion_invariants, invite_invariants
from tests.simulation.deletion_party import NEIGHBOUR, DeletionParty
from tests.simulation.erasers import Remover
from tests.simulation.invite_party import InviteParty
from tests.simulation.run import DELETION, INVITES, Broken, simulate
from tests.simulation.weakening import SLOW, TORN, without_conditions_on
from tests.support.effort import in_a_full_run

pytestmark = in_a_full_run
JOIN = InviteParty.join


class OneSeat(InviteParty):
    seats, chance_of_expiry = (1,), 0


class Expiring(InviteParty):
    seats, chance_of_expiry = (100,), 1


class GuestsOfTheGm(InviteParty):
    seats, chance_of_expiry = (100,), 0

    def _gm(self):
        return self._seats[self._gms[0]]

    def _for_new_keys(self):
        return super()._for_new_keys() | {"role": "player"}


def breaks(invariant, actions, weaken=list, *, fault=None, story=INVITES, **fixed):
    """Whether it fails on some evening, on which the sound service keeps it."""
    evening = {"players": 4, "readers": 0, "turns": 2, "pace": 0.1, "weather": TORN} | fixed
    for seed in range(200):
        try:
            with fault or nullcontext():
                simulate(
                    seed, story, weaken=weaken, invariants=[invariant], actions=actions, **evening
                )
        except Broken:
            simulate(seed, story, invariants=[invariant], actions=actions, **evening)
            return True
    return False


def test_without_the_invite_it_seats_too_many():
    invariant = invite_invariants.an_invite_seats_no_more_than_its_uses
    assert breaks(
        invariant, [JOIN], without_conditions_on("invite"), party=OneSeat, weather=SLOW, pace=1
    )


def test_without_the_invite_a_join_lands_after_its_withdrawal():
    invariant = invite_invariants.a_join_lands_only_while_its_invite_is_open
    assert breaks(invariant, [JOIN, InviteParty.withdraw], without_conditions_on("invite"))


def test_without_the_key_a_join_lands_after_its_makers_revocation():
    invariant = invite_invariants.a_join_lands_only_while_its_invite_is_open
    actions = [JOIN, InviteParty.revoke_the_gm]
    assert breaks(
        invariant,
        actions,
        without_conditions_on("key"),
        party=GuestsOfTheGm,
        weather=SLOW,
        pace=1,
        turns=1,
    )


def test_without_the_idempotency_record_a_retry_makes_a_second_invite():
    invariant = invite_invariants.an_invite_and_its_retries_get_one_code
    assert breaks(invariant, [InviteParty.invite], without_conditions_on("request"))


def test_without_the_check_before_a_refusal_a_twin_is_told_that_its_own_seat_is_taken():
    weaken = without_conditions_on("request", "invite", in_checks=True)
    assert breaks(
        invite_invariants.a_refused_join_has_a_reason, [JOIN], weaken, party=OneSeat, turns=1
    )


def test_a_service_that_gives_a_retry_another_token_is_noticed():
    invariant = invite_invariants.a_join_and_its_retries_get_one_key_and_one_token
    answer, numbers = joining._Seating.answer, itertools.count()

    def forgetful(seating, done):
        return answer(seating, done) | {"token": f"rbk.{next(numbers)}"}

    assert breaks(invariant, [JOIN], fault=patch.object(joining._Seating, "answer", forgetful))


def test_a_service_that_does_not_count_its_joins_is_noticed():
    put = Invite.put
    fault = patch.object(Invite, "put", lambda invite, state: put(invite._replace(used=0), state))
    assert breaks(invite_invariants.an_invite_is_shown_as_it_stood, [JOIN], fault=fault)


def test_a_service_whose_invites_never_expire_is_noticed():
    invariant = invite_invariants.a_join_lands_only_while_its_invite_is_open
    fault = patch.object(Invite, "has_expired", lambda *_: False)
    assert breaks(invariant, [JOIN], fault=fault, party=Expiring, pace=4, turns=1)


def test_a_service_that_leaves_open_invites_off_the_list_is_noticed():
    fault = patch.object(Invite, "standing", lambda *_: "spent")
    assert breaks(invite_invariants.the_list_holds_the_open_invites, [JOIN], fault=fault, turns=0)


def test_a_service_that_stores_a_code_is_noticed():
    fault = patch.object(invites, "token_hash", str)
    assert breaks(invite_invariants.no_code_gets_out, [JOIN], fault=fault, turns=1)


# Deletion.


def test_without_the_head_an_invite_lands_after_the_deletion():
    invariant, weaken = (
        deletion_invariants.nothing_lands_after_the_deletion,
        without_conditions_on("head"),
    )
    assert breaks(invariant, [DeletionParty.invite], weaken, story=DELETION)


def _hasty(eraser, job, remove_some=Eraser._remove_some):
    remove_some(eraser, job)
    return False


def _wide(campaign, side_partitions=layout.side_partitions):
    return [*side_partitions(campaign), layout.partition(NEIGHBOUR)]


def _named(kind, draft=CAMPAIGN_DELETED.draft):
    return draft()._replace(body={"name": "Hen Ogledd"})


FAULTS = {
    "its entry holds a name": (
        patch.object(type(CAMPAIGN_DELETED), "draft", _named),
        deletion_invariants.the_deletion_follows_the_last_entry,
    ),
    "the admin is told nothing": (
        patch.object(auth, "CampaignDeleted", lambda _: NoSuchCampaign("There is none.")),
        deletion_invariants.afterwards_the_admin_gets_410_and_others_401,
    ),
    "it is still listed": (
        patch.object(campaigns, "deletion_in", lambda _: None),
        deletion_invariants.afterwards_it_is_neither_listed_nor_opened_again,
    ),
    "the eraser stops early": (
        patch.object(Eraser, "_remove_some", _hasty),
        deletion_invariants.only_the_head_and_its_listing_remain,
    ),
    "nothing is scrubbed": (
        patch.object(Remover, "scrub", lambda _: None),
        deletion_invariants.what_was_erased_leaves_no_copy,
    ),
    "the eraser strays next door": (
        patch.object(layout, "side_partitions", _wide),
        deletion_invariants.the_neighbour_is_untouched,
    ),
}


@pytest.mark.parametrize(("fault", "invariant"), FAULTS.values(), ids=FAULTS)
def test_a_faulty_deletion_is_noticed(fault, invariant):
    actions = [DeletionParty.list_campaigns]
    assert breaks(invariant, actions, fault=fault, story=DELETION, players=1, turns=6)
