"""A real `rollbook serve`, in a process of its own, on a free loopback port."""

import base64
import os
import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

from rollbook.server.listener import Listener
from tests.support.api import ADMIN_TOKEN

ROLLBOOK = Path(sys.executable).with_name("rollbook")


@dataclass
class Server:
    url: str
    http: httpx.Client
    banner: str = ""
    process: subprocess.Popen | None = None

    @property
    def demo_token(self):
        return re.search(r"#token=(\S+)", self.banner)[1]

    def __call__(self, event):
        """Stands in for the app, so that a `Seat` can sit at a real server."""
        answer = self.http.request(
            event["requestContext"]["http"]["method"],
            f"{self.url}{event['rawPath']}?{event['rawQueryString']}",
            headers=event["headers"],
            content=base64.b64decode(event.get("body", "")),
        )
        body = answer.content.decode(errors="surrogateescape")
        return {"statusCode": answer.status_code, "headers": answer.headers, "body": body}


@contextmanager
def serving(data, *arguments, command=ROLLBOOK, env=None, **popen):
    """Its log goes to `server.log`, beside `data`."""
    environment = {**os.environ, "ROLLBOOK_ADMIN_TOKEN": ADMIN_TOKEN, **(env or {})}
    log_file = data.with_name("server.log")
    with (
        log_file.open("a") as log,
        httpx.Client(trust_env=False, timeout=15) as http,
        subprocess.Popen(
            [command, "serve", "--port", "0", "--data", data, *arguments],
            env=environment,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            **popen,
        ) as process,
    ):
        try:
            banner = _read_banner(process, "Its data" if "--no-demo" in arguments else "  -d ")
            assert banner, log_file.read_text()
            yield Server(re.search(r"listening on (\S+)", banner)[1], http, banner, process)
        finally:
            process.kill()


@contextmanager
def listening(app):
    """The same HTTP server in a thread, for a test that has to set the app's clock."""
    listener = Listener(app, "127.0.0.1", 0)
    thread = threading.Thread(target=listener.run)
    thread.start()
    try:
        with httpx.Client(trust_env=False, timeout=15) as http:
            yield Server(listener.url, http)
    finally:
        listener.stop()
        thread.join()


def _read_banner(process, last_line):
    banner = ""
    for line in process.stdout:
        banner += line
        if line.startswith(last_line):
            return banner
    return ""
