"""The HTTP server itself: waitress."""

import logging
import re
import socket
import uuid
from http import HTTPStatus
from typing import Any

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server
from waitress.task import ErrorTask
from waitress.utilities import RequestEntityTooLarge
from waitress.wasyncore import close_all

from rollbook.api.app import App
from rollbook.api.problems import problem_response
from rollbook.inputs.document import body_too_large
from rollbook.server.gateway import as_wsgi

_THREADS = 32
_MAX_UPLOAD_BYTES = 10 * 1024 * 1024
"""As at API Gateway. Up to this a body is heard out, so that its sender hears the refusal."""


class Listener:
    """Takes the port when it is made, and answers once `run` is called."""

    def __init__(self, app: App, host: str, port: int) -> None:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        bound = socket.create_server((host, port), family=family)
        reachable = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host)
        named = reachable or (f"[{host}]" if family == socket.AF_INET6 else host)
        self.url = f"http://{named}:{bound.getsockname()[1]}"
        self._sockets: dict[int, Any] = {}
        server: Any = create_server(
            as_wsgi(app),
            map=self._sockets,
            sockets=[bound],
            threads=_THREADS,
            ident="rollbook",
            max_request_body_size=_MAX_UPLOAD_BYTES,
        )
        server.channel_class = _channel_for(app)
        self._server = server
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A queue is no fault.

    def run(self) -> None:
        """Until interrupted, or stopped."""
        self._server.run()

    def stop(self) -> None:
        """From another thread. `run` returns once it has closed every connection."""
        self._server.task_dispatcher.shutdown()
        self._server.trigger.pull_trigger(lambda: close_all(self._sockets))


class _ForgivingParser(HTTPRequestParser):
    def parse_header(self, header_plus: bytes) -> None:
        """curl sends a query's accents unescaped, which waitress would refuse."""
        line, end, headers = header_plus.partition(b"\r\n")
        escaped = re.sub(rb"[\x80-\xff]", lambda byte: b"%%%02X" % ord(byte[0]), line)
        super().parse_header(escaped + end + headers)


def _channel_for(app: App) -> type[HTTPChannel]:
    """Makes waitress's own refusal of a huge body a problem document like any other."""

    class TooLarge:
        def __init__(self, origin: str | None) -> None:
            self._origin = origin

        def to_response(self, ident: str | None = None) -> tuple[str, list[tuple[str, Any]], bytes]:
            request_id = str(uuid.uuid4())
            problem = problem_response(body_too_large(), request_id)
            headers = app.common_headers(request_id, self._origin) | problem.headers
            status = f"{problem.status_code} {HTTPStatus(problem.status_code).phrase}"
            return status, list(headers.items()), str(problem.body).encode()

    class ProblemTask(ErrorTask):
        def execute(self) -> None:
            request: Any = self.request
            if isinstance(request.error, RequestEntityTooLarge):
                request.error = TooLarge(request.headers.get("ORIGIN"))
            super().execute()

    class Channel(HTTPChannel):
        error_task_class = ProblemTask
        parser_class = _ForgivingParser

    return Channel
