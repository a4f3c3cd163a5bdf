"""The web console and the JavaScript client: the files of `rollbook/web`."""

import hashlib
from functools import cache
from http import HTTPStatus
from pathlib import Path

from rollbook.api.reply import Reply
from rollbook.api.request import Request
from rollbook.refusals import NoSuchFile

FOLDER = Path(__file__).parents[2] / "web"

_ASSET_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".ts": "text/plain",
}

# Trusted Types with no policy: the browser itself refuses to parse any string as markup.
_CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)


def console(request: Request) -> Reply:
    if not request.event.raw_path.endswith("/"):
        # A bare stage, such as /prod. The page's relative URLs would lose it.
        return Reply(HTTPStatus.PERMANENT_REDIRECT, "", {"Location": f"{request.base_path()}/"})
    return _file_reply(request, FOLDER / "index.html", "text/html")


def asset(request: Request) -> Reply:
    # The name is only ever looked up, never joined to a path.
    file = _assets().get(request.path["file"])
    if file is None:
        raise NoSuchFile("The console has no such file.")
    return _file_reply(request, file, _ASSET_TYPES[file.suffix])


@cache
def _assets() -> dict[str, Path]:
    return {file.name: file for file in FOLDER.iterdir() if file.suffix in _ASSET_TYPES}


def _file_reply(request: Request, file: Path, content_type: str) -> Reply:
    content = file.read_bytes()
    etag = f'"{hashlib.sha256(content).hexdigest()[:32]}"'
    headers = {
        # Kept, but asked after each time, so that no page mixes the modules of two releases.
        "Cache-Control": "no-cache",
        "ETag": etag,
        "Content-Type": f"{content_type}; charset=utf-8",
        "Content-Security-Policy": _CONTENT_SECURITY_POLICY,
        "Referrer-Policy": "no-referrer",
    }
    if etag in request.header("if-none-match"):
        return Reply(HTTPStatus.NOT_MODIFIED, "", headers)
    return Reply(HTTPStatus.OK, content.decode(), headers)
