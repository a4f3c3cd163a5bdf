"""An API Gateway v2 event, as a handler sees it."""

import base64
import re
from collections import Counter
from dataclasses import replace
from typing import Any, TypeVar
from urllib.parse import parse_qsl

from aws_lambda_powertools.utilities.data_classes import APIGatewayProxyEventV2

from rollbook.inputs.document import read_document
from rollbook.inputs.model import Input
from rollbook.refusals import Invalid, InvalidIdempotencyKey, NoSuchEntry, pointer_to
from rollbook.service.context import Context, Service

InputT = TypeVar("InputT", bound=Input)

IDEMPOTENCY_KEY = re.compile(r"[!-~]{1,255}")


class Request:
    def __init__(self, service: Service, event: APIGatewayProxyEventV2, path: dict[str, str]):
        self.event = event
        self.path = path
        bearer = self.header("authorization").split(maxsplit=1)
        self.context = Context(
            service,
            token=bearer[1] if len(bearer) == 2 and bearer[0].lower() == "bearer" else None,
            campaign=path.get("campaign", ""),
            acting_as=self.event.headers.get("rollbook-as"),
        )

    def header(self, name: str) -> str:
        return str(self.event.headers.get(name, "")).strip()

    def retryable_context(self) -> Context:
        """The call, with its `Idempotency-Key`: for the routes that take one."""
        key = self.event.headers.get("idempotency-key")
        if key is not None and not IDEMPOTENCY_KEY.fullmatch(key):
            detail = "needs an Idempotency-Key of 1 to 255 visible ASCII characters, or none"
            raise InvalidIdempotencyKey.at("", detail)
        return replace(self.context, idempotency_key=key)

    def seq(self) -> int:
        if not re.fullmatch("[0-9]{1,15}", self.path["seq"]):
            raise NoSuchEntry("An entry is named by its seq, a whole number.")
        return int(self.path["seq"])

    def document(self) -> Any:
        """The body, as JSON whatever its `Content-Type` says."""
        return read_document(self._raw_body())

    def body(self, model: type[InputT]) -> InputT:
        """Where no field is required, no body is as good as `{}`."""
        return model.read(read_document(self._raw_body(), optional=not model.needs_a_field()))

    def query(self, model: type[InputT]) -> InputT:
        try:
            raw = self.event.get("rawQueryString") or ""
            raw.encode()  # An event is JSON, which can carry a lone surrogate.
            pairs = parse_qsl(raw, keep_blank_values=True, errors="strict")
        except UnicodeError:
            raise Invalid.at("", "has a query that is not UTF-8") from None
        for name, count in Counter(name for name, _ in pairs).items():
            if count > 1:
                raise Invalid.at(pointer_to(name), "is repeated; give each parameter once")
        return model.read(dict(pairs), noun="parameter")

    def base_path(self) -> str:
        """What the caller's paths have before ours: a named stage, if there is one."""
        return self.event.raw_path.removesuffix(self.event.path)

    def _raw_body(self) -> bytes:
        body = self.event.body or ""
        if self.event.is_base64_encoded:
            return base64.b64decode(body)
        return body.encode(errors="surrogatepass")
