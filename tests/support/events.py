"""The events in events/, in an order that tells one story, whichever way they are delivered.

environment = set_up(dynamodb, secretsmanager)    # For the functions.
deploy(deliver)
for fixture, answer in replay(deliver):           # deliver(handler, event) -> Lambda's answer
    ...
"""

import json
from typing import NamedTuple

from tests.artifact.runtime import Loopback, listening
from tests.support.api import MASTER_SECRET, Answer
from tests.support.stack import ROOT, create_table, template

FOLDER = ROOT / "events"
CAMPAIGN = "hen-ogledd"
ADMIN_TOKEN = "example-admin-token"
# The service picks a key's id and token, so these two stand in the files for Ana's.
KEY_ID = "a1a1a1a1a1a1a1a1"
TOKEN = f"rbk.{CAMPAIGN}.{KEY_ID}.example-secret"
# Likewise for an invite.
INVITE_ID = "b2b2b2b2b2b2b2b2b"
CODE = f"rbi.{CAMPAIGN}.open.{INVITE_ID}.example-secret"


class Fixture(NamedTuple):
    name: str
    status: int
    code: str | None = None
    appends: tuple[str, ...] = ()
    """The kinds of the entries that it adds to the log."""

    def event(self, real=()):
        """`real` pairs each stand-in with what the service picked."""
        text = (FOLDER / f"{self.name}.json").read_text(encoding="utf-8")
        for stand_in, picked in real:
            text = text.replace(stand_in, picked)
        return json.loads(text)


def _creates(name, *kinds):
    return Fixture(name, 201, appends=kinds)


FIXTURES = (
    Fixture("health", 200),
    Fixture("list-systems", 200),
    Fixture("jwks", 200),
    Fixture("head-jwks", 200),
    Fixture("openapi", 200),
    Fixture("foundry-manifest", 200),
    Fixture("foundry-module", 200),
    Fixture("console", 200),
    Fixture("asset", 200),
    Fixture("console-asset", 200),
    Fixture("owlbear-manifest", 200),
    Fixture("owlbear-panel", 200),
    Fixture("owlbear-file", 200),
    Fixture("preflight", 204),
    _creates("open-campaign", "campaign_opened", "key_issued"),
    Fixture("list-campaigns", 200),
    Fixture("change-settings", 200, appends=("settings_changed",)),
    _creates("issue-key", "key_issued"),
    Fixture("list-keys", 200),
    Fixture("get-campaign", 200),
    Fixture("open-feed", 201),
    Fixture("odds", 200),
    _creates("roll-three-rule", "roll"),
    Fixture("roll-retried", 200),
    _creates("roll-pip-combat", "roll"),
    _creates("roll-counterattack", "roll"),
    _creates("roll-notation-as-player", "roll"),
    _creates("roll-attacker-part", "roll"),
    _creates("roll-defender-part-blind", "roll"),
    _creates("roll-exchange-of-parts", "roll"),
    _creates("roll-batch", "roll", "roll"),
    Fixture("get-entry-sealed", 200),
    _creates("unseal", "entry_unsealed"),
    _creates("void", "roll_voided"),
    Fixture("get-entry", 200),
    Fixture("list-entries", 200),
    Fixture("find-rolls", 200),
    Fixture("get-stats", 200),
    # Sheets and calls.
    _creates("put-character", "character_set"),
    _creates("put-secret-character", "secret_sheet_set", "character_set"),
    Fixture("get-character", 200),
    Fixture("list-characters", 200),
    _creates("roll-against-secret-sheet", "roll", "roll"),
    Fixture("change-character", 200, appends=("secret_sheet_set", "character_set")),
    _creates("call-for-rolls", "roll_called", "roll_called"),
    Fixture("list-calls", 200),
    _creates("answer-call", "roll"),
    _creates("cancel-call", "call_cancelled"),
    Fixture("retire-character", 200, appends=("character_retired",)),
    # Untidy, and read as meant.
    _creates("form-typed-body", "roll"),
    _creates("untyped-body", "roll"),
    _creates("byte-order-mark", "roll"),
    _creates("loose-spelling", "roll"),
    _creates("named-stage", "roll"),
    Fixture("plus-in-since", 200),
    # Refused.
    Fixture("no-token", 401, "unauthenticated"),
    Fixture("wrong-token", 401, "unauthenticated"),
    Fixture("player-voids", 403, "forbidden"),
    Fixture("not-json", 400, "not_json"),
    Fixture("misspelt-field", 422, "invalid_request"),
    Fixture("repeated-parameter", 422, "invalid_request"),
    Fixture("pool-too-large", 422, "invalid_request"),
    Fixture("idempotency-key-reused", 422, "idempotency_key_reused"),
    Fixture("countered-twice", 409, "already_countered"),
    Fixture("campaign-id-taken", 409, "campaign_exists"),
    Fixture("no-such-entry", 404, "no_such_entry"),
    Fixture("no-such-route", 404, "no_such_route"),
    Fixture("wrong-method", 405, "method_not_allowed"),
    # Packing up.
    _creates("roll-no-dice", "roll"),
    Fixture("review", 200),
    _creates("reveal-seeds", "seed_revealed", "seed_revealed"),
    _creates("rotate-seeds", "seed_revealed", "seed_revealed"),
    _creates("replace-token", "token_replaced"),
    Fixture("revoke-key", 200, appends=("key_revoked",)),
    Fixture("revoked-token", 401, "key_revoked"),
    # Invites.
    Fixture("make-invite", 201),
    _creates("join", "key_issued"),
    Fixture("list-invites", 200),
    Fixture("withdraw-invite", 200),
    Fixture("withdrawn-code", 401, "unauthenticated"),
    # The end.
    Fixture("delete-campaign", 202, appends=("campaign_deleted",)),
    Fixture("deleted-campaign", 410, "campaign_deleted"),
)


def set_up(dynamodb, secretsmanager, **table):
    """Make the table and the secrets, and return the variables that name them."""

    def secret(name, value):
        return secretsmanager.create_secret(Name=name, SecretString=value)["ARN"]

    return {
        "ROLLBOOK_TABLE": create_table(dynamodb, **table),
        "ROLLBOOK_MASTER_SECRET_ID": secret("rollbook-master-secret", MASTER_SECRET),
        "ROLLBOOK_ADMIN_TOKEN_ID": secret("rollbook-admin-token", ADMIN_TOKEN),
    }


def deploy(deliver, request_type="Create"):
    """Be CloudFormation to the template's custom resource. Returns the answers that were put."""
    resources, answers = template()["Resources"], []
    function = resources["PublishedKeys"]["Properties"]["ServiceToken"]["Fn::GetAtt"][0]

    class Bucket(Loopback):
        def posted(self, document):
            # The URL is signed for these.
            assert (self.command, self.headers["Content-Type"]) == ("PUT", "")
            answers.append(document)
            self.answer(200, {})

    with listening(Bucket) as address:
        event = {
            "RequestType": request_type,
            "ResponseURL": f"http://{address}/answer",
            "StackId": "a-stack",
            "RequestId": "a-request",
            "LogicalResourceId": "PublishedKeys",
        }
        deliver(resources[function]["Properties"]["Handler"], event)
    return answers


def handlers_by_route():
    """The template's `Handler` for each route key."""
    return {
        _route_key(event["Properties"]): resource["Properties"]["Handler"]
        for resource in template()["Resources"].values()
        if resource["Type"] == "AWS::Serverless::Function"
        for event in resource["Properties"].get("Events", {}).values()
        if event["Type"] == "HttpApi"
    }


def _route_key(properties):
    return f"{properties['Method']} {properties['Path']}" if "Path" in properties else "$default"


def replay(deliver, fixtures=FIXTURES):
    """Yields each fixture and its answer, having asserted the answer's status and code."""
    handlers, real = handlers_by_route(), {}
    for fixture in fixtures:
        event = fixture.event(real.items())
        sent = deliver(handlers[event["routeKey"]], event)
        assert "statusCode" in sent, f"{fixture.name}: {sent}"
        answer = Answer(sent["statusCode"], sent["headers"], sent["body"])
        assert answer.status == fixture.status, f"{fixture.name}: {answer.text}"
        assert fixture.code is None or answer.json["code"] == fixture.code, fixture.name
        if fixture.name in ("issue-key", "replace-token"):
            real |= {TOKEN: answer.json["token"], KEY_ID: answer.json["id"]}
        if fixture.name == "make-invite":
            real |= {CODE: answer.json["code"], INVITE_ID: answer.json["id"]}
        yield fixture, answer


def replay_with_log(deliver, admin):
    """The answers by fixture, and an export of the whole log, which the last events delete."""
    answers = {}
    for fixture, answer in replay(deliver):
        answers[fixture] = answer
        if fixture.name == "withdrawn-code":
            log = admin.export()
    return answers, [*log, answer.json["entry"]]
