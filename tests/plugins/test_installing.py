"""What a tabletop is given when a GM pastes a deployment's address into it."""

import io
import json
import zipfile
from dataclasses import replace

import pytest
from click.testing import CliRunner

from rollbook.api.app import App
from rollbook.cli.commands.serve import serve
from rollbook.server.gateway import make_event
from tests.support.api import Seat, make_app
from tests.support.server import serving
from tests.support.stores import MemoryStore
from tests.web.tools import WEB

MANIFEST = "/plugins/foundry/module.json"
ZIP = "/plugins/foundry/module.zip"
PROXIED = {"x-forwarded-proto": "HTTPS, http", "x-forwarded-host": "dice.example, inner:8000"}


@pytest.fixture(scope="module")
def anyone():
    return Seat(make_app(MemoryStore()))


def unzipped(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize(
    ("public_url", "headers", "address"),
    [
        ("", {"host": "192.168.1.5:8000"}, "http://192.168.1.5:8000"),
        ("", {"host": "inner:8000", **PROXIED}, "https://dice.example"),
        ("https://example.com/dice", PROXIED, "https://example.com/dice"),
    ],
)
def test_the_module_names_the_address_that_people_use(anyone, public_url, headers, address):
    anyone = Seat(App(replace(anyone.app.service, public_url=public_url)))
    module = anyone.get(MANIFEST, headers=headers).expect(200)
    assert (module["manifest"], module["download"]) == (address + MANIFEST, address + ZIP)
    assert module["flags"]["rollbook"]["address"] == address
    assert json.loads(unzipped(anyone.get(ZIP, headers=headers).content)["module.json"]) == module


def test_a_named_stage_is_part_of_the_address(anyone):
    event = make_event("GET", f"/prod{MANIFEST}", PROXIED, b"")
    event["requestContext"]["stage"] = "prod"
    assert json.loads(anyone.app(event)["body"])["download"] == f"https://dice.example/prod{ZIP}"


def test_a_cache_cannot_give_one_address_the_manifest_of_another(anyone):
    first = anyone.get(MANIFEST, headers=PROXIED)
    assert first.headers["Cache-Control"] == "no-cache"
    assert anyone.get(MANIFEST, headers={"if-none-match": first.headers["ETag"]}).status == 200
    assert anyone.get(ZIP).headers["Cache-Control"] == "no-store"


def test_the_zip_holds_just_the_files_that_its_manifest_names(anyone):
    download = anyone.get(f"{ZIP}?v=1")
    assert download.headers["Content-Disposition"] == 'attachment; filename="rollbook.zip"'
    files = unzipped(download.content)
    module = json.loads(files.pop("module.json"))
    styles = [each["src"] if isinstance(each, dict) else each for each in module["styles"]]
    named = [*module["esmodules"], *styles, *(each["path"] for each in module.get("languages", []))]
    assert files == {name: (WEB / "bundle/foundry" / name).read_bytes() for name in named}


def test_the_operator_may_type_addresses_loosely(tmp_path):
    public = ("--public-url", " HTTPS://Example.com/Dice/ ")
    framers = {"ROLLBOOK_FRAME_ORIGINS": "https://VTT.example/, http://localhost:5173"}
    with serving(tmp_path / "data", *public, env=framers) as server:
        gm = Seat(server, server.demo_token, "demo")
        assert gm.read(MANIFEST)["download"] == f"https://example.com/Dice{ZIP}"
        assert gm.post("feed").json["url"].startswith("wss://example.com/Dice/v1/feed?ticket=")
        panel = gm.read("/plugins/owlbear/manifest.json")["action"]["popover"]
        policy = gm.get(panel.removeprefix("https://example.com/Dice")).headers
        assert " https://vtt.example http://localhost:5173;" in policy["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("option", "given"),
    [
        ("--frame-origins", "*"),
        ("--frame-origins", "vtt.example"),
        ("--frame-origins", "https://vtt.example/room"),
        ("--frame-origins", "https://vtt.example;script-src"),
        ("--public-url", "example.com/dice"),
        ("--public-url", "https://example.com/#token=x"),
    ],
)
def test_what_is_no_address_is_refused_by_name(tmp_path, option, given):
    done = CliRunner().invoke(serve, ["--data", tmp_path, "--host", "no host", option, given])
    assert done.exit_code == 2
    assert f"'{option}': must be like https://" in done.output
    assert repr(given) in done.output
