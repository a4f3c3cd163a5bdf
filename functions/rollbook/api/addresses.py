"""The service's own address, as its callers know it."""

from aws_lambda_powertools.utilities.data_classes import APIGatewayProxyEventV2

from rollbook.api.responses import base_path
from rollbook.service.context import Service


def own_address(service: Service, event: APIGatewayProxyEventV2) -> str:
    """With no closing slash. Unless the operator gave one, it is where this request was sent."""

    def forwarded(what: str) -> str:
        """As the caller sent it, which is first in the list if there were several proxies."""
        return str(event.headers.get(f"x-forwarded-{what}", "")).partition(",")[0].strip()

    scheme = "https" if forwarded("proto").lower() == "https" else "http"
    host = forwarded("host") or event.request_context.domain_name
    return service.public_url or f"{scheme}://{host}{base_path(event)}"
