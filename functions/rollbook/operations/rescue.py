"""What can be had of a damaged campaign: its log up to the last whole commit before the damage."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple, cast

from rollbook.inputs.model import Json
from rollbook.ledger.kinds.campaign import CAMPAIGN_OPENED
from rollbook.ledger.kinds.characters import SECRET_SHEET_SET
from rollbook.ledger.kinds.rolls import ROLL
from rollbook.ledger.kinds.seeds import SEED_REVEALED
from rollbook.ledger.registry import understands
from rollbook.ledger.state import ADMIN
from rollbook.operations.deployment import documents_in
from rollbook.operations.documents import data_at, entries_in, is_well_formed
from rollbook.operations.seeds import Seeds, commitments_in, search_for_seeds
from rollbook.proof.chain import FORMAT
from rollbook.proof.keyring import Keyring
from rollbook.service import layout
from rollbook.service.log import walk
from rollbook.service.state import StoredState
from rollbook.service.view import show
from rollbook.store.base import Store


class Rescue(NamedTuple):
    last_seq: int
    seeds: Seeds
    """Those that were in use then."""
    obstacle: str | None = None
    """Why play cannot go on from there. It can still be exported."""


def plan_rescue(
    store: Store, campaign: str, sound: int, keyring: Keyring, *, whole: bool
) -> Rescue | None:
    """The log is sound up to entry `sound`. If it is `whole`, its head says that it ends there."""
    last = sound if whole else _end_of_last_commit(store, campaign, sound)
    commitments, understood = None, True
    for entry in islice(entries_in(store, campaign), last):
        commitments = commitments_in(entry) or commitments
        understood = understood and understands(entry["kind"], entry["body"])
    if commitments is None:
        return None
    if not understood:
        return Rescue(last, {}, "a later version of Rollbook wrote some of it")
    if seeds := search_for_seeds(store, campaign, commitments, keyring):
        return Rescue(last, seeds)
    return Rescue(last, {}, "the seeds that were in use then are lost")


def _end_of_last_commit(store: Store, campaign: str, sound: int) -> int:
    """The record of each request lists its entries. Without that, they still share one time."""
    ends = set()
    for address, _, data in documents_in(store, layout.partition(campaign), "request#"):
        ours = layout.type_of(address) == "request" and is_well_formed(address, data)
        if ours and (seqs := data.get("seqs")):
            ends |= {seqs[0] - 1, seqs[-1]}
    following = None
    for seq in range(sound, 0, -1):
        entry = data_at(store, layout.entry(campaign, seq))
        assert entry
        is_end = seq in ends or (following is not None and following["at"] != entry["at"])
        if is_end and not _is_first_half(entry):  # Records are not signed, so may be wrong.
            return seq
        following = entry
    return 0


def _is_first_half(entry: Json) -> bool:
    if entry["kind"] == ROLL.name:
        return entry["body"]["request"].get("exchange") is not None
    if entry["kind"] == SEED_REVEALED.name:
        return not entry["sealed"]
    return entry["kind"] in (CAMPAIGN_OPENED.name, SECRET_SHEET_SET.name)


def export_of(store: Store, campaign: str, keyring: Keyring) -> Iterator[Json]:
    """The lines that `rollbook export` would give the admin."""
    state = StoredState(store, campaign)
    head = state.campaign.head
    yield {"format": FORMAT, "campaign": campaign, "head": head, "jwks": keyring.jwks}
    for record in walk(state, range(1, head["seq"] + 1), page_size=500):
        yield from cast("list[Json]", show(state.uncached(), ADMIN, [record]))
