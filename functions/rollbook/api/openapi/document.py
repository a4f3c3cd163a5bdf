"""Putting the document together."""

import json
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from rollbook import refusals
from rollbook.api.arguments import PATH_PARAMETERS
from rollbook.api.openapi.headers import HEADERS, HEADERS_OF_ERRORS, NONCE, PARAMETERS
from rollbook.api.openapi.names import name_of, ref
from rollbook.api.openapi.schemas import all_schemas
from rollbook.api.problems import Problem, problem_of
from rollbook.api.route import Route
from rollbook.api.routes import all_routers, all_routes
from rollbook.inputs.model import Input, Json
from rollbook.refusals import ERRORS, Refusal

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


@cache
def document() -> Json:
    routes, schemas = all_routes(), all_schemas()
    paths: Json = {}
    for route in routes:
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(route, schemas)
    queries = {name_of(route.query) for route in routes if route.query}
    refused = {error for route in routes for error in _errors_of(route)}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Rollbook", "version": "1", "description": _ABOUT},
        "servers": [{"url": "/"}],
        "tags": [{"name": it.tag, "description": it.about} for it in all_routers() if it.about],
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


def _component(kind: str, name: str) -> Json:
    return {"$ref": f"#/components/{kind}/{name}"}


def _operation(route: Route, schemas: Json) -> Json:
    names = list(route.path_parameters)
    names += ["Rollbook-As"] if "campaign" in names and route.who else []
    if route.takes_idempotency_key:
        names.append(NONCE if route.declared.get("needs_idempotency_key") else "Idempotency-Key")
    query = schemas[name_of(route.query)]["properties"] if route.query else {}
    whom = f"For {route.who.in_words}. " if route.who else ""
    return {
        "operationId": route.name,
        "tags": [route.tag],
        "summary": route.declared["summary"],
        "description": whom + " ".join((route.handler.__doc__ or "").split()),
        "security": [{"token": []}] if route.who else [],
        "parameters": [
            *(_component("parameters", name) for name in names),
            *(_query_parameter(name, field) for name, field in query.items()),
        ],
        **({"requestBody": _request_body(route, route.body.model)} if route.body else {}),
        "responses": _successes(route) | _refusals(route),
    }


def _query_parameter(name: str, field: Json) -> Json:
    schema = dict(field)
    schema |= schema.pop("anyOf", [{}])[0]  # A query has no `null`.
    description = schema.pop("description", f"Only rolls with this `{name}`.")
    return {"name": name, "in": "query", "description": description, "schema": schema}


def _request_body(route: Route, model: type[Input]) -> Json:
    content: Json = {"schema": _NO_BODY if model is Input else ref(model)}
    if examples := route.declared.get("examples"):
        content["examples"] = {name: {"value": it} for name, it in examples.items()}
    return {"required": model.needs_a_field(), "content": {"application/json": content}}


def _response(description: str, content: Json, headers: list[str]) -> Json:
    named = {name: _component("headers", name) for name in ("X-Request-Id", *headers)}
    return {"description": description, "headers": named, "content": content}


def _successes(route: Route) -> Json:
    if file := route.declared.get("file"):
        return {"200": _response("The file.", {each: {} for each in file.media_types}, [])} | {
            str(status): _response(description, {}, [header])
            for status, header, description in file.bodiless
        }
    media: Json = {"schema": ref(route.answer)}
    if route.name in _example_answers():
        media["examples"] = {"answer": _component("examples", route.name)}
    content = {"application/json": media}
    location = ["Location"] if "location" in route.declared else []
    if not route.creates:
        return {str(route.status): _response("The answer.", content, location)}
    if successes := route.declared.get("successes"):
        return {str(status): _response(it, content, location) for status, it in successes.items()}
    responses = {"201": _response("Recorded.", content, location)}
    if route.takes_idempotency_key:
        content = {"application/json": {"schema": media["schema"]}}
        description = "A retry: what the first request recorded."
        responses["200"] = _response(description, content, [*location, "Idempotent-Replayed"])
    return responses


def _errors_of(route: Route) -> Iterator[type[Refusal]]:
    yield from (*route.declared.get("errors", ()), refusals.InternalError)
    yield from (PATH_PARAMETERS[name].not_found for name in route.path_parameters)
    if not route.declared.get("ignores_query"):
        yield refusals.Invalid
    if route.body:
        yield from (refusals.NotJson, refusals.TooLarge)
    if route.who:
        yield from (refusals.Unauthenticated, refusals.TokenRevoked, refusals.Forbidden)
    if route.who and "campaign" in route.path_parameters:
        yield refusals.CampaignDeleted
    if route.who or route.function == "write":
        yield from (refusals.Busy, refusals.TimedOut, refusals.ClockInDoubt)
    if route.function == "write":
        yield refusals.Contended
    if route.declared.get("costly"):
        yield refusals.RateLimited
    if route.takes_idempotency_key:
        yield from (refusals.InvalidIdempotencyKey, refusals.IdempotencyKeyReused)


def _refusals(route: Route) -> Json:
    possible = set(_errors_of(route))
    responses = {}
    for status in sorted({error.status for error in possible}):
        found = [error for error in ERRORS if error in possible and error.status == status]
        description = "\n".join(f"- `{error.default_code}`: {error.__doc__}" for error in found)
        examples = {error.default_code: _component("examples", _label(error)) for error in found}
        content = {"application/problem+json": {"schema": ref(Problem), "examples": examples}}
        responses[str(status)] = _response(description, content, HEADERS_OF_ERRORS.get(status, []))
    return responses


def _label(error: type[Refusal]) -> str:
    return f"{error.status}_{error.default_code}"


def _example_problem(error: type[Refusal]) -> Json:
    detail = (error.__doc__ or "").replace("`", "")
    problem = problem_of(error.status, error.default_code, detail, request_id="Zq3xVhKcDoEEJ9w=")
    if issubclass(error, refusals.Invalid):
        problem["errors"] = [{"pointer": "", "detail": detail}]
    if error is refusals.CampaignDeleted:
        problem |= _example_answers()["delete_campaign"]
    return {"value": problem}


@cache
def _example_answers() -> Json:
    """By operation: what the service answers to `events/`. `make docs` writes the file."""
    answers: Json = json.loads(files(__package__).joinpath("answers.json").read_bytes())
    return answers
