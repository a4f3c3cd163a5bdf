"""Whether one JSON Schema keeps the promises of another, however each is spelled.

Both are first brought to one form: a list of cases, each with one type and no union at its top.
So an `if` and `then` for each kind means the same as a union with a member for each.
"""

from functools import reduce
from math import inf

_LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
_UPPER_BOUNDS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
_CONTENTS = {"items": "[]", "additionalProperties": ".*", "propertyNames": " (its keys)"}
_UNREASONED = (
    *("pattern", "multipleOf", "uniqueItems", "contains", "prefixItems", "patternProperties"),
    *("dependentRequired", "dependentSchemas", "unevaluatedProperties", "not", "else"),
)
"""Constraints that are not reasoned about: in a request, any new or changed one is a break."""


def request_breaks(old, new, at):
    """The new schema must accept whatever the old one did."""
    for case in cases(old):
        yield from _against_nearest(_request_faults, case, cases(new), at)


def answer_breaks(old, new, at):
    """The new schema must still give whatever the old one did. It may add fields and cases."""
    then, now = cases(old), cases(new)
    for case in now:
        if not any(_has_type_of(case, it) for it in then):
            yield f"{at} may now be {_type(case)}"
    always = _always_there(then)
    yield from (f"{at}.{name} may now be absent" for name in sorted(always - _always_there(now)))
    for case in then:
        # Giving fewer types of plain value, such as no more nulls, breaks no one.
        if _type(case) in ("object", "array") or values(case):
            yield from _against_nearest(_answer_faults, case, now, at)


def cases(schema):
    if isinstance(schema, bool):
        return [{}] if schema else []
    for union in ("anyOf", "oneOf"):
        if union in schema:
            rest = _without(schema, union)
            return [case for it in schema[union] for case in cases(_narrowed(rest, it))]
    if "allOf" in schema:
        conditions = [it for it in schema["allOf"] if "if" in it]
        parts = [it for it in schema["allOf"] if "if" not in it]
        base = reduce(_narrowed, parts, _without(schema, "allOf"))
        each = [_narrowed(_narrowed(base, it["if"]), it["then"]) for it in conditions]
        return [case for it in each or [base] for case in cases(it)]
    if isinstance(schema.get("type"), list):
        return [schema | {"type": each} for each in schema["type"]]
    return [schema]


def values(case):
    """Those that it names, whether or not others may come."""
    if "const" in case:
        return [case["const"]]
    return case.get("enum") or case.get("x-extensible-enum") or []


def _request_faults(old, new, at):
    if new.get("enum") or "const" in new:
        lost = [value for value in values(old) or ["any value"] if value not in values(new)]
        yield from (f"{at} no longer takes {value}" for value in lost)
    tighter = [
        *(word for word in _LOWER_BOUNDS if new.get(word, -inf) > old.get(word, -inf)),
        *(word for word in _UPPER_BOUNDS if new.get(word, inf) < old.get(word, inf)),
        *(word for word in _UNREASONED if word in new and new[word] != old.get(word)),
    ]
    yield from (f"{at} has a stricter {word}" for word in tighter)
    if "default" in old and new.get("default", old["default"]) != old["default"]:
        yield f"{at} has another default"
    for name in sorted(_required(new) - _required(old)):
        yield f"{at}.{name} is newly required"
    yield from _field_faults(request_breaks, old, new, at)
    for word, step in _CONTENTS.items():
        if word in new:
            yield from request_breaks(old.get(word, True), new[word], at + step)


def _answer_faults(old, new, at):
    if values(new):
        yield from (
            f"{at} is never {value} now" for value in values(old) if value not in values(new)
        )
    for name in sorted((_required(old) - _required(new)) & _fields(new).keys()):
        yield f"{at}.{name} may now be absent"
    yield from _field_faults(answer_breaks, old, new, at)
    for word, step in _CONTENTS.items():
        if isinstance(old.get(word), dict) and (word in new or word != "propertyNames"):
            yield from answer_breaks(old[word], new.get(word, True), at + step)


def _field_faults(breaks, old, new, at):
    for name, schema in _fields(old).items():
        if name in _fields(new):
            yield from breaks(schema, _fields(new)[name], f"{at}.{name}")
        else:
            yield f"{at}.{name} is gone"


def _against_nearest(faults, old, candidates, at):
    """The faults of whichever new case comes closest to standing for the old one."""
    found = [
        list(faults(old, new, at))
        for new in candidates
        if _has_type_of(old, new) and not _is_another_member(old, new)
    ]
    tags = [f"{it['const']}" for it in (old, *_fields(old).values()) if "const" in it]
    return min(found, key=len, default=[f"{at} can no longer be {(tags or [_type(old)])[0]}"])


def _is_another_member(old, new):
    """Whether a field that tells a union's members apart, such as `kind`, rules `new` out."""
    if "const" in old:
        return bool(values(new)) and old["const"] not in values(new)
    shared = _fields(old).keys() & _fields(new).keys()
    return any(_is_another_member(_fields(old)[it], _fields(new)[it]) for it in shared)


def _has_type_of(narrow, wide):
    types = _type(narrow), _type(wide)
    return types[1] in (types[0], "anything") or types == ("integer", "number")


def _always_there(some):
    """The fields that every case has. An object with none only leaves room for later cases."""
    each = [_required(case) for case in some if _fields(case)]
    return set.intersection(*each) if each else set()


def _narrowed(schema, by):
    merged = schema | by
    if "properties" in schema and "properties" in by:
        shared = _fields(schema).keys() & _fields(by).keys()
        both = {name: _narrowed(_fields(schema)[name], _fields(by)[name]) for name in shared}
        merged["properties"] = _fields(schema) | _fields(by) | both
    return merged | {"required": sorted(_required(schema) | _required(by))}


def _without(schema, word):
    return {each: value for each, value in schema.items() if each != word}


def _type(case):
    return case.get("type", "anything")


def _fields(case):
    return case.get("properties", {})


def _required(case):
    return set(case.get("required", ()))
