import os

import pytest

from tests.releases.install import is_installed
from tests.releases.scenes import play
from tests.releases.table import Table
from tests.releases.versions import RELEASES, TODAY


@pytest.fixture(scope="session", autouse=True)
def _no_deployment_of_the_developers():
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("ROLLBOOK_")]:
            patch.delenv(name)
        yield


@pytest.fixture(scope="session", params=RELEASES, ids=lambda release: release.name)
def release(request):
    return _installed(request.param)


@pytest.fixture(scope="session")
def first_release():
    """The one that is damaged to show that a check can fail."""
    return _installed(RELEASES[0])


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Today's."""
    with TODAY.serving(tmp_path_factory.mktemp("today") / "data") as server:
        yield server


@pytest.fixture(scope="session")
def newest_table(server):
    """A campaign on today's server that has used everything, and revealed its seeds."""
    table = Table.open(server, "newest")
    play(table, TODAY)
    table.reveal_seeds()
    return table


def _installed(release):
    assert is_installed(release), f"{release.name} is not installed: run `make test-releases`."
    return release
