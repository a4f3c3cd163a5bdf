import re
from urllib.parse import urljoin

import pytest

from rollbook.server.gateway import make_event
from tests.support.api import Seat, make_app
from tests.support.stores import MemoryStore
from tests.web.tools import WEB


@pytest.fixture(scope="module")
def anyone():
    return Seat(make_app(MemoryStore()))


def test_the_console_allows_no_script_or_style_but_its_own(anyone):
    page = anyone.get("/?utm_source=chat")
    assert (page.status, page.headers["Content-Type"]) == (200, "text/html; charset=utf-8")
    rules = page.headers["Content-Security-Policy"].split("; ")
    policy = dict(rule.split(" ", 1) for rule in rules)
    assert policy["default-src"] == policy["frame-ancestors"] == policy["base-uri"] == "'none'"
    assert policy["script-src"] == policy["style-src"] == policy["connect-src"] == "'self'"
    assert policy["require-trusted-types-for"] == "'script'"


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
    held = {"if-none-match": f"W/{first.headers['ETag']}"}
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


def test_the_page_uses_every_file_and_no_others(anyone):
    used, waiting = set(), ["/", "/web/memory.js"]
    while waiting:
        used.add(url := waiting.pop())
        answer = anyone.get(url)
        assert answer.status == 200, url
        named = [f"/{each}" for each in re.findall(r'"(web/[\w./-]+)"', answer.text)]
        imported = [urljoin(url, each) for each in re.findall(r'from "(\.[\w./-]+)"', answer.text)]
        waiting += {*named, *imported} - used
    files = {f"/web/{it.relative_to(WEB).as_posix()}" for it in WEB.rglob("*") if it.is_file()}
    assert files - used == {
        "/web/rollbook.d.ts",
        "/web/memory.d.ts",
        "/web/package.json",
        "/web/console/shell/index.html",
    }


def test_the_client_is_one_module_that_imports_nothing(anyone):
    assert not re.search(
        r"(?m)^\s*import\b|\bimport\(|^export .* from ", anyone.get("/web/rollbook.js").text
    )
