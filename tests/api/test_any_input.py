"""No input gives a 500, or an answer that cannot be sent. None reaches the log or a header."""

import copy
import io
import json
import logging
from functools import cache

from aws_lambda_powertools import Logger
from hypothesis import given, settings
from hypothesis import strategies as st

from rollbook.api.arguments import PATH_PARAMETERS
from rollbook.api.openapi.document import document
from tests.api.contract import Checked, operations, resolved
from tests.support.api import admin_of, make_app
from tests.support.cast import DEFENDED, DRAGON, KARL, part
from tests.support.stores import MemoryStore

MARK = "zq7private"
"""In all the text that is made up here, to be looked for afterwards."""

OPERATIONS = list(operations())
SCHEMAS = document()["components"]["schemas"].values()
FIELDS = sorted({name for schema in SCHEMAS for name in schema.get("properties", ())})
EXAMPLES = [
    (method, path, example["value"])
    for method, path, operation in OPERATIONS
    for media in operation.get("requestBody", {}).get("content", {}).values()
    for example in media.get("examples", {}).values()
]

awkward = st.sampled_from("\0\n\r\x1b\"'\\/~%{}#&=+., \ud800\udfff\ufeff\u2028İß²٤🎲")
noise = st.lists(awkward | st.characters(), max_size=6).map("".join)
words = st.sampled_from(["", "4", "-1", "true", "gm", "blind", "helper", "notation", "2026-03-01"])
expressions = st.lists(st.sampled_from([*"0129d%F+-*/(){},[]#!<>=xrk.", "kh", "cs", "min"]))
texts = st.one_of(noise.map(lambda it: MARK + it), noise, words, expressions.map("".join))
numbers = st.integers(-2, 9) | st.integers() | st.floats() | st.sampled_from([2**53 - 1, 10**400])
names = st.sampled_from(FIELDS) | texts
values = st.recursive(
    st.none() | st.booleans() | numbers | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner, max_size=3),
    max_leaves=4,
)


@cache
def table():
    """A campaign with something to cite, and the service's real log."""
    log = io.StringIO()
    logger = Logger("any-input", level="DEBUG", logger_handler=logging.StreamHandler(log))
    admin = admin_of(Checked(make_app(MemoryStore(), logger=logger)))
    gm = admin.open_campaign()
    ana = gm.invite(MARK)
    gm.roll(DEFENDED)
    ana.roll(part("attacker", KARL))
    gm.roll(part("defender", DRAGON, visibility="blind"))
    return log, {"admin": admin, "gm": gm, "ana": ana}, copy.deepcopy(vars(store_of(admin)))


def store_of(seat):
    return seat.app.app.service.store


def send(who, method, path, body=None, *, query="", headers=None, **parameters):
    log, seats, saved = table()
    vars(store_of(seats[who])).update({name: copy.copy(it) for name, it in saved.items()})
    log.seek(0)
    log.truncate()
    usual = {name: each.example for name, each in PATH_PARAMETERS.items()}
    usual["key"] = seats["ana"].id
    target = path.format(**usual | parameters) + query
    answer = seats[who].send(method, target, body, headers=headers)

    assert answer.headers["X-Request-Id"] in log.getvalue()
    # A campaign's id is in `Location`: it is chosen, but from characters that are safe there.
    told = log.getvalue() + str(answer.headers).replace(f"/v1/campaigns/{MARK}", "")
    assert MARK not in told
    for secret in (seat.token.rpartition(".")[2] for seat in seats.values()):
        assert secret not in told + answer.text
    if '"token":"' in answer.text:
        assert answer.text.partition('"token":"')[2].partition('"')[0].split(".")[-1] not in told


def containers(value):
    if isinstance(value, dict | list):
        yield value
        for each in value.values() if isinstance(value, dict) else value:
            yield from containers(each)


callers = st.sampled_from(["admin", "gm", "ana"])


@settings(max_examples=300)
@given(callers, st.sampled_from(EXAMPLES), st.data())
def test_a_good_body_with_anything_changed(who, example, data):
    method, path, body = copy.deepcopy(example)
    for _ in range(data.draw(st.integers(1, 2))):
        target = data.draw(st.sampled_from(list(containers(body))))
        if isinstance(target, list):
            target.append(data.draw(values))
        else:
            name = data.draw(st.sampled_from([*target, "label"]) | names)
            target[name] = data.draw(texts | values)
    send(who, method, path, body)


@settings(max_examples=100)
@given(st.sampled_from(EXAMPLES), st.integers(0, 100), st.integers(0, 100), st.binary(max_size=8))
def test_a_good_body_with_its_bytes_damaged(example, start, length, patch):
    method, path, body = example
    raw = json.dumps(body).encode()
    send("admin", method, path, raw[:start] + patch + MARK.encode() + raw[start + length :])


@settings(max_examples=150)
@given(callers, st.sampled_from(OPERATIONS), st.data())
def test_any_query(who, operation, data):
    method, path, described = operation
    known = [
        each["name"] for each in map(resolved, described["parameters"]) if each["in"] == "query"
    ]
    name = st.sampled_from(known) | texts if known else texts
    escapes = st.binary(max_size=3).map(lambda raw: "".join(f"%{byte:02x}" for byte in raw))
    pairs = data.draw(st.lists(st.tuples(name, texts | escapes | numbers), min_size=1, max_size=2))
    send(who, method, path, query="?" + "&".join(f"{name}={value}" for name, value in pairs))


HEADERS = ["authorization", "idempotency-key", "rollbook-as", "origin", "content-type", "host"]
prefixes = st.sampled_from(
    ["", "Bearer ", "Bearer rbk.hen-ogledd.", "Bearer rbk.hen-ogledd.admin."]
)


@settings(max_examples=100)
@given(callers, st.sampled_from(EXAMPLES), st.sampled_from(HEADERS), prefixes, texts)
def test_any_header(who, example, name, prefix, text):
    send(who, *example, headers={name: prefix + text})


@settings(max_examples=150)
@given(
    callers,
    st.sampled_from(OPERATIONS),
    st.sampled_from([None, None, "HEAD", "OPTIONS", "PUT", "get", MARK]),
    st.dictionaries(st.sampled_from(list(PATH_PARAMETERS)), texts | numbers, min_size=1),
)
def test_any_path_and_method(who, operation, method, parameters):
    send(who, method or operation[0], operation[1], **parameters)
