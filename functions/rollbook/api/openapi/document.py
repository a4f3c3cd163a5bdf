"""Putting the document together."""

import json
import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from rollbook.api.openapi.errors import ERRORS, Error, errors
from rollbook.api.openapi.headers import HEADERS, HEADERS_OF_ERRORS, PARAMETERS
from rollbook.api.openapi.operations import OPERATIONS, TAGS, Operation
from rollbook.api.openapi.schemas import all_schemas, name_of, ref
from rollbook.api.problems import Problem, problem_of
from rollbook.api.routes import ROUTES, Route
from rollbook.inputs.model import Input, Json

_ABOUT = """\
Rollbook resolves a gaming group's rolls and keeps them in a signed log that anyone at the table \
can audit.

Requests are shown here in their tidy form. The service also reads what is plainly meant: `"4"` \
for 4, `Three_Rule` for `three-rule`, and `null` or `""` for a field left out. It refuses a field \
or a query parameter that it does not know.

Answers grow by addition. Ignore the fields, kinds and values that you do not know: \
`x-extensible-enum` lists the values that there are today.

A gateway in front of the service may answer any request with a 429 or a 5xx of its own, which is \
not a problem document. Treat it as a 503."""

_TOKENS = (
    "A key's token, `rbk.<campaign>.<key id>.<secret>`, or the deployment's admin token, which "
    "is a `gm` in every campaign."
)
_NO_BODY = {"type": "object", "additionalProperties": False, "description": "Empty, if sent."}
_ERRORS_OF_PATHS = {
    "campaign": errors(404, "no_such_campaign"),
    "key": errors(404, "no_such_key"),
    "seq": errors(404, "no_such_entry"),
    "file": errors(404, "no_such_file"),
}


@cache
def document() -> Json:
    schemas = all_schemas()
    paths: Json = {}
    for route in ROUTES:
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(route, schemas)
    queries = {name_of(each.query) for each in OPERATIONS.values() if each.query}
    refused = {error for route in ROUTES for error in _errors_of(route)}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Rollbook", "version": "1", "description": _ABOUT},
        "servers": [{"url": "/"}],
        "tags": [{"name": name, "description": about} for name, about in TAGS.items()],
        "paths": paths,
        "components": {
            "securitySchemes": {
                "token": {"type": "http", "scheme": "bearer", "description": _TOKENS}
            },
            "parameters": PARAMETERS,
            "headers": HEADERS,
            "schemas": {name: each for name, each in schemas.items() if name not in queries},
            "examples": {
                **{name: {"value": value} for name, value in _example_answers().items()},
                **{_label(each): _example_problem(each) for each in ERRORS if each in refused},
            },
        },
    }


def _id_of(route: Route) -> str:
    return route.handler_name.partition(".")[2]


def _path_parameters(route: Route) -> list[str]:
    return re.findall(r"\{(\w+)\}", route.path)


def _needs_token(route: Route) -> bool:
    return route.path.startswith("/v1/campaigns")


def _is_retryable(route: Route) -> bool:
    return OPERATIONS[_id_of(route)].creates and "campaign" in _path_parameters(route)


def _component(kind: str, name: str) -> Json:
    return {"$ref": f"#/components/{kind}/{name}"}


def _operation(route: Route, schemas: Json) -> Json:
    operation = OPERATIONS[_id_of(route)]
    names = _path_parameters(route)
    names += ["Rollbook-As"] if "campaign" in names else []
    names += ["Idempotency-Key"] if _is_retryable(route) else []
    query = schemas[name_of(operation.query)]["properties"] if operation.query else {}
    return {
        "operationId": _id_of(route),
        "tags": [operation.tag],
        "summary": operation.summary,
        "description": operation.description,
        "security": [{"token": []}] if _needs_token(route) else [],
        "parameters": [
            *(_component("parameters", name) for name in names),
            *(_query_parameter(name, field) for name, field in query.items()),
        ],
        **({"requestBody": _request_body(operation.body, operation)} if operation.body else {}),
        "responses": _successes(route, operation) | _refusals(route),
    }


def _query_parameter(name: str, field: Json) -> Json:
    schema = dict(field)
    schema |= schema.pop("anyOf", [{}])[0]  # A query has no `null`.
    description = schema.pop("description", f"Only rolls with this `{name}`.")
    return {"name": name, "in": "query", "description": description, "schema": schema}


def _request_body(model: type[Input], operation: Operation) -> Json:
    content: Json = {"schema": _NO_BODY if model is Input else ref(model)}
    if operation.examples:
        content["examples"] = {name: {"value": it} for name, it in operation.examples.items()}
    return {"required": model.needs_a_field(), "content": {"application/json": content}}


def _response(description: str, content: Json, headers: list[str]) -> Json:
    named = {name: _component("headers", name) for name in ("X-Request-Id", *headers)}
    return {"description": description, "headers": named, "content": content}


def _successes(route: Route, operation: Operation) -> Json:
    if isinstance(operation.answer, str):
        types: Json = {media_type: {} for media_type in operation.answer.split(", ")}
        return {"200": _response("The file.", types, [])} | {
            str(status): _response(description, {}, [header])
            for status, header, description in operation.bodiless
        }
    media: Json = {"schema": ref(operation.answer)}
    if _id_of(route) in _example_answers():
        media["examples"] = {"answer": _component("examples", _id_of(route))}
    content, location = {"application/json": media}, ["Location"] if operation.located else []
    if not operation.creates:
        return {"200": _response("The answer.", content, [])}
    responses = {"201": _response("Recorded.", content, location)}
    if _is_retryable(route):
        content = {"application/json": {"schema": media["schema"]}}
        description = "A retry: what the first request recorded."
        responses["200"] = _response(description, content, [*location, "Idempotent-Replayed"])
    return responses


def _errors_of(route: Route) -> Iterator[Error]:
    operation = OPERATIONS[_id_of(route)]
    yield from operation.errors + errors(500, "internal_error")
    for name in _path_parameters(route):
        yield from _ERRORS_OF_PATHS[name]
    if operation.query or not route.takes_query:
        yield from errors(422, "invalid_request")
    if operation.body:
        yield from errors(400, "not_json") + errors(413, "too_large")
    if _needs_token(route):
        yield from errors(401, "unauthenticated", "key_revoked") + errors(403, "forbidden")
        yield from errors(503, "unavailable")
        if route.function == "write":
            yield from errors(503, "contended")
    if _is_retryable(route):
        yield from errors(422, "invalid_idempotency_key", "idempotency_key_reused")


def _refusals(route: Route) -> Json:
    possible = set(_errors_of(route))
    responses = {}
    for status in sorted({error.status for error in possible}):
        found = [error for error in ERRORS if error in possible and error.status == status]
        description = "\n".join(f"- `{error.code}`: {error.meaning}" for error in found)
        examples = {error.code: _component("examples", _label(error)) for error in found}
        content = {"application/problem+json": {"schema": ref(Problem), "examples": examples}}
        responses[str(status)] = _response(description, content, HEADERS_OF_ERRORS.get(status, []))
    return responses


def _label(error: Error) -> str:
    return f"{error.status}_{error.code}"


def _example_problem(error: Error) -> Json:
    problem = problem_of(*error, request_id="Zq3xVhKcDoEEJ9w=")
    if error.status == 422:
        problem["errors"] = [{"pointer": "", "detail": error.meaning}]
    return {"value": problem}


@cache
def _example_answers() -> Json:
    """By operation: answers that the service once gave to the example requests."""
    answers: Json = json.loads(files(__package__).joinpath("answers.json").read_bytes())
    return answers
