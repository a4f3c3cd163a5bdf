from rollbook.api.responses import path_of_entry
from rollbook.api.route import CAMPAIGN
from rollbook.api.router import Router
from rollbook.inputs.model import Input
from rollbook.ledger.access import PLAYER_OR_GM
from rollbook.ledger.kinds.corrections import ENTRY_UNSEALED, ROLL_VOIDED, Unsealing, Voiding
from rollbook.ledger.kinds.seeds import SEED_REVEALED
from rollbook.refusals import (
    AlreadyVoided,
    ConfirmationRequired,
    NeedsLaterVersion,
    NotARoll,
    NotSealed,
    RateLimited,
    SecretMissing,
)
from rollbook.service import referee, seeds
from rollbook.service.append import Answered
from rollbook.service.context import Context
from rollbook.service.view import Entries, EntryView

router = Router("Referee", "These routes void rolls, unseal entries and reveal seeds.")


@router.operation(
    "POST",
    CAMPAIGN + "/entries/{seq}/void",
    function="write",
    who=ROLL_VOIDED.writers,
    summary="Void a roll",
    errors=[NotARoll, AlreadyVoided, NeedsLaterVersion],
    examples={"with_a_reason": {"reason": "Rolled out of turn"}},
    location=path_of_entry,
)
def void(context: Context, seq: int, body: Voiding) -> Answered[EntryView]:
    """The roll stays in the log. A `roll_voided` entry, as hidden as the roll, marks it."""
    return referee.void(context, seq, body)


@router.operation(
    "POST",
    CAMPAIGN + "/entries/{seq}/unseal",
    function="write",
    who=ENTRY_UNSEALED.writers,
    summary="Unseal an entry",
    errors=[NotSealed, ConfirmationRequired],
    examples={"roll": {}, "hidden_seed": {"confirm": True}},
    location=path_of_entry,
)
def unseal(context: Context, seq: int, body: Unsealing) -> Answered[EntryView]:
    """Everyone may read the body from then on.

    If the entry is a voided roll, a second entry follows that unseals the void.
    """
    return referee.unseal(context, seq, body)


@router.operation(
    "POST",
    CAMPAIGN + "/seeds/rotate",
    function="write",
    who=SEED_REVEALED.writers,
    summary="Rotate the seeds",
    errors=[SecretMissing],
)
def rotate_seeds(context: Context, body: Input) -> Answered[Entries]:
    """It reveals the public seed to all, and the hidden seed in a blind entry.

    It also commits to two new seeds.
    """
    return seeds.rotate_seeds(context)


@router.operation(
    "POST",
    CAMPAIGN + "/seeds/reveal",
    function="write",
    who=PLAYER_OR_GM,
    summary="Reveal the seeds, so that the rolls can be checked",
    errors=[NeedsLaterVersion, RateLimited, SecretMissing],
    successes={
        201: "The seeds were rotated.",
        200: "Nothing has been rolled since the last rotation, or this is a retry.",
    },
)
def reveal_seeds(context: Context, body: Input) -> Answered[Entries]:
    """It rotates the seeds in the name of `admin`, at most once a minute.

    If nothing has been rolled since the last rotation, it does nothing.
    """
    return seeds.reveal_seeds(context)
