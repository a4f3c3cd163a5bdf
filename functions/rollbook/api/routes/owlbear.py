"""The Owlbear Rodeo extension, as `make console` bundles it from `plugins/owlbear`."""

import json
from string import Template

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.utilities.data_classes import APIGatewayProxyEventV2

from rollbook.api.addresses import own_address
from rollbook.api.console import Page
from rollbook.api.files import KEEP_FOR_EVER, UNCHANGED, file_response, read
from rollbook.api.route import File
from rollbook.api.router import Router
from rollbook.api.routes.about import list_systems
from rollbook.refusals import NoSuchFile
from rollbook.service.context import Context

router = Router("Plugins")

_PANEL = Page("bundle/owlbear/panel", home="../../", bundle_folder="./files/")
_OWLBEAR = (
    "https://www.owlbear.rodeo",
    "https://owlbear.rodeo",
    "https://www.owlbear.app",
    "https://owlbear.app",
)
"""No wildcard: other extensions are served from its subdomains."""


@router.operation(
    "GET",
    "/plugins/owlbear/manifest.json",
    function="read",
    who=None,
    summary="Get the Owlbear Rodeo extension's manifest",
    ignores_query=True,
    file=File(["application/json"], [UNCHANGED]),
)
def owlbear_manifest(context: Context, event: APIGatewayProxyEventV2) -> Response[str]:
    """A GM pastes this route's address into Owlbear Rodeo. Any query is ignored."""
    address = json.dumps(own_address(context.service, event))[1:-1]  # It goes inside strings.
    manifest = Template(read("bundle/owlbear/manifest.json")).substitute(address=address)
    return file_response(event, manifest, "application/json")


@router.operation(
    "GET",
    "/plugins/owlbear/panel",
    function="read",
    who=None,
    summary="Open the Owlbear Rodeo panel",
    ignores_query=True,
    file=File(["text/html"], [UNCHANGED]),
)
def owlbear_panel(context: Context, event: APIGatewayProxyEventV2) -> Response[str]:
    """Only Owlbear Rodeo, and any origin that the operator lists, may frame it."""
    service = context.service
    policy = _PANEL.policy(service, framed_by=[*_OWLBEAR, *service.frame_origins])
    return file_response(event, _PANEL.html(list_systems()["items"]), "text/html", policy=policy)


@router.operation(
    "GET",
    "/plugins/owlbear/files/{file}",
    function="read",
    who=None,
    summary="Get a file of the Owlbear Rodeo panel",
    ignores_query=True,
    file=File(["text/*", "*/*"], [UNCHANGED]),
)
def owlbear_file(event: APIGatewayProxyEventV2, file: str) -> Response[str]:
    """Only the extension needs these, and their names may change. Any query is ignored."""
    if file == _PANEL.lasting_name():
        return file_response(event, _PANEL.bundle(), "text/javascript", caching=KEEP_FOR_EVER)
    if file == "action.svg":
        return file_response(event, read("bundle/owlbear/action.svg"), "image/svg+xml")
    raise NoSuchFile("The extension has no such file.")
