"""Fetching what roll requests rest on, in one round trip."""

from collections.abc import Iterable, Sequence

from rollbook.ledger.access import may_read
from rollbook.ledger.characters import CHARACTERS, ROSTERS
from rollbook.ledger.registry import understands
from rollbook.ledger.settings import players_roll
from rollbook.ledger.state import Key, PlayersRoll, Role
from rollbook.refusals import NeedsLaterVersion
from rollbook.rules.request import RollRequest
from rollbook.service import layout
from rollbook.service.state import StoredState
from rollbook.store.base import Address


def characters_in(requests: Iterable[RollRequest]) -> set[str]:
    return {each.character for request in requests for each in request.appearances()}


def cited_in(requests: Iterable[RollRequest]) -> set[int]:
    return {each.seq for request in requests for each in request.citations()}


def load_for(state: StoredState, key: Key, requests: Sequence[RollRequest], *also: Address) -> None:
    """The ledger refuses whatever is missing, or sealed from `key`."""
    items = [layout.item(state.id, CHARACTERS, each) for each in sorted(characters_in(requests))]
    if (
        key.role == Role.PLAYER
        and any(each.actor for each in requests)
        and _actors_are_checked(state)
    ):
        items.append(layout.item(state.id, ROSTERS, key.id))
    seqs = sorted(filter(state.has_entry, cited_in(requests)))
    state.load_records(seqs, *items, *also)
    for seq in seqs:
        record = state.record(seq)
        if may_read(key, record) and not understands(record.entry["kind"], record.body):
            raise NeedsLaterVersion(f"Only a later version of Rollbook can cite entry {seq}.")


def _actors_are_checked(state: StoredState) -> bool:
    return players_roll(state.campaign.settings) == PlayersRoll.OWN_CHARACTERS
