import base64
import hashlib
import json
import re
import shutil
from dataclasses import replace
from urllib.parse import urljoin

import pytest

from rollbook.api.app import App
from rollbook.rules.registry import GAMES
from rollbook.server.gateway import make_event
from tests.support.api import Seat, make_app
from tests.support.stores import MemoryStore
from tests.web.tools import ROOT, WEB, bundled_sources, changed_since_bundling


@pytest.fixture(scope="module")
def anyone():
    return Seat(make_app(MemoryStore()))


def policy_of(page):
    return dict(rule.split(" ", 1) for rule in page.headers["Content-Security-Policy"].split("; "))


def inside(page, opening):
    return re.search(f"<{opening}>(.*?)</{opening.split()[0]}>", page.text, re.DOTALL)[1]


def hash_of(text):
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def bundle_in(page):
    return urljoin("/", re.search(r'data-bundle="(.+?)"', page.text)[1])


def test_the_console_allows_no_script_or_style_but_its_own(anyone):
    page = anyone.get("/?utm_source=chat")
    assert (page.status, page.headers["Content-Type"]) == (200, "text/html; charset=utf-8")
    assert policy_of(page) == {
        **dict.fromkeys(["default-src", "frame-ancestors", "base-uri", "form-action"], "'none'"),
        "script-src": "'self' " + hash_of(inside(page, 'script type="module"')),
        "style-src": hash_of(inside(page, "style")),
        "img-src": "data:",
        "connect-src": "'self'",
        "require-trusted-types-for": "'script'",
        "trusted-types": "'none'",
    }


def test_the_console_may_connect_to_a_feed_at_another_origin(anyone):
    service = replace(anyone.app.service, feed_url="wss://feed.example:8443/live")
    held = {"if-none-match": anyone.get("/").headers["ETag"]}
    page = Seat(App(service)).get("/", headers=held)
    assert (page.status, policy_of(page)["connect-src"]) == (200, "'self' wss://feed.example:8443")


def test_the_page_holds_the_systems_and_no_title_can_break_out_of_them(anyone, monkeypatch):
    monkeypatch.setattr(type(GAMES["notation"]), "title", "</script><!--")
    held = json.loads(inside(anyone.get("/"), 'script id="systems" type="application/json"'))
    assert held == anyone.read("/v1/systems")["items"]
    assert "</script><!--" in [system["title"] for system in held]


def test_a_cache_keeps_the_client_apart_for_each_origin_that_may_import_it():
    anyone = Seat(make_app(MemoryStore(), allowed_origins=["https://table.example"]))
    assert "Origin" in anyone.get("/web/rollbook.js").headers["Vary"]


def test_the_bundle_is_up_to_date():
    assert changed_since_bundling() == [], "Run `make console`."


def test_the_page_is_asked_after_each_time_and_the_bundle_that_it_names_never(anyone):
    page = anyone.get("/")
    assert page.headers["Cache-Control"] == "no-cache"
    bundle = anyone.get(bundle_in(page))
    assert bundle.text == (WEB / "console/bundle/console.js").read_text(encoding="utf-8")
    assert bundle.headers["Cache-Control"] == "public, max-age=31536000, immutable"


def test_another_release_has_another_bundle_and_never_serves_it_as_the_old(
    anyone, tmp_path, monkeypatch
):
    old = anyone.get("/")
    monkeypatch.setattr("rollbook.api.files.FOLDER", shutil.copytree(WEB, tmp_path / "web"))
    (tmp_path / "web/console/bundle/console.js").write_text("// The next release.")
    new = anyone.get("/", headers={"if-none-match": old.headers["ETag"]})
    assert anyone.get(bundle_in(new)).text == "// The next release."
    gone = anyone.get(bundle_in(old))
    assert (gone.status, gone.headers["Cache-Control"]) == (404, "no-store")


@pytest.mark.parametrize(
    ("accepted", "encoding"), [("br, gzip", "gzip"), ("gzip;q=0", None), (None, None)]
)
def test_both_files_are_compressed_for_a_browser_that_accepts_it(anyone, accepted, encoding):
    for path in ("/", bundle_in(anyone.get("/"))):
        answer = anyone.get(path, headers={"accept-encoding": accepted})
        assert answer.headers.get("Content-Encoding") == encoding
        assert "Accept-Encoding" in answer.headers["Vary"]
        assert answer.text == anyone.get(path).text


@pytest.mark.parametrize(
    ("name", "content_type"),
    [
        ("rollbook.js", "text/javascript"),
        ("rollbook.d.ts", "text/plain"),
        ("memory.js", "text/javascript"),
        ("memory.d.ts", "text/plain"),
        ("console/shell/theme.css", "text/css"),
        ("console/shell/icon.svg", "image/svg+xml"),
    ],
)
def test_a_file_is_served_whole_to_any_origin(anyone, name, content_type):
    answer = anyone.get(f"/web/{name}?v=2")
    assert answer.text == (WEB / name).read_text(encoding="utf-8")
    assert answer.headers["Content-Type"] == f"{content_type}; charset=utf-8"
    assert answer.headers["Access-Control-Allow-Origin"] == "*"


@pytest.mark.parametrize(
    "name",
    [
        *("..", "../refusals.py", "..%2Frefusals.py", "..%2Fweb%2Frollbook.js", "..%5Crollbook.js"),
        *("rollbook.js%00", "rollbook.js/x", "ROLLBOOK.JS", "package.json", "x" * 5000 + ".js"),
        *("console", "console/shell/index.html", "console/../rollbook.js", "console/log/main.js"),
    ],
    ids=lambda name: name[:24],
)
def test_no_other_name_finds_a_file(anyone, name):
    anyone.get(f"/web/{name}").expect(404)


def test_a_file_is_sent_again_only_if_it_differs(anyone):
    first = anyone.get("/web/console/shell/main.js")
    assert first.headers["Cache-Control"] == "no-cache"
    held = {"if-none-match": first.headers["ETag"]}
    again = anyone.get("/web/console/shell/main.js", headers=held)
    assert (again.status, again.text) == (304, "")
    assert anyone.get("/web/rollbook.js", headers=held).status == 200


@pytest.mark.parametrize(
    ("path", "status", "location"), [("/prod", 308, "/prod/"), ("/prod/", 200, None)]
)
def test_a_bare_stage_gets_its_slash(anyone, path, status, location):
    event = make_event("GET", path, {}, b"")
    event["requestContext"]["stage"] = "prod"
    answer = anyone.app(event)
    assert (answer["statusCode"], answer["headers"].get("Location")) == (status, location)


def test_every_file_of_the_console_is_in_the_page_or_the_bundle():
    bundled = {ROOT / name for name, _ in bundled_sources()}
    files = {it.relative_to(WEB).as_posix() for it in {*WEB.glob("console/*/*")} - bundled}
    assert {name for name in files if "/bundle/" not in name} == {
        "console/shell/index.html",
        "console/shell/icon.svg",
        "console/shell/loader.js",
    }


def test_every_module_that_the_memory_imports_is_served(anyone):
    served, waiting = set(), ["/web/memory.js"]
    while waiting:
        served.add(url := waiting.pop())
        answer = anyone.get(url)
        assert answer.status == 200, url
        imported = re.findall(r'from "(\.[\w./-]+)"', answer.text)
        waiting += {urljoin(url, each) for each in imported} - served
    assert served == {f"/web/{it.name}" for it in WEB.glob("*.js")}


def test_the_client_is_one_module_that_imports_nothing(anyone):
    assert not re.search(
        r"(?m)^\s*import\b|\bimport\(|^export .* from ", anyone.get("/web/rollbook.js").text
    )
