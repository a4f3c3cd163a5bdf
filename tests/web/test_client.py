"""The JavaScript client, in Node and in Chromium."""

import io
import json

import pytest

from rollbook.verify.files import public_keys, read_receipts
from tests.support.api import ADMIN_TOKEN, admin_of
from tests.support.audit import audited
from tests.support.cast import FROLON
from tests.support.dishonest import dishonest_server
from tests.web.tools import HERE, LAN_HOST, ROOT, WEB, program, run

in_the_browser = pytest.mark.xdist_group("web")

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


@pytest.fixture(scope="module")
def cheat(tmp_path_factory):
    with dishonest_server(tmp_path_factory.mktemp("cheat")) as running:
        yield running


@pytest.fixture
def plugin(visit, relay):
    """A page on another origin than the service's, as a plugin's is."""
    relay.files["/plugin"] = ("text/html", "<title>A plugin</title>")
    relay.files["/vectors.mjs"] = ("text/javascript", (HERE / "vectors.mjs").read_text())
    return visit(at=f"{relay.url('localhost')}/plugin")


@pytest.mark.parametrize("file", sorted(file.name for file in HERE.glob("*.test.mjs")))
def test_in_node(server, cheat, file):
    env = {
        "ROLLBOOK_URL": server.url,
        "ROLLBOOK_DISHONEST_URL": cheat.url,
        "ROLLBOOK_ADMIN_TOKEN": ADMIN_TOKEN,
    }
    run(program("node"), "--test", "--test-reporter=spec", file, env=env)


def test_the_vectors_in_node():
    script = """
        import { workOut } from "./vectors.mjs";
        console.log(JSON.stringify(await workOut(rollbook, JSON.parse(process.env.VECTORS))));
    """
    assert json.loads(node(script, VECTORS=VECTORS_TEXT)) == EXPECTED


@in_the_browser
def test_the_vectors_in_chromium(plugin, server):
    script = """async ([url, text]) => {
        const { workOut } = await import("/vectors.mjs");
        return workOut(await import(`${url}/web/rollbook.js`), JSON.parse(text));
    }"""
    assert plugin.evaluate(script, [server.url, VECTORS_TEXT]) == EXPECTED


@in_the_browser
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


@in_the_browser
def test_tabs_share_a_memory_and_plain_http_claims_no_more_than_it_can(visit, cheat):
    """The page is one of the service's files, so that it has that origin's storage."""
    script = """async ([token, request]) => {
        const { Rollbook } = await import("/web/rollbook.js");
        const { Memory, memoryKey } = await import("/web/memory.js");
        const memory = new Memory(localStorage, { onAlarm() {} });
        const table = new Rollbook({ url: location.origin, token, memory });
        window.heard = new Promise((hear) => {
            addEventListener("storage", ({ key }) => hear(key === memoryKey(table)));
        });
        const entry = await table.roll(request);
        const { signature } = (await table.verify(entry)).checks;
        return [signature.status, (await table.alarms()).map(({ kind }) => kind)];
    }"""
    for host, signature in (("127.0.0.1", "passed"), (LAN_HOST, "unchecked")):
        gm = admin_of(cheat).open_campaign(signature)
        address = f"{cheat.url.replace('127.0.0.1', host)}/web/rollbook.d.ts"
        first = visit(at=address, hurried=False, bypass_csp=True)
        cheat.cheat("save", gm.campaign)
        assert first.evaluate(script, [gm.token, FROLON]) == [signature, []]
        cheat.cheat("cut", gm.campaign)
        second = first.context.new_page()
        second.goto(address)
        assert second.evaluate(script, [gm.token, FROLON]) == [signature, ["shortened"]]
        assert first.evaluate("heard")


def test_saved_evidence_is_both_keys_and_receipts_to_the_python_verifier(cheat):
    gm = admin_of(cheat).open_campaign("evidence")
    cheat.cheat("save", gm.campaign)
    script = f"""
        import {{ Memory }} from "{(WEB / "memory.js").as_uri()}";
        const {{ URL: url, TOKEN: token }} = process.env;
        let record;
        const store = {{ getItem: () => record, setItem: (_, text) => (record = text) }};
        const table = new rollbook.Rollbook({{ url, token, memory: new Memory(store) }});
        await table.roll({{ system: "notation", expression: "d6" }});
        await fetch(`${{url}}/cheat/fork?campaign=evidence`, {{ method: "POST" }});
        await table.checkLog();
        console.log(JSON.stringify(await table.evidence()));
    """
    saved = node(script, URL=cheat.url, TOKEN=gm.token)
    receipts = read_receipts(io.BytesIO(saved.encode()))
    report = audited(gm.export(), pinned=public_keys(json.loads(saved)), receipts=receipts)
    assert (report.receipts, report.failure.seq) == (1, 3)
    assert "the log was rewritten" in report.failure.reason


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
