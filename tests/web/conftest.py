"""One server and one browser for all these tests. Each test has a campaign of its own."""

import itertools

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.api import admin_of
from tests.support.server import serving
from tests.web.relay import relaying
from tests.web.tools import LAN_HOST, program

PATIENCE_MS = 20_000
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
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    f"--host-resolver-rules=MAP {LAN_HOST} 127.0.0.1",
]
# The page's short waits, between polls and after a press, pass five times as fast.
HURRY = """{
    const wait = setTimeout;
    window.setTimeout = (work, ms) => wait(work, ms <= 2000 ? ms / 5 : ms);
}"""
_campaigns = itertools.count()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("web") / "data", "--no-demo") as running:
        yield running


@pytest.fixture
def gm(server):
    return admin_of(server).open_campaign(f"campaign-{next(_campaigns)}")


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


@pytest.fixture
def visit(browser, server, relay):
    """Opens a page. Any uncaught error, or breach of the page's policy, fails the test."""
    contexts, faults = [], []

    def note(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    def visit(seat=None, *, at=None, hurried=True, **options):
        contexts.append(browser.new_context(reduced_motion="reduce", **options))
        contexts[-1].set_default_timeout(PATIENCE_MS)
        contexts[-1].on("weberror", lambda fault: faults.append(fault.error.stack))
        contexts[-1].on("console", note)
        if hurried:
            contexts[-1].add_init_script(HURRY)
        page = contexts[-1].new_page()
        page.goto((at or f"{server.url}/") + (f"#token={seat.token}" if seat else ""))
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []
