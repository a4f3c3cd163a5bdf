"""The JavaScript client and the web console: the files of `rollbook/web`, at the same paths."""

from functools import cache
from http import HTTPStatus

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.utilities.data_classes import APIGatewayProxyEventV2

from rollbook.api.console import CONSOLE
from rollbook.api.files import FOLDER, KEEP_FOR_EVER, UNCHANGED, file_response, read
from rollbook.api.responses import base_path
from rollbook.api.route import File
from rollbook.api.router import Router
from rollbook.api.routes.about import list_systems
from rollbook.refusals import NoSuchFile
from rollbook.service.context import Context

router = Router("Service")

_ASSET_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".ts": "text/plain",
}

_ASSET = File(["text/*", "*/*"], [UNCHANGED])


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
        [UNCHANGED, (308, "Location", "A stage was named without its closing slash.")],
    ),
)
def console(context: Context, event: APIGatewayProxyEventV2) -> Response[str]:
    """Any query is ignored."""
    if not event.raw_path.endswith("/"):
        # A bare stage, such as /prod. The page's relative URLs would lose it.
        location = {"Location": f"{base_path(event)}/"}
        return Response(HTTPStatus.PERMANENT_REDIRECT.value, body="", headers=location)
    html = CONSOLE.html(list_systems()["items"])
    return file_response(event, html, "text/html", policy=CONSOLE.policy(context.service))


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
    """The file is `rollbook.js`, `memory.js`, a module that it imports, or their types."""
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
    if (folder, file) == ("bundle", CONSOLE.lasting_name()):
        return file_response(event, CONSOLE.bundle(), _ASSET_TYPES[".js"], caching=KEEP_FOR_EVER)
    return _asset_response(event, f"console/{folder}/{file}")


def _asset_response(event: APIGatewayProxyEventV2, name: str) -> Response[str]:
    # The name is only ever looked up, never joined to a path as it comes.
    media_type = _assets().get(name)
    if media_type is None:
        raise NoSuchFile("The console has no such file.")
    return file_response(event, read(name), media_type)


@cache
def _assets() -> dict[str, str]:
    """The media type of each, by its name."""
    files = (file for file in FOLDER.rglob("*") if file.suffix in _ASSET_TYPES)
    return {file.relative_to(FOLDER).as_posix(): _ASSET_TYPES[file.suffix] for file in files}
