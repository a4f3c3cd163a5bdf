"""Breaks between two OpenAPI documents."""

import re
from functools import reduce
from operator import getitem

from tests.releases.breaks.schemas import answer_breaks, request_breaks

_METHODS = ("get", "head", "post", "put", "patch", "delete", "options")


def openapi_breaks(old, new):
    then, now = operations(old), operations(new)
    found = list(_code_breaks(then, now))
    for route, operation in then.items():
        faults = _faults(operation, now[route]) if route in now else ["it is gone"]
        found += (f"{route}: {fault}" for fault in faults)
    return list(dict.fromkeys(found))


def operations(document):
    """By route, as in `GET /v1/campaigns/{}`, each with its references and defaults filled in."""
    found = {}
    for path, item in _inlined(document["paths"], document).items():
        for method in (method for method in _METHODS if method in item):
            parameters = [*item.get("parameters", ()), *item[method].get("parameters", ())]
            found[f"{method.upper()} {re.sub('{.*?}', '{}', path)}"] = {
                "security": document.get("security", []),
                **item[method],
                "parameters": {_label(it, path): it for it in parameters},
            }
    return found


def _inlined(value, document, within=()):
    if isinstance(value, list):
        return [_inlined(item, document, within) for item in value]
    if not isinstance(value, dict):
        return value
    rest = {name: _inlined(it, document, within) for name, it in value.items() if name != "$ref"}
    if "$ref" not in value or value["$ref"] in within:  # A schema may hold itself.
        return rest
    target = reduce(getitem, value["$ref"].split("/")[1:], document)
    return _inlined(target, document, (*within, value["$ref"])) | rest


def _label(parameter, path):
    """A caller knows a path's parameters only by their places, and headers in any letter case."""
    name = parameter["name"]
    if parameter["in"] == "path":
        name = re.findall(r"{(.*?)\+?}", path).index(name.removesuffix("+")) + 1
    return f"{parameter['in']} parameter {name.lower() if parameter['in'] == 'header' else name}"


def _faults(old, new):
    if new["operationId"] != old["operationId"]:  # Generated clients name their methods by it.
        yield f"its operationId is no longer {old['operationId']}"
    if any(way not in (new["security"] or [{}]) for way in old["security"] or [{}]):
        yield "it asks for other credentials"
    yield from _input_faults(_inputs(old), _inputs(new))
    for status, response in old["responses"].items():
        if status in new["responses"]:
            yield from _output_faults(response, new["responses"][status], status)
        elif status < "400":  # A refusal that is no longer made breaks no one.
            yield f"it no longer answers {status}"


def _inputs(operation):
    body = operation.get("requestBody", {"content": {}})
    return operation["parameters"] | {
        f"{media_type} body": content | {"required": body.get("required")}
        for media_type, content in body["content"].items()
    }


def _input_faults(old, new):
    for name, given in old.items():
        if name in new:
            yield from request_breaks(given["schema"], new[name]["schema"], name)
        else:
            yield f"{name} is gone"
    for name, given in new.items():
        if given.get("required") and not old.get(name, {}).get("required"):
            yield f"{name} is newly required"


def _output_faults(old, new, status):
    then, now = _outputs(old), _outputs(new)
    for name, output in then.items():
        at = f"{status} {name}"
        if name not in now:
            yield f"{at} is gone"
            continue
        if output.get("required") and not now[name].get("required"):
            yield f"{at} may now be absent"
        yield from answer_breaks(output.get("schema", True), now[name].get("schema", True), at)


def _outputs(response):
    headers = {f"header {name.lower()}": it for name, it in response.get("headers", {}).items()}
    return headers | {f"{name} body": it for name, it in response.get("content", {}).items()}


def _code_breaks(old, new):
    """The document gives error codes only in its descriptions of refusals, as `code`."""

    def codes(operations):
        return {
            (status, code)
            for operation in operations.values()
            for status, response in operation["responses"].items()
            if status >= "400"
            for code in re.findall(r"`(\w+)`:", response["description"])
        }

    return (f"No route answers {status} {code}" for status, code in sorted(codes(old) - codes(new)))
