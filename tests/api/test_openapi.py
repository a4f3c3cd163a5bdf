import json
import subprocess
import sys

import pytest
from typing_extensions import TypedDict

from rollbook.api.openapi.document import document
from rollbook.api.openapi.schemas import all_schemas
from rollbook.api.routes import all_routes
from rollbook.ledger.registry import KINDS
from rollbook.rules.registry import GAMES
from tests.api.contract import operations, resolved, validator
from tests.support import events
from tests.support.api import Seat, admin_of
from tests.support.cast import (
    DEFENDED,
    DRAGON,
    DRAGONS_SHEET,
    FROLON,
    KARL,
    KARLS_SHEET,
    part,
    trait_roll,
)
from tests.support.stack import ROOT

COMMITTED = ROOT / "docs/openapi.json"
ENTRY = {"$ref": "#/components/schemas/Entry"}
ODDS = {"$ref": "#/components/schemas/Odds"}


def media_types(operation):
    for message in (operation.get("requestBody", {}), *operation["responses"].values()):
        yield from message.get("content", {}).values()


def example_requests():
    for method, path, operation in operations():
        media = operation.get("requestBody", {}).get("content", {}).get("application/json", {})
        for name, example in media.get("examples", {}).items():
            yield pytest.param(
                method, path, example["value"], id=f"{operation['operationId']}-{name}"
            )


def test_the_committed_file_is_what_the_command_writes(tmp_path):
    written = tmp_path / "openapi.json"
    subprocess.run([sys.executable, "-m", "rollbook.api.openapi", written], check=True)
    current = written.read_text(encoding="utf-8") == COMMITTED.read_text(encoding="utf-8")
    assert current, "docs/openapi.json is out of date: run make docs"


def test_it_is_served_to_anyone_and_names_its_stage(admin):
    assert Seat(admin.app).read("/v1/openapi.json") == document()
    event = events.Fixture("openapi", 200).event()
    event["rawPath"] = event["requestContext"]["http"]["path"] = "/prod/v1/openapi.json"
    event["requestContext"]["stage"] = "prod"
    assert json.loads(admin.app(event)["body"])["servers"] == [{"url": "/prod"}]


def test_it_is_sound_openapi():
    import schemathesis

    schemathesis.openapi.from_dict(document()).validate()


def test_shapes_have_plain_names():
    """pydantic would tell two of one name apart by their modules, and clients would show that."""
    assert [name for name in document()["components"]["schemas"] if not name.isalnum()] == []


def test_it_has_the_routes_and_no_others():
    assert len({route.name for route in all_routes()}) == len(all_routes())
    assert {each[:2] for each in operations()} == {
        (each.method, each.path) for each in all_routes()
    }


def test_every_component_is_used_and_every_reference_leads_somewhere():
    def references(node):
        if isinstance(node, dict):
            yield from [node["$ref"]] if "$ref" in node else ()
            node = list(node.values())
        for each in node if isinstance(node, list) else ():
            yield from references(each)

    components = document()["components"]
    kinds = components.keys() - {"securitySchemes"}
    defined = {f"#/components/{kind}/{name}" for kind in kinds for name in components[kind]}
    assert set(references(document())) == defined


def test_every_example_fits_its_schema():
    checked = 0
    for _, _, operation in operations():
        for media in media_types(operation):
            for example in media.get("examples", {}).values():
                validator(media["schema"]).validate(resolved(example)["value"])
                checked += 1
    assert checked > len(all_routes())


@pytest.mark.parametrize(("method", "path", "body"), list(example_requests()))
def test_every_example_request_is_accepted(admin, gm, ana, method, path, body):
    gm.roll(DEFENDED)
    ana.roll(part("attacker", KARL))
    assert gm.roll(part("defender", DRAGON, visibility="blind"))["seq"] == 6
    hidden_seed = gm.post("seeds/rotate").json["items"][1]["seq"]
    gm.keep("karl", KARLS_SHEET, player=ana.id)
    gm.keep("dragon", DRAGONS_SHEET, secret=True)
    call = gm.call(trait_roll("karl"))
    seq = {"answer": call, "cancel": call}.get(path.rpartition("/")[2], 6)
    seq = hidden_seed if "confirm" in body else seq
    target = path.format(campaign=gm.campaign, seq=seq, character="karl")
    answer = (ana if path.endswith("answer") else admin).send(method, target, body, key="k")
    assert answer.status in (200, 201), answer.text


def test_every_operation_and_kind_of_entry_answers_as_documented(admin):
    """`admin.app` checks each answer against schemas that allow nothing undocumented."""

    def deliver(handler, event):
        if event["headers"].get("authorization") == f"Bearer {events.ADMIN_TOKEN}":
            event["headers"]["authorization"] = f"Bearer {admin.token}"
        return admin.app(event)

    answers, log = events.replay_with_log(deliver, admin_of(admin.app))
    assert tuple(answers) == events.FIXTURES
    assert {entry["kind"] for entry in log[1:]} == set(KINDS)


def test_an_entry_from_a_later_version_fits(gm):
    entry = gm.roll(FROLON)
    body = entry["body"]
    new_result = body["result"] | {"outcome": "draw", "luck": 1}
    later = [
        entry | {"witnessed_by": 9},
        entry | {"kind": "card_drawn", "body": {"card": "ace"}},
        entry | {"body": body | {"by": {"name": "Bo", "role": "co_gm"}, "result": new_result}},
        entry | {"explanation": entry["explanation"] | {"marks": {"pool": [["lucky"]]}}},
    ]
    for each in later:
        validator(ENTRY, strict=False).validate(each)
        assert not validator(ENTRY).is_valid(each)
    new_game = {"request": {"system": "tarot"}, "result": {"outcome": "tower"}}
    validator(ENTRY, strict=False).validate(entry | {"body": body | new_game})
    assert not validator(ENTRY).is_valid(entry | {"body": body | new_game})


def test_a_broken_entry_does_not_fit(gm):
    entry = gm.roll(FROLON)
    body = entry["body"]
    broken = [
        entry | {"seq": "3"},
        entry | {"kind": "key_issued"},
        entry | {"body": body | {"result": {"outcome": "success"}}},
        entry | {"body": body | {"request": {"system": "notation"}}},
    ]
    assert not any(map(validator(ENTRY, strict=False).is_valid, broken))


def test_odds_fit_their_own_system_or_a_later_one(gm):
    odds = gm.post("odds", FROLON).expect(200)
    validator(ODDS, strict=False).validate(odds | {"system": "tarot"})
    assert not validator(ODDS).is_valid(odds | {"system": "tarot"})
    assert not validator(ODDS, strict=False).is_valid(odds | {"system": "notation"})


def test_a_default_is_in_words_in_a_body_and_a_keyword_in_a_query():
    schemas = document()["components"]["schemas"]
    fields = [field for each in schemas.values() for field in each.get("properties", {}).values()]
    assert not any("default" in field for field in fields)
    allow_counter = schemas["PipCombatRequest"]["properties"]["allow_counter"]
    assert allow_counter["description"].endswith("By default `true`.")
    parameters = document()["paths"]["/v1/campaigns/{campaign}/rolls"]["get"]["parameters"]
    (order,) = (each for each in parameters if each.get("name") == "order")
    assert order["schema"]["default"] == "desc"


def test_a_shape_may_not_have_the_name_of_a_variant(monkeypatch):
    class NotationOdds(TypedDict):
        total: int

    monkeypatch.setattr(type(GAMES["notation"]), "odds_shape", GAMES["three-rule"].odds_shape)
    monkeypatch.setattr(type(GAMES["notation"]), "result_shape", NotationOdds)
    with pytest.raises(ValueError, match="called NotationOdds"):
        all_schemas()


def test_a_roll_imports_none_of_it():
    script = """
import sys
import rollbook.api.lambda_handlers
from tests.support.api import admin_of, make_app
from tests.support.cast import ATTACK
from tests.support.stores import MemoryStore

admin_of(make_app(MemoryStore())).open_campaign().roll(ATTACK)
sys.exit("rollbook.api.openapi" in sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)
