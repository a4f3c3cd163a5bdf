import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.support.api import FakeClock, admin_of
from tests.support.evening import play_evening
from tests.support.server import serving
from tests.support.stack import ROOT


@pytest.fixture(scope="session")
def document():
    """Set ROLLBOOK_OPENAPI to try another file, such as an earlier release's."""
    return Path(os.environ.get("ROLLBOOK_OPENAPI", ROOT / "docs/openapi.json")).resolve()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server") / "data", "--no-demo") as server:
        yield server


@pytest.fixture(scope="module")
def evening(server):
    # The evening waits between rolls on its app's clock. A real server need not wait.
    server.service = SimpleNamespace(clock=FakeClock())
    return play_evening(admin_of(server))
