"""Declaring routes, on Powertools' `Router`."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple, TypeVar, Unpack

from aws_lambda_powertools.event_handler import Request, Response
from aws_lambda_powertools.event_handler.api_gateway import Router as PowertoolsRouter
from aws_lambda_powertools.utilities.data_classes import APIGatewayProxyEventV2

from rollbook.api.arguments import context_for, read_arguments
from rollbook.api.responses import response_to
from rollbook.api.route import Declaration, Function, Route
from rollbook.inputs.model import Json
from rollbook.refusals import Invalid, NoSuchRoute, NotJson
from rollbook.service.auth import check_token
from rollbook.service.context import Service

HandlerT = TypeVar("HandlerT", bound=Callable[..., object])


class Invocation(NamedTuple):
    """What the app lends to one request, through the resolver's context."""

    event: APIGatewayProxyEventV2
    service: Service
    function: Function | None
    logged: Json
    """Only what we chose goes in the log: never a header, a path or a body."""
    counts: Counter[str]


class Router(PowertoolsRouter):
    """The routes of one module. OpenAPI lists them under `tag`."""

    def __init__(self, tag: str, about: str = "") -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.tag = tag
        self.about = about
        self.routes: list[Route] = []

    def operation(
        self, method: str, path: str, **declared: Unpack[Declaration]
    ) -> Callable[[HandlerT], HandlerT]:
        """Declare the route of the handler below."""

        def declare(handler: HandlerT) -> HandlerT:
            route = Route(method, path, handler, self.tag, declared)
            self.routes.append(route)
            self.route(path.replace("{", "<").replace("}", ">"), route.methods)(_serving(route))
            return handler

        return declare


def _serving(route: Route) -> Callable[..., Response[str]]:
    """The handler as the resolver calls it, with its input read and its answer made JSON."""

    def serve(request: Request, **path: str) -> Response[str]:
        invocation: Invocation = request.context["invocation"]
        event = invocation.event
        if invocation.function not in (None, route.function):
            raise NoSuchRoute("Another function serves this route.")
        invocation.logged["route"] = f"{route.method} {route.path}"
        context = context_for(route, event, path, invocation.service, invocation.counts)
        try:
            answer = route.handler(**read_arguments(route, event, path, context))
        except (NotJson, Invalid):
            # Input is read before the store is, to save a round trip, yet a 401 comes first.
            if route.who:
                check_token(context)
            raise
        return response_to(route, event, answer)

    return serve
