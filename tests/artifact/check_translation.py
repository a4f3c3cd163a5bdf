"""The template as CloudFormation will see it, once SAM has translated it."""

import json
import re
from fnmatch import fnmatchcase
from graphlib import TopologicalSorter

import pytest

from tests.artifact.sam import translated
from tests.support.events import handlers_by_route
from tests.support.stack import template


@pytest.fixture(scope="module")
def resources():
    return translated(template())["Resources"]


def test_the_gateway_has_every_route(resources):
    handlers = {}
    for path, methods in resources["Api"]["Properties"]["Body"]["paths"].items():
        for method, operation in methods.items():
            integration = operation["x-amazon-apigateway-integration"]
            assert integration["payloadFormatVersion"] == "2.0"
            function = re.search(r"(\w+)\.Arn", integration["uri"]["Fn::Sub"])[1]
            key = "$default" if operation.get("isDefaultRoute") else f"{method.upper()} {path}"
            handlers[key] = resources[function]["Properties"]["Handler"]
    assert handlers == handlers_by_route()


def test_the_gateway_may_call_the_function_of_every_route(resources):
    allowed = [
        (
            resources[each["Properties"]["FunctionName"]["Ref"]]["Properties"]["Handler"],
            each["Properties"]["SourceArn"]["Fn::Sub"][0].split("${__Stage__}/")[1],
        )
        for name, each in resources.items()
        if each["Type"] == "AWS::Lambda::Permission" and name not in template()["Resources"]
        if each["Properties"]["Principal"] == "apigateway.amazonaws.com"
    ]
    for route, handler in handlers_by_route().items():
        patterns = [pattern for permitted, pattern in allowed if permitted == handler]
        assert any(fnmatchcase(route.replace(" ", ""), each) for each in patterns), route


def test_cors_comes_through_unchanged(resources):
    written = template()["Resources"]["Api"]["Properties"]["DefinitionBody"]
    cors = "x-amazon-apigateway-cors"
    assert resources["Api"]["Properties"]["Body"][cors] == written[cors]


def test_sam_adds_no_role_of_its_own(resources):
    roles = {name for name, each in resources.items() if each["Type"] == "AWS::IAM::Role"}
    functions = ("Write", "Read", "Odds", "Connect", "Announce", "Erase")
    assert roles == {f"{each}Role" for each in functions}


def test_the_eraser_runs_every_minute(resources):
    rule = resources["EraseFunctionEveryMinute"]["Properties"]
    assert rule["ScheduleExpression"] == "rate(1 minute)"
    assert [each["Arn"] for each in rule["Targets"]] == [{"Fn::GetAtt": ["EraseFunction", "Arn"]}]


def test_the_stream_keeps_its_filter_and_its_bounds(resources):
    written = template()["Resources"]["AnnounceFunction"]["Properties"]["Events"]["Heads"]
    wanted = dict(written["Properties"], FunctionName={"Ref": "AnnounceFunction"})
    wanted["EventSourceArn"] = wanted.pop("Stream")
    assert resources["AnnounceFunctionHeads"]["Properties"] == wanted


def test_nothing_waits_for_itself_and_the_keys_are_published_before_they_are_served(resources):
    def needs(resource):
        named = re.findall(r'(?:"Ref": "|"Fn::GetAtt": \["|\${)(\w+)', json.dumps(resource))
        also = resource.get("DependsOn", [])
        return resources.keys() & {*named, *([also] if isinstance(also, str) else also)}

    graph = {name: needs(resource) for name, resource in resources.items()}
    assert {*TopologicalSorter(graph).static_order()} == resources.keys()  # It refuses a cycle.
    assert graph["PublishedKeys"] == {"Table", "WriteFunction"}
    assert "PublishedKeys" in graph["ReadFunction"]
    assert "ReadFunction" in graph["Api"]
