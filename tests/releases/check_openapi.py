"""Today's OpenAPI document keeps a release's promises, and so do today's real answers."""

import re
from dataclasses import replace
from functools import cache

import pytest
from jsonschema import Draft202012Validator

from tests.releases.breaks.openapi import openapi_breaks, operations
from tests.releases.scenes import DAMAGE, play
from tests.releases.table import Table
from tests.releases.versions import TODAY
from tests.support.api import Answer
from tests.support.cast import ATTACK, BRYN, FROLON, part

GONE = object()
ROLLS = "paths /v1/campaigns/{campaign}/rolls"
SCHEMAS = "components schemas"


def test_the_document_breaks_nothing(release, server):
    served = server.http.get(f"{server.url}/v1/openapi.json").json()
    assert openapi_breaks(release.openapi(), served) == []


def test_real_answers_fit_the_releases_document(release, server):
    assert misfits(release, server, TODAY) == []


def misfits(release, server, version):
    """Calls every route of the release, and returns each way in which an answer broke its word."""
    promised, found, called = operations(release.openapi()), [], set()

    @cache
    def route_of(method, path):
        patterns = {route: re.escape(route).replace(r"\{\}", "[^/]+") for route in promised}
        return next((it for it in promised if re.fullmatch(patterns[it], f"{method} {path}")), None)

    def checking(event):
        reply = server(event)
        if route := route_of(event["requestContext"]["http"]["method"], event["rawPath"]):
            called.add(route)
            answer = Answer(reply["statusCode"], reply["headers"], reply["body"])
            found.extend(f"{route}: {it}" for it in _faults(answer, promised[route]["responses"]))
        return reply

    table = Table.open(checking, f"answers-{release.name}")
    play(table, version)
    table.reveal_seeds()
    _ask_everything(table)
    return found + [f"{route} was never called" for route in promised.keys() - called]


def _ask_everything(table):
    for path in ("", "keys", "rolls", "entries?limit=500", "entries/1", "stats", "/v1/campaigns"):
        for seat in (table.admin, table.viewer):
            seat.get(path)
    for path in ("/v1/systems", "/v1/health", "/v1/openapi.json", "/.well-known/jwks.json"):
        table.viewer.get(path)
    for path in ("/", "/web/rollbook.js", "/web/nothing.js", "entries/9999", "rolls?limit=0"):
        table.viewer.get(path)
    for request in (FROLON, ATTACK, part("helper", BRYN), DAMAGE, b"not JSON"):
        table.viewer.post("odds", request)
    for write in table.writes:
        write.seat.post(write.path, write.body, key=write.key)
    table.gm.post("entries/1/void", {"reason": "It is no roll"})
    replace(table.gm, token=None).get()


def _faults(answer, responses):
    if not (response := responses.get(str(answer.status))):
        yield f"it answered {answer.status}"
        return
    for name, header in response["headers"].items():
        if header.get("required") and name not in answer.headers:
            yield f"it has no {name}"
    media_type = answer.headers["content-type"].partition(";")[0]
    content = response["content"].get(media_type, response["content"].get("*/*"))
    if content is None:
        yield f"it answered {media_type}"
    elif media_type.endswith("json"):
        errors = Draft202012Validator(content.get("schema", {})).iter_errors(answer.json)
        yield from (f"{error.json_path}: {error.message}" for error in errors)


def test_changed_answers_are_reported(first_release, tmp_path):
    broken = first_release.edited(
        tmp_path,
        ("fairness/tally.py", '"verdict"', '"ruling"'),
        ("service/view.py", "dict.fromkeys(map(str, LINKS))", 'dict.fromkeys(LINKS, "")'),
        ("api/reply.py", '"Location"', '"Place"'),
    )
    with broken.serving(tmp_path / "data") as server:
        report = "\n".join(misfits(first_release, server, broken))
    for words in ("'verdict' is a required property", "$.voided_by: ''", "it has no Location"):
        assert words in report


def edited(document, place, value):
    """`place` is the steps to a value, with spaces between."""
    *steps, last = [int(it[1:]) if it[0] == "#" else it for it in place.split()]
    holder = document
    for step in steps:
        holder = holder[step]
    if value is GONE:
        del holder[last]
    else:
        holder[last] = value
    return document


@pytest.mark.parametrize(
    ("place", "value", "words"),
    [
        (f"{ROLLS} post", GONE, "POST /v1/campaigns/{}/rolls: it is gone"),
        (f"{ROLLS} post operationId", "throw", "operationId"),
        (f"{ROLLS} post responses 200", GONE, "no longer answers 200"),
        (f"{ROLLS} post responses 201 headers Location", GONE, "header location is gone"),
        (f"{ROLLS} post responses 201 content application/json", GONE, "json body is gone"),
        (f"{ROLLS} get parameters #4", GONE, "query parameter actor is gone"),
        (f"{ROLLS} get parameters #4 required", True, "actor is newly required"),
        (f"{ROLLS} get parameters #2 schema default", 20, "limit has another default"),
        ("paths /v1/health get security", [{"token": []}], "other credentials"),
        ("paths /v1/campaigns post responses 409 description", "", "409 campaign_exists"),
        ("components headers Location required", False, "location may now be absent"),
        (f"{SCHEMAS} RollRequest oneOf #2", GONE, "can no longer be notation"),
        (f"{SCHEMAS} Side properties armor", GONE, "attacker.armor is gone"),
        (f"{SCHEMAS} Modifier required", ["dice", "reason"], "[].reason is newly required"),
        (f"{SCHEMAS} Batch properties rolls maxItems", 10, "stricter maxItems"),
        (f"{SCHEMAS} Helper properties pips minimum", 2, "stricter minimum"),
        (f"{SCHEMAS} NewKey properties name pattern", "^[a-z]+$", "stricter pattern"),
        (f"{SCHEMAS} NewKey properties role enum", ["gm"], "no longer takes viewer"),
        (f"{SCHEMAS} NotationRequest properties target anyOf #1", GONE, "can no longer be null"),
        (f"{SCHEMAS} NotationRequest properties stakes propertyNames enum #0", GONE, "its keys"),
        (f"{SCHEMAS} Entry properties cited_by", GONE, "cited_by is gone"),
        (f"{SCHEMAS} Entry properties seq type", "string", "seq may now be string"),
        (f"{SCHEMAS} Entry allOf #6", GONE, "can no longer be roll_voided"),
        (f"{SCHEMAS} Head properties hash type", ["string", "null"], "hash may now be null"),
        (f"{SCHEMAS} KeyBody required", ["salt", "by"], "body.role may now be absent"),
        (f"{SCHEMAS} NotationResult properties stopped_at_limit", GONE, "stopped_at_limit is gone"),
        (f"{SCHEMAS} NotationOdds properties depth", GONE, "depth is gone"),
        (f"{SCHEMAS} DiceGroup properties faces items type", "number", "faces[] may now be number"),
        (f"{SCHEMAS} Draw properties nonce_by x-extensible-enum #0", "caller", "never client"),
    ],
)
def test_a_break_in_the_document_is_reported(first_release, place, value, words):
    broken = edited(first_release.openapi(), place, value)
    assert words in "\n".join(openapi_breaks(first_release.openapi(), broken))


def test_the_document_may_grow_and_be_spelled_anew(first_release):
    document = first_release.openapi()
    entry = document["components"]["schemas"]["Entry"]
    members = [{"allOf": [entry, each["if"], each["then"]]} for each in entry.pop("allOf")]
    newer = {"allOf": [entry, {"properties": {"kind": {"const": "weather_changed"}}}]}
    for place, value in [
        (f"{SCHEMAS} Entry", {"oneOf": [*members, newer]}),
        (f"{SCHEMAS} Key properties revoked_at", {"type": ["string", "null"]}),
        (f"{SCHEMAS} Key properties issued_at", {"type": "string"}),
        (f"{SCHEMAS} Key properties colour", {"type": "string"}),
        (f"{SCHEMAS} NewKey properties colour", {"type": "string"}),
        (f"{SCHEMAS} Side properties armor default", GONE),
        (f"{SCHEMAS} Batch properties rolls maxItems", 50),
        (f"{ROLLS} head", {"operationId": "peek", "responses": {}}),
        (f"{ROLLS} post responses 410", {"description": "- `deleted`: It is no more."}),
    ]:
        edited(document, place, value)
    assert openapi_breaks(first_release.openapi(), document) == []
