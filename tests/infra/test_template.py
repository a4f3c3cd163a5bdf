"""template.yaml, held equal to the code and to what the manual promises."""

import json
import re
from pkgutil import resolve_name
from typing import get_args

import pytest
from cfnlint.decode import cfn_yaml

from infra.build import AWS_SERVICES
from infra.write_routes import with_routes
from rollbook.api import cors
from rollbook.api.routes import all_routes
from rollbook.store.aws import AwsService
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
def test_a_function_has_a_handler_and_its_routes_are_on_the_one_api(name):
    assert callable(resolve_name(FUNCTIONS[name]["Handler"]))
    for event in FUNCTIONS[name].get("Events", {}).values():
        assert event["Type"] != "HttpApi" or event["Properties"]["ApiId"] == {"Ref": "Api"}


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


def test_cors_allows_every_method_that_a_route_has():
    allowed = API["DefinitionBody"]["x-amazon-apigateway-cors"]["allowMethods"]
    routed = {route.method for route in all_routes()}
    assert set(allowed) == routed >= {"GET", "POST", "PUT", "PATCH", "DELETE"}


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
        "integration.status",
    }


def test_the_access_log_needs_no_room_in_the_accounts_policy():
    name = RESOURCES["AccessLog"]["Properties"]["LogGroupName"]["Fn::Sub"]
    assert name.startswith("/aws/vendedlogs/${AWS::StackName}")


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
def test_what_cannot_be_made_again_outlives_the_stack_but_not_a_failed_create(name):
    assert RESOURCES[name]["DeletionPolicy"] == "RetainExceptOnCreate"
    assert RESOURCES[name]["UpdateReplacePolicy"] == "Retain"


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


def test_a_record_that_keeps_failing_soon_stops_holding_up_the_stream():
    source = FUNCTIONS["AnnounceFunction"]["Events"]["Heads"]["Properties"]
    assert source["FunctionResponseTypes"] == ["ReportBatchItemFailures"]
    assert 0 < source["MaximumRetryAttempts"] <= 3  # To Lambda, -1 is no limit.
    assert 0 < source["MaximumRecordAgeInSeconds"] <= 300


def test_a_socket_needs_a_ticket_and_what_it_sends_calls_nothing_and_gets_no_answer():
    routes = {each["RouteKey"]: each for each in of_type("AWS::ApiGatewayV2::Route").values()}

    def integration(key):
        name = re.fullmatch(r"integrations/\${(\w+)}", routes[key]["Target"]["Fn::Sub"])[1]
        return RESOURCES[name]["Properties"]

    authorizer = RESOURCES[routes["$connect"]["AuthorizerId"]["Ref"]]["Properties"]
    assert routes["$connect"]["AuthorizationType"] == "CUSTOM"
    assert authorizer["IdentitySource"] == ["route.request.querystring.ticket"]
    assert "${ConnectFunction.Arn}" in authorizer["AuthorizerUri"]["Fn::Sub"]
    for key in routes.keys() - {"$default"}:
        assert integration(key)["IntegrationUri"] == authorizer["AuthorizerUri"]
    assert routes.keys() == {"$connect", "$disconnect", "$default"}
    assert integration("$default")["IntegrationType"] == "MOCK"
    assert not of_type("AWS::ApiGatewayV2::RouteResponse")


def test_the_feeds_stage_is_throttled_logs_no_ticket_and_is_the_one_that_functions_use():
    stage = RESOURCES["FeedStage"]["Properties"]
    assert stage.keys() == {"ApiId", "AutoDeploy", "RouteSettings", "StageName"}
    assert stage["RouteSettings"] == dict.fromkeys(
        ("$connect", "$default"), API["DefaultRouteSettings"]
    )
    for name in ("ReadFunction", "ConnectFunction", "AnnounceFunction"):
        url = FUNCTIONS[name]["Environment"]["Variables"]["ROLLBOOK_FEED_URL"]
        assert url == {"Fn::Sub": f"${{FeedApi.ApiEndpoint}}/{stage['StageName']}"}


def test_the_package_keeps_the_models_of_the_services_that_are_called():
    assert get_args(AwsService) == AWS_SERVICES


def test_monitoring_is_given_what_it_asks_for():
    given = RESOURCES["Monitoring"]["Properties"]["Parameters"]
    assert given.keys() == MONITORING["Parameters"].keys()


def test_each_alarm_is_sent_shown_and_explained():
    alarms = of_type("AWS::CloudWatch::Alarm", MONITORING["Resources"])
    shown = [arn for widget in dashboard() for arn in widget["properties"].get("alarms", [])]
    assert shown == [f"${{{name}.Arn}}" for name in alarms]
    assert all(alarm["AlarmActions"] == [{"Ref": "Topic"}] for alarm in alarms.values())
    assert first_column("operations/monitoring.md", "Alarm") == list(alarms)


def first_column(page, heading):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    table = text.partition(f"\n| {heading} |")[2].partition("\n\n")[0]
    return re.findall(r"(?m)^\| `(\w+)` \|", table)


def test_the_latency_alarm_needs_no_crowd_and_more_than_one_slow_request():
    alarm = MONITORING["Resources"]["Latency"]["Properties"]
    assert alarm["EvaluateLowSampleCountPercentile"] == "evaluate"
    assert 1 < alarm["DatapointsToAlarm"] < alarm["EvaluationPeriods"]


def test_the_gateways_own_429s_raise_an_alarm():
    (counted,) = MONITORING["Resources"]["GatewayThrottles"]["Properties"]["MetricTransformations"]
    alarm = MONITORING["Resources"]["TooManyRequests"]["Properties"]
    assert alarm["Namespace"] == counted["MetricNamespace"]
    assert (alarm["MetricName"], alarm["Threshold"]) == (counted["MetricName"], 0)


def test_the_metrics_that_are_watched_are_those_that_are_counted():
    files = (ROOT / "functions/rollbook").glob("*/*.py")
    code = "".join(it.read_text() for it in files if it.parent.name in ("push", "service"))
    counted = set(
        re.findall(r'"(\w+)"', "".join(re.findall(r"\.counts\[.*?\]|Counter\({.*?:", code)))
    )
    charted = {
        metric[1]
        for widget in dashboard()
        for metric in widget["properties"].get("metrics", [])
        if metric[0] == "Rollbook"
    }
    alarmed = {
        each["MetricStat"]["Metric"]["MetricName"]
        for alarm in of_type("AWS::CloudWatch::Alarm", MONITORING["Resources"]).values()
        for each in alarm.get("Metrics", [])[1:]
        if each["MetricStat"]["Metric"]["Namespace"] == "Rollbook"
    }
    assert alarmed < charted == counted == set(first_column("operations/monitoring.md", "Metric"))


def dashboard():
    body = MONITORING["Resources"]["Dashboard"]["Properties"]["DashboardBody"]["Fn::Sub"]
    return json.loads(body)["widgets"]


def test_the_manual_lists_every_parameter():
    manual = (ROOT / "docs/operations/aws.md").read_text(encoding="utf-8")
    assert [name for name in template()["Parameters"] if f"| `{name}` |" not in manual] == []
