"""The parameters of paths and the headers, which no model describes."""

from rollbook.api.arguments import IDEMPOTENCY_KEY, PATH_PARAMETERS
from rollbook.inputs.fields import ID_SCHEMA
from rollbook.inputs.model import Json

_TEXT = {"type": "string"}
_POSITIVE = {"type": "integer", "minimum": 1}


def _parameter(place: str, name: str, description: str, schema: Json, **more: object) -> Json:
    described = {"description": description, "schema": schema, **more}
    return {name: {"name": name, "in": place, "required": place == "path", **described}}


def _header(name: str, description: str, schema: Json = _TEXT) -> Json:
    return {name: {"description": description, "required": True, "schema": schema}}


PARAMETERS = {
    **{
        name: _parameter("path", name, it.description, it.schema, example=it.example)[name]
        for name, it in PATH_PARAMETERS.items()
    },
    **_parameter(
        "header",
        "Rollbook-As",
        "With the admin token: act as the key with this id, in every respect.",
        ID_SCHEMA,
    ),
    **_parameter(
        "header",
        "Idempotency-Key",
        "Makes a retry safe: the same key and request give the first answer again, as a 200. "
        "It is also a roll's nonce, and is recorded, so make it random and put no secret in it.",
        {"type": "string", "pattern": f"^{IDEMPOTENCY_KEY.pattern}$"},
    ),
}

NONCE = "Nonce"
"""The same header, where it is required."""
PARAMETERS[NONCE] = PARAMETERS["Idempotency-Key"] | {"required": True}

HEADERS = {
    **_header("X-Request-Id", "Finds this request in the service's log."),
    **_header("Location", "The path at which to read what was made."),
    **_header("Idempotent-Replayed", "Nothing new was written.", _TEXT | {"const": "true"}),
    **_header("ETag", "Names this version of the file."),
    **_header("Retry-After", "Seconds to wait before trying again.", _POSITIVE),
    **_header("WWW-Authenticate", "`Bearer`."),
}

HEADERS_OF_ERRORS = {401: ["WWW-Authenticate"], 429: ["Retry-After"], 503: ["Retry-After"]}
