"""Matching an event to its route, with Powertools' resolver."""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple

from aws_lambda_powertools.event_handler import APIGatewayHttpResolver

from rollbook.api.routes import ROUTES, Route
from rollbook.inputs.model import Json
from rollbook.refusals import MethodNotAllowed, NoSuchRoute

# The resolver keeps the event in a class attribute. It is therefore asked only which route
# matches, under this lock, and handlers are free to run side by side.
_RESOLVING = threading.Lock()


class Match(NamedTuple):
    route: Route
    path: dict[str, str]


class Router:
    def __init__(self) -> None:
        self._matched: list[Match] = []
        self._resolver = APIGatewayHttpResolver()
        for route in ROUTES:
            rule = route.path.replace("{", "<").replace("}", ">")
            self._resolver.route(rule, route.method)(self._noting(route))

    def match(self, event: Json, context: Any) -> Match:
        if event["requestContext"]["http"]["method"] == "HEAD":  # As uptime monitors send.
            event = _as("GET", event)
        if found := self._resolve(event, context):
            return found
        methods = dict.fromkeys(route.method for route in ROUTES)
        if allowed := [each for each in methods if self._resolve(_as(each, event), context)]:
            raise MethodNotAllowed(allowed)
        raise NoSuchRoute("There is no such route. See /v1/openapi.json.")

    def _resolve(self, event: Json, context: Any) -> Match | None:
        with _RESOLVING:
            self._resolver.resolve(event, context)
            return self._matched.pop() if self._matched else None

    def _noting(self, route: Route) -> Callable[..., str]:
        def note(**path: str) -> str:
            self._matched.append(Match(route, path))
            return ""

        return note


def _as(method: str, event: Json) -> Json:
    request_context = event["requestContext"]
    http = request_context["http"] | {"method": method}
    return event | {"requestContext": request_context | {"http": http}}
