from dataclasses import replace
from types import SimpleNamespace

import pytest

from tests.api.contract import Checked
from tests.support.api import admin_of, make_app
from tests.support.audit import verified
from tests.support.party import seat_the_party
from tests.support.stores import MemoryStore


@pytest.fixture
def party(clock):
    """Each answer is held to OpenAPI, and whatever a test plays must verify, for everyone."""
    app = make_app(MemoryStore(), clock=clock)
    party = seat_the_party(admin_of(app), players_enter_faces=True)
    yield SimpleNamespace(
        **{name: replace(it, app=Checked(app)) for name, it in vars(party).items()}
    )
    party.gm.post("seeds/rotate").expect(201)
    assert verified(party.gm).gaps.keys() == {"signer"}
    assert "unknown" not in verified(party.ben).gaps


@pytest.fixture
def gm(party):
    return party.gm


@pytest.fixture
def ana(party):
    return party.ana


@pytest.fixture
def ben(party):
    return party.ben
