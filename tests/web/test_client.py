"""The JavaScript client, in Node and in Chromium."""

import json

import pytest

from tests.support.api import ADMIN_TOKEN
from tests.support.audit import audited
from tests.support.cast import FROLON
from tests.web.tools import HERE, ROOT, WEB, program, run

pytestmark = pytest.mark.xdist_group("web")

VECTORS_TEXT = (ROOT / "docs/vectors.json").read_text(encoding="utf-8")
VECTORS = json.loads(VECTORS_TEXT)
MORE_CHECKS = {"roll": ["dice"], "seed_revealed": ["seed"]}
AGAINST_THE_LOG = ["form", "key", "history"]
EXPECTED = {
    "jcs": [each["jcs"] for each in VECTORS["canonical"]],
    "sha256": [each["sha256"] for each in VECTORS["canonical"]],
    "kids": [each["kid"] for each in VECTORS["thumbprints"]],
    "commitments": [each["commitment"] for each in VECTORS["streams"]],
    "faces": [[group["faces"] for group in each["dice"]] for each in VECTORS["streams"]],
    "passed": [
        ["signature", "body", "chain", *MORE_CHECKS.get(entry["kind"], []), *AGAINST_THE_LOG]
        for entry in VECTORS["log"]["entries"]
    ],
}


def node(script, **env):
    prologue = f'import * as rollbook from "{(WEB / "rollbook.js").as_uri()}";'
    return run(program("node"), "--input-type=module", "-e", prologue + script, env=env)


@pytest.fixture
def plugin(visit, relay):
    """A page on another origin than the service's, as a plugin's is."""
    relay.files["/plugin"] = ("text/html", "<title>A plugin</title>")
    relay.files["/vectors.mjs"] = ("text/javascript", (HERE / "vectors.mjs").read_text())
    return visit(at=f"{relay.url('localhost')}/plugin")


@pytest.mark.parametrize("file", sorted(file.name for file in HERE.glob("*.test.mjs")))
def test_in_node(server, file):
    env = {"ROLLBOOK_URL": server.url, "ROLLBOOK_ADMIN_TOKEN": ADMIN_TOKEN}
    run(program("node"), "--test", "--test-reporter=spec", file, env=env)


def test_the_vectors_in_node():
    script = """
        import { workOut } from "./vectors.mjs";
        console.log(JSON.stringify(await workOut(rollbook, JSON.parse(process.env.VECTORS))));
    """
    assert json.loads(node(script, VECTORS=VECTORS_TEXT)) == EXPECTED


def test_the_vectors_in_chromium(plugin, server):
    script = """async ([url, text]) => {
        const { workOut } = await import("/vectors.mjs");
        return workOut(await import(`${url}/web/rollbook.js`), JSON.parse(text));
    }"""
    assert plugin.evaluate(script, [server.url, VECTORS_TEXT]) == EXPECTED


def test_a_dropped_answer_to_another_origin_records_one_roll(plugin, relay, gm):
    relay.answers_to_drop = 1
    script = """async ([url, token, request]) => {
        const { Rollbook } = await import(`${url}/web/rollbook.js`);
        return new Rollbook({ url, token }).roll(request);
    }"""
    entry = plugin.evaluate(script, [relay.url(), gm.token, FROLON])
    assert gm.read_all("rolls") == [entry]
    key = entry["body"]["draw"]["nonce"]
    assert relay.rolls == [(key, 201), (key, 200)]


def test_an_export_stops_at_its_head_and_passes_the_python_verifier(server, gm):
    gm.roll(FROLON | {"actor": "Ölaf 🎲"})
    before = gm.export()
    script = """
        const table = new rollbook.Rollbook({ url: process.env.URL, token: process.env.TOKEN });
        for await (const line of table.export()) {
            process.stdout.write(line);
            await table.roll({ system: "notation", expression: "d6" });
        }
    """
    lines = list(map(json.loads, node(script, URL=server.url, TOKEN=gm.token).splitlines()))
    assert lines == before
    assert audited(lines).failure is None
