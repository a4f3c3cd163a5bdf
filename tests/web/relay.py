"""A loopback proxy before the test's own server: a second origin, and a network that misbehaves."""

import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx


@dataclass
class Relay:
    port: int = 0
    stage: str = ""
    """If set, it forwards only the paths under this prefix."""
    files: dict = field(default_factory=dict)
    """What it serves itself: by path, a content type and a text."""
    answers_to_drop: int = 0
    """Of rolls. Each reaches the service, and its answer is cut off half way."""
    lost: str = ""
    """What the network loses of every write: the `request`, or the `answer`."""
    refuses: str = ""
    """A GET whose path holds this gets a 503."""
    rewrite: tuple = (b"", b"")
    rolls: list = field(default_factory=list)
    """The idempotency key and the status of each roll that it forwarded."""

    def url(self, host="127.0.0.1"):
        return f"http://{host}:{self.port}{self.stage}"


@contextmanager
def relaying(upstream):
    relay = Relay()

    class Handler(BaseHTTPRequestHandler):
        def forward(self):
            if self.path in relay.files:
                content_type, text = relay.files[self.path]
                return self.answer(200, {"content-type": content_type}, text.encode())
            if not self.path.startswith(relay.stage + "/"):
                return self.answer(404, {}, b"")
            content = self.rfile.read(int(self.headers["content-length"] or 0))
            lost = relay.lost if "idempotency-key" in self.headers else ""
            if lost == "request":
                return self.answer(200, {}, b"{}", drop=True)
            if self.command == "GET" and relay.refuses and relay.refuses in self.path:
                return self.answer(503, {}, b"")
            answer = client.request(
                self.command,
                upstream + self.path.removeprefix(relay.stage),
                headers=dict(self.headers),
                content=content,
            )
            drop = lost == "answer"
            if self.command == "POST" and self.path.endswith("/rolls"):
                relay.rolls.append((self.headers["idempotency-key"], answer.status_code))
                drop |= len(relay.rolls) <= relay.answers_to_drop
            body = answer.content.replace(*relay.rewrite)
            # The files do not change during a test, and asking after each is most of a reload.
            kept = {"cache-control": "max-age=600"} if "/web/" in self.path else {}
            return self.answer(answer.status_code, dict(answer.headers) | kept, body, drop=drop)

        def answer(self, status, headers, body, *, drop=False):
            self.send_response_only(status)
            for name, value in (headers | {"content-length": len(body)}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body[: len(body) // 2] if drop else body)

        do_GET = do_POST = do_OPTIONS = forward  # noqa: N815

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

    with httpx.Client(trust_env=False) as client, Server(("127.0.0.1", 0), Handler) as server:
        relay.port = server.server_port
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield relay
        finally:
            server.shutdown()
