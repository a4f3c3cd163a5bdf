"""From what a handler returns to its response."""

import json
from collections.abc import Mapping
from http import HTTPStatus

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.utilities.data_classes import APIGatewayProxyEventV2

from rollbook.api.route import CAMPAIGN, Route
from rollbook.proof.chain import Header
from rollbook.service.append import Answered


def response_to(route: Route, event: APIGatewayProxyEventV2, returned: object) -> Response[str]:
    if isinstance(returned, Response):
        return returned
    status, answer, headers = HTTPStatus(route.status), returned, {}
    if isinstance(returned, Answered):
        answer = returned.answer
        if returned.replayed:
            headers["Idempotent-Replayed"] = "true"
        elif returned.created:
            status = HTTPStatus.CREATED
    if location := route.declared.get("location"):
        headers["Location"] = base_path(event) + location(answer)
    if seconds := route.declared.get("cache_seconds"):
        headers["Cache-Control"] = f"public, max-age={seconds}"
    return json_response(status.value, answer, headers)


def json_response(status: int, body: object, headers: Mapping[str, str]) -> Response[str]:
    text = json.dumps(body, ensure_ascii=False, separators=(",", ":"))
    return Response(status, "application/json", text + "\n", headers)


def path_of_entry(entry: Header) -> str:
    return f"{CAMPAIGN.format(campaign=entry['campaign'])}/entries/{entry['seq']}"


def base_path(event: APIGatewayProxyEventV2) -> str:
    """What the caller's paths have before ours: a named stage, if there is one."""
    return event.raw_path.removesuffix(event.path)
