from dataclasses import replace

import pytest

from rollbook.api.cors import read_origins
from tests.api.contract import operations, resolved
from tests.support.api import admin_of, filled_in, make_app
from tests.support.cast import FROLON
from tests.support.stores import MemoryStore

VTT = "https://vtt.example.com"


def listed(answer, header):
    return set(answer.headers[header].lower().split(", "))


def answers_to(gm, origin):
    """One of each kind that a plugin meets."""
    headers = {"origin": origin}
    answers = [
        gm.post("rolls", FROLON, headers=headers),
        replace(gm, token=None).send("OPTIONS", "rolls", headers=headers),
        gm.post("rolls", b"{", headers=headers),
        replace(gm, token=None).get(headers=headers),
        gm.get("/v1/campaigns", headers=headers),
        gm.get("/nowhere", headers=headers),
        gm.send("PUT", "rolls", headers=headers),
        gm.post("entries/1/unseal", headers=headers),
        gm.post("rolls", b" " * 70_000, headers=headers),
        gm.post("rolls", {}, headers=headers),
    ]
    assert [each.status for each in answers] == [201, 204, 400, 401, 403, 404, 405, 409, 413, 422]
    return answers


@pytest.mark.parametrize("origin", [VTT, "null", None])
def test_by_default_any_origin_may_read_any_answer(gm, origin):
    for answer in answers_to(gm, origin):
        assert answer.headers["Access-Control-Allow-Origin"] == "*"
        assert "Access-Control-Allow-Credentials" not in answer.headers


@pytest.mark.parametrize(
    ("origin", "allowed"),
    [(VTT, VTT), (VTT + ".example.net", None), ("http://vtt.example.com", None), (None, None)],
)
def test_a_list_of_origins_admits_those_alone(origin, allowed):
    app = make_app(MemoryStore(), allowed_origins=["http://localhost:30000", VTT])
    for answer in answers_to(admin_of(app).open_campaign(), origin):
        assert answer.headers.get("Access-Control-Allow-Origin") == allowed
        assert answer.headers["Vary"] == "Origin"


def test_a_preflight_needs_no_token_or_storage_and_allows_what_the_route_takes():
    store = MemoryStore()
    browser = replace(admin_of(make_app(store)), token=None)
    for method, path, operation in operations():
        target = filled_in(path, campaign="hen-ogledd")
        headers = {"origin": VTT, "access-control-request-method": method}
        answer = browser.send("OPTIONS", f"{target}?limit=1", headers=headers)
        parameters = map(resolved, operation["parameters"])
        sent = {each["name"].lower() for each in parameters if each["in"] == "header"}
        sent |= {"authorization", "content-type"}
        assert (answer.status, answer.text) == (204, "")
        assert method.lower() in listed(answer, "Access-Control-Allow-Methods")
        assert sent <= listed(answer, "Access-Control-Allow-Headers")
        assert int(answer.headers["Access-Control-Max-Age"]) > 0
    assert not store.counts


def test_a_plugin_may_read_every_documented_header(gm):
    documented = {
        name.lower()
        for _, _, operation in operations()
        for response in operation["responses"].values()
        for name in response["headers"]
    } - {"etag", "www-authenticate"}  # These two are for the browser itself.
    for answer in answers_to(gm, VTT):
        assert documented <= listed(answer, "Access-Control-Expose-Headers")


def test_the_setting_is_read_as_people_write_it():
    setting = " https://VTT.example.com/, http://localhost:30000 ,"
    assert read_origins(setting) == [VTT, "http://localhost:30000"]
