import pytest

from tests.client.loop_thread import LoopThread
from tests.client.wire import Wire
from tests.support.stores import MemoryStore


@pytest.fixture
def store():
    return MemoryStore()


@pytest.fixture(params=["blocking", "async"])
def loop(request):
    """A test that uses this is run with each client."""
    if request.param == "blocking":
        yield None
        return
    with LoopThread() as thread:
        yield thread


@pytest.fixture
def wire(admin, clock, monkeypatch, loop):
    return Wire(admin.app, clock, monkeypatch, loop)
