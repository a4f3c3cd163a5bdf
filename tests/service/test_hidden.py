"""Two campaigns that differ only inside hidden bodies look the same to a player."""

import pytest

from rollbook.ledger.warnings import with_warnings
from rollbook.store.dynamodb import DynamoStore
from tests.service.sheet_worlds import SheetWorld
from tests.service.worlds import check_alike
from tests.support.effort import FULL, in_a_full_run
from tests.support.stores import MemoryStore


@pytest.mark.parametrize("seed", range(6 if FULL else 2))
def test_a_player_cannot_tell_them_apart(seed):
    check_alike([MemoryStore(), MemoryStore()], seed, turns=25)


@pytest.mark.parametrize("store", ["sqlite"], indirect=True)
def test_even_when_one_is_on_each_store(store, dynamodb):
    check_alike([store, DynamoStore(dynamodb, "rollbook")], seed=1, turns=8, every=5)


@in_a_full_run
@pytest.mark.parametrize(
    ("leaky", "leak"),
    [
        ("rollbook.service.search.may_read", lambda key, record: True),
        ("rollbook.service.view.reads_everything", lambda key: True),
        ("rollbook.service.index.reads_everything", lambda key: True),
    ],
    ids=["through filters", "through links", "through cursors"],
)
def test_this_would_notice_a_leak(monkeypatch, leaky, leak):
    monkeypatch.setattr(leaky, leak)
    with pytest.raises(AssertionError, match="'GET'"):
        check_alike([MemoryStore(), MemoryStore()], seed=0, turns=25, every=5)


def check_alike_with_sheets(seed, every=1):
    check_alike([MemoryStore(), MemoryStore()], seed, len(SheetWorld.MOVES), every, SheetWorld)


@pytest.mark.parametrize("seed", range(3 if FULL else 1))
def test_nor_by_secret_sheets_and_hidden_calls(seed):
    check_alike_with_sheets(seed)


def _always(*_):
    return True


def _warnings_from_sealed_parts(explanation, record, readable, links_of):
    return with_warnings(explanation, record, readable.__self__._records.get, links_of)


@in_a_full_run
@pytest.mark.parametrize(
    ("leaky", "leak", "through"),
    [
        ("service.characters.reads_everything", _always, "'GET', '[^']*characters"),
        ("service.calls.may_read", _always, "'GET', '[^']*calls"),
        ("service.search.may_read", _always, "'GET', 'rolls.character"),
        ("service.rolls.can_see_all_of", _always, "'POST', 'odds'"),
        ("service.characters.check_keeps_sheet", _always, "'PATCH', 'characters/dragon'"),
        ("service.calls.can_see_all_of", _always, "can no longer be made"),
        ("ledger.plan._check_faces_tell_nothing", _always, "/faces/"),
        ("service.view.with_warnings", _warnings_from_sealed_parts, "used typed faces"),
    ],
    ids=["sheets", "calls", "searches", "odds", "changes", "reasons", "faces", "warnings"],
)
def test_this_would_notice_a_leak_of_theirs(monkeypatch, leaky, leak, through):
    monkeypatch.setattr(f"rollbook.{leaky}", leak)
    with pytest.raises(AssertionError, match=through):
        check_alike_with_sheets(seed=0, every=5)
