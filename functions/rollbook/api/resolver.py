"""Powertools' resolver, with our answers to what no handler answers."""

from collections.abc import Iterable
from http import HTTPStatus
from typing import Any

from aws_lambda_powertools import Logger
from aws_lambda_powertools.event_handler import APIGatewayHttpResolver, Response

from rollbook.api.cors import preflight_headers
from rollbook.api.problems import problem_response
from rollbook.api.router import Invocation, Router
from rollbook.api.routes import all_routers, all_routes, methods_of, rolls
from rollbook.inputs.model import Json
from rollbook.refusals import Busy, InternalError, MethodNotAllowed, NoSuchRoute, Refusal


class Resolvers:
    """A resolver serves one request at a time, so there are as many as have been needed at once."""

    def __init__(self, logger: Logger) -> None:
        self._logger = logger
        self._idle_for_rolls: list[_Resolver] = []
        """These have the routes of one module, so that a roll imports no other."""
        self._idle: list[_Resolver] = []

    def answer(self, invocation: Invocation, lambda_context: Any) -> Json:
        method, path = invocation.event.http_method, invocation.event.path
        rolling = any(each.method == method and each.is_at(path) for each in rolls.router.routes)
        idle = self._idle_for_rolls if rolling else self._idle
        try:
            resolver = idle.pop()
        except IndexError:
            resolver = _Resolver([rolls.router] if rolling else all_routers(), self._logger)
        answer = resolver.answer(invocation, lambda_context)
        idle.append(resolver)
        return answer


class _Resolver(APIGatewayHttpResolver):
    def __init__(self, routers: Iterable[Router], logger: Logger) -> None:
        super().__init__(debug=False)  # Or POWERTOOLS_DEV would print each event, token and all.
        self._logger = logger
        for router in routers:
            self.include_router(router)
        # A router brings the context of the last resolver to include it, which may be at work.
        self.clear_context()  # type: ignore[no-untyped-call]
        self.not_found(self._unrouted)
        self.exception_handler(Refusal)(self._refused)
        self.exception_handler(Exception)(self._failed)

    def answer(self, invocation: Invocation, lambda_context: Any) -> Json:
        # Powertools keeps the event on the class, where threads would share it. This hides that.
        self.current_event = invocation.event
        self.append_context(invocation=invocation)  # type: ignore[no-untyped-call]
        return self.resolve(invocation.event.raw_event, lambda_context)

    @property
    def _logged(self) -> Json:
        invocation: Invocation = self.context["invocation"]
        return invocation.logged

    def _unrouted(self, _: Exception) -> Response[str]:
        method, path = self.current_event.http_method, self.current_event.path
        if method == "OPTIONS":
            headers = preflight_headers(methods_of(all_routes()))
            return Response(HTTPStatus.NO_CONTENT.value, body="", headers=headers)
        here = [route for route in all_routes() if route.is_at(path)]
        if here and not any(method in route.methods for route in here):
            raise MethodNotAllowed(methods_of(here))
        raise NoSuchRoute("There is no such route. See /v1/openapi.json.")

    def _refused(self, refusal: Refusal) -> Response[str]:
        self._logged["code"] = refusal.code
        if isinstance(refusal, Busy):
            self._logged["cause"] = repr(refusal.__cause__ or refusal)
        return problem_response(refusal, self._logged["request_id"])

    def _failed(self, error: Exception) -> Response[str]:
        self._logger.exception("failed", extra=self._logged)
        return self._refused(InternalError("Rollbook failed. Its log has the cause."))
