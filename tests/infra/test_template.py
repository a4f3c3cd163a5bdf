"""template.yaml, held equal to the code and to what the manual promises."""

import json
import re
from pkgutil import resolve_name

import pytest
from cfnlint.decode import cfn_yaml

from infra.write_routes import with_routes
from rollbook.api import cors
from rollbook.api.routes import all_routes
from tests.support.api import Seat, make_app
from tests.support.events import handlers_by_route
from tests.support.stack import ROOT, template
from tests.support.stores import MemoryStore

RESOURCES = template()["Resources"]
API = RESOURCES["Api"]["Properties"]
MONITORING = cfn_yaml.load(str(ROOT / "infra" / "monitoring.yaml"))


def of_type(name, resources=RESOURCES):
    return {key: each["Properties"] for key, each in resources.items() if each["Type"] == name}


FUNCTIONS = of_type("AWS::Serverless::Function")


def test_the_routes_are_what_make_docs_writes():
    written = (ROOT / "template.yaml").read_text(encoding="utf-8")
    without_routes = re.sub(r"(?m)^ {8}\w+:\n {10}Type: HttpApi\n.*\n", "", written)
    assert without_routes != written
    assert with_routes(without_routes) == written, "template.yaml is out of date: run make docs"


@pytest.mark.parametrize("route", all_routes(), ids=lambda route: route.name)
def test_the_gateway_sends_each_method_of_a_route_to_a_function_that_serves_it(route):
    handlers = handlers_by_route()
    for method in [route.method, *(["HEAD"] if route.method == "GET" else [])]:
        handler = handlers.get(f"{method} {route.path}", handlers["$default"])
        assert handler == f"rollbook.api.lambda_handlers.{route.function}", method


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_has_a_handler_on_the_one_api(name):
    assert callable(resolve_name(FUNCTIONS[name]["Handler"]))
    for event in FUNCTIONS[name]["Events"].values():
        assert (event["Type"], event["Properties"]["ApiId"]) == ("HttpApi", {"Ref": "Api"})


def test_the_gateway_and_the_functions_agree_on_cors():
    preflight = Seat(make_app(MemoryStore())).send("OPTIONS", "/v1/campaigns")
    assert API["DefinitionBody"]["x-amazon-apigateway-cors"] == {
        "allowOrigins": {"Fn::Split": [",", {"Ref": "AllowedOrigins"}]},
        "allowMethods": preflight.headers["Access-Control-Allow-Methods"].split(", "),
        "allowHeaders": list(cors.REQUEST_HEADERS),
        "exposeHeaders": list(cors.EXPOSED_HEADERS),
        "maxAge": cors.PREFLIGHT_SECONDS,
    }
    variables = template()["Globals"]["Function"]["Environment"]["Variables"]
    assert variables["ROLLBOOK_ALLOWED_ORIGINS"] == {"Ref": "AllowedOrigins"}


@pytest.mark.parametrize(
    ("origin", "taken"),
    [
        ("*", True),
        ("https://vtt.example.com", True),
        ("http://localhost:30000,https://vtt.example.com", True),
        ("https://vtt.example.com/", False),
        ("https://VTT.example.com", False),
        ("vtt.example.com", False),
    ],
)
def test_an_origin_that_no_browser_would_send_is_refused(origin, taken):
    pattern = template()["Parameters"]["AllowedOrigins"]["AllowedPattern"]
    assert bool(re.fullmatch(pattern, origin)) is taken


def test_the_access_log_is_one_line_of_json_with_nothing_that_a_caller_wrote():
    line = API["AccessLogSettings"]["Format"]
    assert "\n" not in line
    assert {value.removeprefix("$context.") for value in json.loads(line).values()} == {
        *("requestId", "requestTime", "identity.sourceIp", "routeKey", "status"),
        *("responseLatency", "responseLength", "error.message", "integrationErrorMessage"),
    }


def test_the_throttle_metric_reads_fields_that_the_access_log_has():
    (metric,) = of_type("AWS::Logs::MetricFilter", MONITORING["Resources"]).values()
    fields = set(re.findall(r"\$\.(\w+)", metric["FilterPattern"]))
    assert fields < json.loads(API["AccessLogSettings"]["Format"]).keys()


def test_every_log_expires():
    used = {each["LoggingConfig"]["LogGroup"]["Ref"] for each in FUNCTIONS.values()}
    groups = of_type("AWS::Logs::LogGroup")
    assert groups.keys() == used | {"AccessLog"}
    assert all(each["RetentionInDays"] == {"Ref": "LogRetentionDays"} for each in groups.values())


@pytest.mark.parametrize("name", ["Table", "MasterSecret", "AdminToken"])
def test_what_cannot_be_made_again_outlives_the_stack(name):
    assert RESOURCES[name]["DeletionPolicy"] == RESOURCES[name]["UpdateReplacePolicy"] == "Retain"


@pytest.mark.parametrize("name", ["MasterSecret", "AdminToken"])
def test_no_deployment_generates_a_secret_again(name):
    """CloudFormation does so on any change here, and every seed in use would be lost."""
    properties = dict(RESOURCES[name]["Properties"])
    del properties["Description"]
    assert properties == {
        "GenerateSecretString": {"PasswordLength": 64, "ExcludePunctuation": True}
    }


def test_the_table_can_be_taken_back_in_time():
    recovery = RESOURCES["Table"]["Properties"]["PointInTimeRecoverySpecification"]
    assert recovery["PointInTimeRecoveryEnabled"] is True


def test_monitoring_is_given_what_it_asks_for():
    given = RESOURCES["Monitoring"]["Properties"]["Parameters"]
    assert given.keys() == MONITORING["Parameters"].keys()


def test_each_alarm_is_sent_shown_and_explained():
    alarms = of_type("AWS::CloudWatch::Alarm", MONITORING["Resources"])
    shown = [arn for widget in dashboard() for arn in widget["properties"].get("alarms", [])]
    assert shown == [f"${{{name}.Arn}}" for name in alarms]
    manual = (ROOT / "docs" / "operations.md").read_text(encoding="utf-8")
    for name, alarm in alarms.items():
        assert alarm["AlarmActions"] == [{"Ref": "Topic"}]
        assert f"| `{name}` |" in manual


def test_the_metrics_that_are_watched_are_those_that_are_counted():
    code = "".join(file.read_text() for file in (ROOT / "functions/rollbook/service").glob("*.py"))
    counted = set(re.findall(r'"(\w+)"', "".join(re.findall(r"\.counts\[.*?\]", code))))
    charted = {
        metric[1]
        for widget in dashboard()
        for metric in widget["properties"].get("metrics", [])
        if metric[0] == "Rollbook"
    }
    alarmed = {
        each["MetricStat"]["Metric"]["MetricName"]
        for each in MONITORING["Resources"]["Contention"]["Properties"]["Metrics"][1:]
    }
    assert alarmed < charted == counted


def dashboard():
    body = MONITORING["Resources"]["Dashboard"]["Properties"]["DashboardBody"]["Fn::Sub"]
    return json.loads(body)["widgets"]


def test_the_manual_lists_every_parameter():
    manual = (ROOT / "docs" / "deploying.md").read_text(encoding="utf-8")
    assert [name for name in template()["Parameters"] if f"| `{name}` |" not in manual] == []
