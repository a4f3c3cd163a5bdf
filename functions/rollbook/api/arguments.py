"""From an API Gateway v2 event to a handler's arguments, as its route declares them."""

import base64
import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import parse_qsl

from aws_lambda_powertools.utilities.data_classes import APIGatewayProxyEventV2

from rollbook.api.route import Body, Route
from rollbook.inputs.document import read_document
from rollbook.inputs.fields import ID_SCHEMA, is_id
from rollbook.inputs.model import Input, Json
from rollbook.ledger.access import ANY_KEY
from rollbook.refusals import (
    Invalid,
    InvalidIdempotencyKey,
    NoSuchCampaign,
    NoSuchCharacter,
    NoSuchEntry,
    NoSuchFile,
    NoSuchInvite,
    NoSuchKey,
    NotFound,
    pointer_to,
)
from rollbook.service.context import Context, Service

IDEMPOTENCY_KEY = re.compile(r"[!-~]{1,255}")


class PathParameter(NamedTuple):
    description: str
    schema: Json
    example: object
    not_found: type[NotFound]
    read: Callable[[str], object] = str


def _read_seq(text: str) -> int:
    if not re.fullmatch("[0-9]{1,15}", text):
        raise NoSuchEntry("An entry is named by its seq, a whole number.")
    return int(text)


def _read_character(text: str) -> str:
    if not is_id(text):
        detail = "needs a character id: an ASCII letter or digit, then up to 63 of those, - or _"
        raise Invalid.at("", detail)
    return text.lower()


_SEQ_SCHEMA = {"type": "integer", "minimum": 1}

PATH_PARAMETERS = {
    "campaign": PathParameter("The campaign's id.", ID_SCHEMA, "hen-ogledd", NoSuchCampaign),
    "key": PathParameter("The key's id.", ID_SCHEMA, "3f9c2b7a51d0e864", NoSuchKey),
    "invite": PathParameter("The invite's id.", ID_SCHEMA, "069a8b7c05d1e864f", NoSuchInvite),
    "character": PathParameter(
        "The character's id, in any letter case.",
        ID_SCHEMA,
        "karl",
        NoSuchCharacter,
        _read_character,
    ),
    "seq": PathParameter("The entry's place in the log.", _SEQ_SCHEMA, 6, NoSuchEntry, _read_seq),
    "folder": PathParameter("The folder's name.", {"type": "string"}, "shell", NoSuchFile),
    "file": PathParameter("The file's name.", {"type": "string"}, "rollbook.js", NoSuchFile),
}


def context_for(
    route: Route,
    event: APIGatewayProxyEventV2,
    path: dict[str, str],
    service: Service,
    counts: Counter[str],
) -> Context:
    """It refuses nothing, so that the token can be checked even if the input is bad."""
    headers = event.headers
    bearer = headers.get("authorization", "").split(maxsplit=1)
    return Context(
        service,
        token=bearer[1].strip() if len(bearer) == 2 and bearer[0].lower() == "bearer" else None,
        campaign=path.get("campaign", ""),
        acting_as=headers.get("rollbook-as"),
        idempotency_key=headers.get("idempotency-key") if route.takes_idempotency_key else None,
        allowed=route.who or ANY_KEY,
        counts=counts,
    )


def read_arguments(
    route: Route, event: APIGatewayProxyEventV2, path: dict[str, str], context: Context
) -> Json:
    arguments: Json = {"context": context, "event": event}
    if route.query or (event.get("rawQueryString") and not route.declared.get("ignores_query")):
        arguments["query"] = _read_query(event, route.query or Input)
    arguments |= {name: PATH_PARAMETERS[name].read(text) for name, text in path.items()}
    if route.body:
        arguments["body"] = _read_body(event, route.body)
    _check_idempotency_key(context.idempotency_key)
    return {name: arguments[name] for name in route.takes}


def _check_idempotency_key(key: str | None) -> None:
    if key is not None and not IDEMPOTENCY_KEY.fullmatch(key):
        detail = "needs an Idempotency-Key of 1 to 255 visible ASCII characters, or none"
        raise InvalidIdempotencyKey.at("", detail)


def _read_query(event: APIGatewayProxyEventV2, model: type[Input]) -> Input:
    try:
        raw = event.get("rawQueryString") or ""
        raw.encode()  # An event is JSON, which can carry a lone surrogate.
        pairs = parse_qsl(raw, keep_blank_values=True, errors="strict")
    except UnicodeError:
        raise Invalid.at("", "has a query that is not UTF-8") from None
    for name, count in Counter(name for name, _ in pairs).items():
        if count > 1:
            raise Invalid.at(pointer_to(name), "is repeated; give each parameter once")
    return model.read(dict(pairs), noun="parameter")


def _read_body(event: APIGatewayProxyEventV2, body: Body) -> object:
    """As JSON, whatever its `Content-Type`. Where no field is required, none is as good as `{}`.

    Powertools' own parsing fails on bytes that are not UTF-8, huge integers and deep nesting.
    """
    text = event.body or ""
    raw = base64.b64decode(text) if event.is_base64_encoded else text.encode(errors="surrogatepass")
    return body.read(read_document(raw, optional=not body.model.needs_a_field()))
