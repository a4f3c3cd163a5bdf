from http import HTTPStatus

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.utilities.data_classes import APIGatewayProxyEventV2

from rollbook.api.addresses import own_address
from rollbook.api.files import UNCHANGED, file_response
from rollbook.api.foundry import MANIFEST_PATH, ZIP_PATH, manifest, zipped
from rollbook.api.route import File
from rollbook.api.router import Router
from rollbook.service.context import Context

router = Router("Plugins")

_ZIP = "application/octet-stream"
"""openapi-python-client cannot generate a route that answers `application/zip`."""


@router.operation(
    "GET",
    MANIFEST_PATH,
    function="read",
    who=None,
    summary="Get the Foundry VTT module's manifest",
    ignores_query=True,
    file=File(["application/json"], [UNCHANGED]),
)
def foundry_manifest(context: Context, event: APIGatewayProxyEventV2) -> Response[str]:
    """A GM installs the module by pasting this address into Foundry. Any query is ignored."""
    return file_response(event, manifest(own_address(context.service, event)), "application/json")


@router.operation(
    "GET",
    ZIP_PATH,
    function="read",
    who=None,
    summary="Download the Foundry VTT module",
    ignores_query=True,
    file=File([_ZIP]),
)
def foundry_module(context: Context, event: APIGatewayProxyEventV2) -> Response[bytes]:
    """The module in it rolls with this deployment. Any query is ignored."""
    module = zipped(own_address(context.service, event))
    headers = {"Content-Disposition": 'attachment; filename="rollbook.zip"'}
    return Response(HTTPStatus.OK.value, _ZIP, module, headers)
