"""The JavaScript client and the web console: the files of `rollbook/web`, at the same paths."""

import hashlib
from functools import cache
from http import HTTPStatus
from pathlib import Path

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.utilities.data_classes import APIGatewayProxyEventV2

from rollbook.api.responses import base_path
from rollbook.api.route import File
from rollbook.api.router import Router
from rollbook.refusals import NoSuchFile

router = Router("Service")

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

_UNCHANGED = (304, "ETag", "The copy named in `If-None-Match` is current.")
_ASSET = File(["text/*", "*/*"], [_UNCHANGED])


# Links pick up tracking parameters as they are passed around, so these ignore any query.
@router.operation(
    "GET",
    "/",
    function="read",
    who=None,
    summary="Open the web console",
    ignores_query=True,
    file=File(
        ["text/html"],
        [_UNCHANGED, (308, "Location", "A stage was named without its closing slash.")],
    ),
)
def console(event: APIGatewayProxyEventV2) -> Response[str]:
    """Any query is ignored."""
    if not event.raw_path.endswith("/"):
        # A bare stage, such as /prod. The page's relative URLs would lose it.
        location = {"Location": f"{base_path(event)}/"}
        return Response(HTTPStatus.PERMANENT_REDIRECT.value, body="", headers=location)
    return _file_response(event, FOLDER / "console/shell/index.html", "text/html")


@router.operation(
    "GET",
    "/web/{file}",
    function="read",
    who=None,
    summary="Get the JavaScript client",
    ignores_query=True,
    file=_ASSET,
)
def asset(event: APIGatewayProxyEventV2, file: str) -> Response[str]:
    """`rollbook.js` or `memory.js`, their types, or a part of the second. Any query is ignored."""
    return _asset_response(event, file)


@router.operation(
    "GET",
    "/web/console/{folder}/{file}",
    function="read",
    who=None,
    summary="Get a file of the console",
    ignores_query=True,
    file=_ASSET,
)
def console_asset(event: APIGatewayProxyEventV2, folder: str, file: str) -> Response[str]:
    """Only the console needs these, and their names may change. Any query is ignored."""
    return _asset_response(event, f"console/{folder}/{file}")


def _asset_response(event: APIGatewayProxyEventV2, name: str) -> Response[str]:
    # The name is only ever looked up, never joined to a path.
    file = _assets().get(name)
    if file is None:
        raise NoSuchFile("The console has no such file.")
    return _file_response(event, file, _ASSET_TYPES[file.suffix])


@cache
def _assets() -> dict[str, Path]:
    files = (file for file in FOLDER.rglob("*") if file.suffix in _ASSET_TYPES)
    return {file.relative_to(FOLDER).as_posix(): file for file in files}


def _file_response(event: APIGatewayProxyEventV2, file: Path, media_type: str) -> Response[str]:
    content = file.read_bytes()
    etag = f'"{hashlib.sha256(content).hexdigest()[:32]}"'
    headers = {
        # Kept, but asked after each time, so that no page mixes the modules of two releases.
        "Cache-Control": "no-cache",
        "ETag": etag,
        "Content-Type": f"{media_type}; charset=utf-8",
        "Content-Security-Policy": _CONTENT_SECURITY_POLICY,
        "Referrer-Policy": "no-referrer",
    }
    if etag in event.headers.get("if-none-match", ""):
        return Response(HTTPStatus.NOT_MODIFIED.value, body="", headers=headers)
    return Response(HTTPStatus.OK.value, body=content.decode(), headers=headers)
