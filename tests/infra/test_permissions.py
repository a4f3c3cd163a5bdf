"""The AWS calls that each function makes for events/, against its role: no more, and no fewer."""

import os
import re
from collections import defaultdict
from fnmatch import fnmatchcase
from typing import NamedTuple
from unittest.mock import patch

import pytest
from botocore.client import BaseClient
from botocore.exceptions import ClientError

from rollbook.erasing import eraser
from tests.support import events, feed_events
from tests.support.api import Seat
from tests.support.on_lambda import deliver, stack_in_moto
from tests.support.stack import template

RESOURCES = template()["Resources"]
FUNCTIONS = [name for name, each in RESOURCES.items() if each["Type"].endswith("::Function")]
WRITE = RESOURCES["WriteFunction"]["Properties"]["Handler"]
RESOURCE_IN = {
    "ROLLBOOK_TABLE": "Table",
    "ROLLBOOK_MASTER_SECRET_ID": "MasterSecret",
    "ROLLBOOK_ADMIN_TOKEN_ID": "AdminToken",
    "ROLLBOOK_FEED_TOPIC": "FeedTopic",
    "ROLLBOOK_FEED_URL": "FeedApi",
}
# IAM has no action for a transaction, only for what is in it.
IN_A_TRANSACTION = {"Put": "PutItem", "ConditionCheck": "ConditionCheckItem"}
METHODS = {"PostToConnection": "POST", "DeleteConnection": "DELETE"}


class Access(NamedTuple):
    action: str
    resource: str
    part: str = "*"
    """A table's partition, or an API's stage, method and path. In a grant it is a pattern."""

    def allows(self, other):
        return self[:2] == other[:2] and fnmatchcase(other.part, self.part)


# Lambda does these for the function, in its role.
READING_THE_STREAM = {
    *(
        Access(f"dynamodb:{action}", "Table.StreamArn")
        for action in ("DescribeStream", "GetRecords", "GetShardIterator")
    ),
    Access("dynamodb:ListStreams", "*"),
}


def needed(client, operation, asked):
    """With each resource by the name that the call gives it."""
    action = f"{client.meta.service_model.service_name}:{operation}"
    match operation:
        case "TransactWriteItems":
            for kind, change in (pair for each in asked["TransactItems"] for pair in each.items()):
                key = change.get("Item") or change["Key"]
                yield Access(f"dynamodb:{IN_A_TRANSACTION[kind]}", change["TableName"], pk(key))
        case "BatchGetItem":
            for table, wanted in asked["RequestItems"].items():
                yield from (Access(action, table, pk(key)) for key in wanted["Keys"])
        case "Query":
            yield Access(action, asked["TableName"], asked["ExpressionAttributeValues"][":pk"]["S"])
        case "UpdateItem" | "DeleteItem":
            yield Access(action, asked["TableName"], pk(asked["Key"]))
        case "PostToConnection" | "DeleteConnection":
            url, stage = client.meta.endpoint_url, RESOURCES["FeedStage"]["Properties"]["StageName"]
            part = f"{stage}/{METHODS[operation]}/@connections/{asked['ConnectionId']}"
            yield Access("execute-api:ManageConnections", url.replace("http", "ws"), part)
        case _:
            yield Access(action, asked.get("TopicArn") or asked["SecretId"])


def pk(key):
    return key["pk"]["S"]


def granted(function):
    role = RESOURCES[named(RESOURCES[function]["Properties"]["Role"])]["Properties"]
    assert role.keys() == {"AssumeRolePolicyDocument", "Policies"}
    return {
        Access(action, named(resource), part)
        for policy in role["Policies"]
        for statement in policy["PolicyDocument"]["Statement"]
        for action in statement["Action"]
        for resource in as_list(statement["Resource"])
        for part in parts(statement, resource)
    }


def parts(statement, resource):
    if "Condition" in statement:
        return statement["Condition"]["ForAllValues:StringLike"]["dynamodb:LeadingKeys"]
    return [resource["Fn::Sub"].partition("/")[2] if "Fn::Sub" in resource else "*"]


def named(reference):
    match reference:
        case {"Ref": name} | {"Fn::GetAtt": [name, "Arn"]}:
            return name
        case {"Fn::GetAtt": path}:
            return ".".join(path)
        case {"Fn::Sub": text}:
            return re.search(r"\${(\w+)[.}]", text)[1]
    return reference


def as_list(value):
    return value if isinstance(value, list) else [value]


def variables_of(function):
    """The logical ids that the template gives it, by variable."""
    given = {}
    for source in (template()["Globals"]["Function"], RESOURCES[function]["Properties"]):
        given |= source.get("Environment", {}).get("Variables", {})
    return {name: named(value) for name, value in given.items() if name in RESOURCE_IN}


@pytest.fixture(scope="module")
def used():
    by_handler = {RESOURCES[name]["Properties"]["Handler"]: name for name in FUNCTIONS}
    used, call = defaultdict(set), BaseClient._make_api_call
    lost_race = {"Error": {}, "CancellationReasons": [{"Code": "TransactionConflict"}]}
    races_to_lose = [ClientError(lost_race, "TransactWriteItems")]

    def noted(handler, event):
        function = by_handler[handler]

        def noting(client, operation, asked):
            for access in needed(client, operation, asked):
                used[function].add(access._replace(resource=logical[access.resource]))
            rolling = event.get("rawPath", "").endswith("/rolls")
            if rolling and operation == "TransactWriteItems" and races_to_lose:
                raise races_to_lose.pop()
            return call(client, operation, asked)

        others = {name: value for name, value in os.environ.items() if name not in RESOURCE_IN}
        variables = {name: physical[each] for name, each in variables_of(function).items()}
        with (
            patch.dict(os.environ, others | variables, clear=True),
            patch.object(BaseClient, "_make_api_call", noting),
        ):
            answer = deliver(handler, event)
            if function == "OddsFunction":  # Its events may have keys' tokens. A backend asks too.
                event["headers"]["authorization"] = f"Bearer {events.ADMIN_TOKEN}"
                assert deliver(handler, event)["statusCode"] == 200
        return answer

    with stack_in_moto() as (made, api):
        physical = {RESOURCE_IN[variable]: name for variable, name in made.items()}
        logical = {name: resource for resource, name in physical.items()}
        assert [each["Status"] for each in events.deploy(noted)] == ["SUCCESS"]
        list(events.replay(noted))
        feed_events.play(noted, api)
        # The events' campaign leaves turns and budgets to erase, and this one sockets.
        admin = Seat(lambda sent: deliver(WRITE, sent), events.ADMIN_TOKEN, "rheged")
        admin.delete_campaign().expect(202)
        with patch.object(eraser, "TRACES_SECONDS", 0):
            noted(RESOURCES["EraseFunction"]["Properties"]["Handler"], {})
    used["AnnounceFunction"] |= READING_THE_STREAM
    return used


def test_a_role_grants_just_what_its_function_uses_and_its_own_log(used):
    # One test, so that parallel workers do not each replay the events.
    for function in FUNCTIONS:
        log = named(RESOURCES[function]["Properties"]["LoggingConfig"]["LogGroup"])
        logging = {Access("logs:CreateLogStream", log), Access("logs:PutLogEvents", log)}
        grants, uses = granted(function), used[function] | logging
        refused = [use for use in uses if not any(grant.allows(use) for grant in grants)]
        idle = [grant for grant in grants if not any(map(grant.allows, uses))]
        assert (refused, idle) == ([], []), function


def able_to(*accesses):
    return [
        function
        for function in FUNCTIONS
        if any(grant.allows(access) for grant in granted(function) for access in accesses)
    ]


@pytest.mark.parametrize("partition", ["campaign#hen-ogledd", "campaigns", "signing-keys"])
def test_only_one_function_can_change_or_hold_up_what_is_signed(partition):
    assert able_to(Access("dynamodb:PutItem", "Table", partition)) == ["WriteFunction"]
    assert able_to(Access("dynamodb:ConditionCheckItem", "Table", partition)) == ["WriteFunction"]
    assert able_to(Access("dynamodb:UpdateItem", "Table", partition)) == []


def test_only_one_function_can_delete_and_it_can_write_nothing():
    deleting = ("dynamodb:DeleteItem", "dynamodb:BatchWriteItem", "dynamodb:PartiQLDelete")
    actions = {function: {grant.action for grant in granted(function)} for function in FUNCTIONS}
    assert [it for it in FUNCTIONS if actions[it].intersection(deleting)] == ["EraseFunction"]
    assert not actions["EraseFunction"] & {"dynamodb:PutItem", "dynamodb:UpdateItem"}
    for kept in ("deleted", "signing-keys"):
        assert able_to(Access("dynamodb:DeleteItem", "Table", kept)) == []


def test_only_one_function_can_sign_and_those_with_no_callers_read_no_secret():
    reading = "secretsmanager:GetSecretValue"
    assert able_to(Access(reading, "MasterSecret")) == ["WriteFunction"]
    assert set(FUNCTIONS) - set(able_to(Access(reading, "AdminToken"))) == {
        "AnnounceFunction",
        "EraseFunction",
    }
