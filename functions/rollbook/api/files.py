"""Answering with a file of `rollbook/web`, in a way that a browser can cache."""

import hashlib
from collections.abc import Mapping
from http import HTTPStatus
from pathlib import Path

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.utilities.data_classes import APIGatewayProxyEventV2

FOLDER = Path(__file__).parents[1] / "web"

ASK_EACH_TIME = {"Cache-Control": "no-cache", "Vary": "Accept-Encoding, Origin"}
"""Kept, but asked after each time, so that no page mixes the files of two releases."""
KEEP_FOR_EVER = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
"""Not by `Origin`, which an import sends and a fetch does not: they must share one copy."""

UNCHANGED = (304, "ETag", "The copy named in `If-None-Match` is current.")

_NOT_A_PAGE = "default-src 'none'; frame-ancestors 'none'"


def read(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def file_response(
    event: APIGatewayProxyEventV2,
    text: str,
    media_type: str,
    *,
    caching: Mapping[str, str] = ASK_EACH_TIME,
    policy: str = _NOT_A_PAGE,
) -> Response[str]:
    etag = f'"{fingerprint(policy + text)}"'  # A browser may keep its old policy through a 304.
    headers = {
        **caching,
        "ETag": f"W/{etag}",  # Weak, since it stands for the compressed file too.
        "Content-Type": f"{media_type}; charset=utf-8",
        "Content-Security-Policy": policy,
        "Referrer-Policy": "no-referrer",
    }
    if etag in event.headers.get("if-none-match", ""):
        return Response(HTTPStatus.NOT_MODIFIED.value, body="", headers=headers)
    return Response(HTTPStatus.OK.value, body=text, headers=headers, compress=True)
