"""One server and one browser for all these tests. Each test has a campaign of its own."""

import itertools

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.api import admin_of
from tests.support.dishonest import dishonest_server
from tests.support.server import serving
from tests.web.owlbear import serving_rooms
from tests.web.pages import PATIENCE_MS, Pages
from tests.web.relay import relaying
from tests.web.tools import LAN_HOST, changed_since_bundling, program

# Chromium draws the address bar's popups for each context, at about the cost of a short test.
POPUPS = "WebUIOmniboxPopup,WebUIOmniboxAimPopup"
# The flag replaces Playwright's own, which keeps pages on http and the browser off the network.
PLAYWRIGHTS = (
    "AimEnabled,AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync,"
    "DestroyProfileOnBrowserClose,HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,LensOverlay,"
    "MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch,"
    "ThirdPartyStoragePartitioning"
)
CHROMIUM_FLAGS = [
    f"--disable-features={POPUPS},{PLAYWRIGHTS}",
    "--disable-gpu",
    # A click waits for two frames, and a tab that is behind another would get one a second.
    "--disable-frame-rate-limit",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    f"--host-resolver-rules=MAP {LAN_HOST} 127.0.0.1, MAP *.localhost 127.0.0.1",
]
_campaigns = itertools.count()


@pytest.fixture(scope="session")
def room_site():
    with serving_rooms() as origin:
        yield origin


@pytest.fixture(scope="session")
def server(tmp_path_factory, room_site):
    data = tmp_path_factory.mktemp("web") / "data"
    with serving(data, "--no-demo", "--frame-origins", room_site) as running:
        yield running


@pytest.fixture
def gm(server):
    return admin_of(server).open_campaign(f"campaign-{next(_campaigns)}")


@pytest.fixture(scope="session")
def cheat(tmp_path_factory):
    with dishonest_server(tmp_path_factory.mktemp("cheat")) as running:
        yield running


@pytest.fixture
def cheats_gm(cheat):
    return admin_of(cheat).open_campaign(f"campaign-{next(_campaigns)}")


@pytest.fixture
def relay(server):
    with relaying(server.url) as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    path = program("chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)


@pytest.fixture(scope="session")
def pages(browser):
    assert not changed_since_bundling(), "The pages would run an old bundle: run `make console`."
    return Pages(browser)


@pytest.fixture
def visit(pages, server, relay):
    """Opens a page. An uncaught error, a breach of its policy or a false alarm fails the test.

    A test that gives the page a script to load must ask for its `own`.
    """

    def visit(seat=None, *, at=None, own=False, **options):
        if seat and not (at or own):
            return pages.borrow(seat.app.url, seat.token, **options)
        address = at or f"{(seat.app if seat else server).url}/"
        return pages.open_own(address + (f"#token={seat.token}" if seat else ""), **options)

    pages.faults.clear()
    yield visit
    false_alarms = pages.alarms_from(server.url)
    pages.put_away()
    assert false_alarms == []
    assert pages.faults == []
