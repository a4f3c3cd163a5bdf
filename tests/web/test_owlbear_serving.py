import re
from dataclasses import replace
from urllib.parse import urljoin, urlsplit
from xml.etree import ElementTree

import pytest

from rollbook.api.app import App
from rollbook.server.gateway import make_event
from tests.support.api import Seat, make_app
from tests.support.stores import MemoryStore
from tests.web.test_serving import hash_of, inside, policy_of
from tests.web.tools import WEB

MANIFEST, PANEL = "/plugins/owlbear/manifest.json", "/plugins/owlbear/panel"
BEHIND_HTTPS = {"x-forwarded-proto": "https", "x-forwarded-host": "dice.example"}
OWLBEARS = {f"https://{www}owlbear.{end}" for www in ("", "www.") for end in ("rodeo", "app")}


def stranger(**settings):
    return Seat(App(replace(make_app(MemoryStore()).service, **settings)))


def addresses_in(manifest):
    action = manifest["action"]
    return [manifest["homepage_url"], manifest["icon"], action["icon"], action["popover"]]


def test_the_manifest_keeps_to_owlbears_limits_and_all_that_it_names_is_served():
    anyone = stranger()
    answer = anyone.get(MANIFEST, headers=BEHIND_HTTPS)
    manifest = answer.json
    assert answer.headers["Access-Control-Allow-Origin"] == "*"
    assert manifest["manifest_version"] == 1
    assert len(manifest["name"]) <= 45
    assert len(manifest["description"]) <= 128
    served = [anyone.get(it.removeprefix("https://dice.example")) for it in addresses_in(manifest)]
    types = [each.headers["Content-Type"].partition(";")[0] for each in served]
    assert types == ["text/html", "image/svg+xml", "image/svg+xml", "text/html"]
    assert ElementTree.fromstring(served[2].text).tag.endswith("svg")


def test_the_manifest_has_the_address_that_people_use():
    public = stranger(public_url="https://example.org/dice").read(MANIFEST)
    assert all(it.startswith("https://example.org/dice/") for it in addresses_in(public))

    event = make_event("GET", f"/prod{MANIFEST}", BEHIND_HTTPS, b"")
    event["requestContext"]["stage"] = "prod"
    assert f'"https://dice.example/prod{PANEL}"' in stranger().app(event)["body"]


@pytest.mark.parametrize("page", ["/", PANEL])
def test_a_page_opened_at_another_address_may_reach_the_feed_at_the_public_one(page):
    answer = stranger(public_url="https://example.org/dice").get(page)
    assert policy_of(answer)["connect-src"] == "'self' wss://example.org"


def test_no_host_can_break_out_of_the_manifest():
    host = 'a"$b\\'
    manifest = stranger().get(MANIFEST, headers={"x-forwarded-host": host}).json
    assert manifest["action"]["popover"] == f"http://{host}{PANEL}"


@pytest.mark.parametrize("listed", [[], ["https://table.example"]])
def test_only_the_panel_may_be_framed_and_otherwise_it_is_as_strict_as_the_console(listed):
    anyone = stranger(frame_origins=listed)
    page = anyone.get(f"{PANEL}?obrref=abc")
    panel, console = policy_of(page), policy_of(anyone.get("/"))
    assert set(panel.pop("frame-ancestors").split()) == {*OWLBEARS, *listed}
    assert console.pop("frame-ancestors") == "'none'"
    assert panel == console | {"style-src": hash_of(inside(page, "style"))}
    for path in (MANIFEST, "/plugins/owlbear/files/action.svg"):
        assert policy_of(anyone.get(path))["frame-ancestors"] == "'none'"


def test_the_panel_finds_its_bundle_and_the_service_under_a_stage():
    anyone = stranger()
    page = anyone.get(PANEL).text
    home, bundle = (
        urlsplit(urljoin(f"https://a.example/prod{PANEL}", way)).path
        for way in re.search(r'data-home="(.+?)" data-bundle="(.+?)"', page).groups()
    )
    assert home == "/prod/"
    answer = anyone.get(bundle.removeprefix("/prod"))
    assert answer.text == (WEB / "bundle/owlbear/panel.js").read_text(encoding="utf-8")
    assert "immutable" in answer.headers["Cache-Control"]


@pytest.mark.parametrize("name", ["panel.js", "0" * 32 + ".js", "sources.sha256", "..%2Fpanel"])
def test_no_other_name_finds_a_file(name):
    stranger().get(f"/plugins/owlbear/files/{name}").expect(404)


def test_only_the_panel_has_the_sdk():
    assert "OBR_READY" in (WEB / "bundle/owlbear/panel.js").read_text(encoding="utf-8")
    assert "OBR_" not in (WEB / "console/bundle/console.js").read_text(encoding="utf-8")
