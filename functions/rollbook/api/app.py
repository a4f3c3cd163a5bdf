"""An API Gateway v2 event in, its answer out: on Lambda, and behind `rollbook serve`."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from http import HTTPStatus
from typing import Any

from aws_lambda_powertools import Logger
from aws_lambda_powertools.utilities.data_classes import APIGatewayProxyEventV2

from rollbook.api.cors import PREFLIGHT_HEADERS, cors_headers
from rollbook.api.problems import problem_reply
from rollbook.api.reply import Reply
from rollbook.api.request import Request
from rollbook.api.router import Router
from rollbook.api.routes import Function, Route
from rollbook.inputs.model import Input, Json
from rollbook.refusals import Busy, InternalError, Invalid, NoSuchRoute, NotJson, Refusal
from rollbook.service.auth import check_token
from rollbook.service.context import Service


class App:
    def __init__(
        self,
        service: Service,
        *,
        function: Function | None = None,
        allowed_origins: Sequence[str] = ("*",),
        logger: Logger | None = None,
        publish_counts: Callable[[Counter[str]], None] | None = None,
    ) -> None:
        """With `function`, the app answers that Lambda function's routes and no others."""
        self.service = service
        self._function = function
        self._allowed_origins = allowed_origins
        self._logger = logger or Logger(service="rollbook")
        self._publish_counts = publish_counts
        self._router = Router()

    def __call__(self, raw_event: Json, context: Any = None) -> Json:
        started = time.perf_counter()
        event = APIGatewayProxyEventV2(raw_event)
        request_id = event.request_context.request_id
        # Only what we chose goes in the log: never a header, a path or a body.
        facts: Json = {"request_id": request_id}
        try:
            reply = self._answer(event, context, facts)
        except Refusal as refusal:
            reply = problem_reply(refusal, request_id)
            facts["code"] = refusal.code
            if isinstance(refusal, Busy):
                facts["cause"] = repr(refusal.__cause__ or refusal)
        except Exception:
            self._logger.exception("failed", extra=facts)
            reply = problem_reply(
                InternalError("Rollbook failed. Its log has the cause."), request_id
            )
        facts |= {"status": reply.status, "ms": round(1000 * (time.perf_counter() - started), 1)}
        log = self._logger.error if reply.status >= 500 else self._logger.info
        log("answered", extra=facts)
        headers = self.headers(reply, request_id, event.headers.get("origin"))
        return {
            "statusCode": reply.status.value,
            "headers": headers,
            "body": reply.text,
            "isBase64Encoded": False,
        }

    def headers(self, reply: Reply, request_id: str, origin: str | None) -> dict[str, str]:
        return {
            "Cache-Control": "no-store",
            "X-Content-Type-Options": "nosniff",
            "X-Request-Id": request_id,
            **cors_headers(self._allowed_origins, origin),
            **reply.headers,
        }

    def _answer(self, event: APIGatewayProxyEventV2, context: Any, facts: Json) -> Reply:
        if event.http_method == "OPTIONS":
            return Reply(HTTPStatus.NO_CONTENT, "", PREFLIGHT_HEADERS)
        route, path = self._router.match(event.raw_event, context)
        if self._function not in (None, route.function):
            raise NoSuchRoute("Another function serves this route.")
        facts["route"] = f"{route.method} {route.path}"
        request = Request(self.service, event, path)
        try:
            return _handle(route, request)
        finally:
            if counts := request.context.counts:
                facts["counts"] = dict(counts)
                if self._publish_counts:
                    self._publish_counts(counts)


def _handle(route: Route, request: Request) -> Reply:
    try:
        if not route.takes_query:
            request.query(Input)
        return route.handler()(request)
    except (NotJson, Invalid):
        # Input is read before the store is, to save a round trip. A bad token still comes first.
        if route.path.startswith("/v1/campaigns"):
            check_token(request.context)
        raise
