"""Each status and code, as a problem document. `Checked` holds that no refusal writes anything."""

import ast
from dataclasses import replace

import pytest

from rollbook import refusals
from rollbook.ledger.registry import LINKS
from rollbook.refusals import ERRORS
from rollbook.store.base import Unavailable, WriteConflict
from tests.api.contract import Checked, operations
from tests.support.api import admin_of, filled_in, make_app
from tests.support.cast import DEFENDED, DRAGON, FROLON, KARL, counter, exchange, part
from tests.support.stack import ROOT

GUARDED = [(method, path) for method, path, operation in operations() if operation["security"]]


def failing(seat, monkeypatch, call, error):
    def fail(*arguments):
        raise error

    monkeypatch.setattr(seat.app.app.service.store, call, fail)


def test_a_problem_document(gm):
    answer = gm.post("rolls", FROLON | {"gimmick": -1})
    assert answer.json == {
        "type": "about:blank",
        "title": "Unprocessable Content",
        "status": 422,
        "code": "invalid_request",
        "detail": "/gimmick: must be at least 0",
        "request_id": answer.headers["X-Request-Id"],
        "errors": [{"pointer": "/gimmick", "detail": "must be at least 0"}],
    }
    assert answer.headers["X-Content-Type-Options"] == "nosniff"


@pytest.mark.parametrize(("method", "path"), GUARDED)
def test_a_bad_token_is_401_before_any_mistake_in_the_input(admin, gm, method, path):
    path = filled_in(path, campaign=gm.campaign, key=gm.id, seq=1)
    for token in (None, "guess", gm.token[:-1]):
        stranger = replace(gm, token=token)
        for target, body in ((path, None), (path, b"{"), (f"{path}?x=1", {"x": 1})):
            answer = stranger.send(method, target, body)
            answer.expect(401, "unauthenticated")
            assert answer.headers["WWW-Authenticate"] == "Bearer"


def test_a_token_says_nothing_of_other_campaigns(admin, gm):
    admin.open_campaign("rheged")
    answers = [replace(gm, campaign=name).get().expect(401) for name in ("rheged", "nowhere")]
    assert answers[0]["detail"] == answers[1]["detail"]
    replace(admin, campaign="nowhere").get().expect(404, "no_such_campaign")


def test_the_authorization_header_as_people_write_it(gm):
    for header, status in (("bearer  {} ", 200), ("{}", 401), ("Basic {}", 401), ("Bearer", 401)):
        gm.get(headers={"authorization": header.format(gm.token)}).expect(status)


def test_403(admin, gm, ana):
    blind = gm.roll(part("defender", DRAGON, visibility="blind"))
    gm.invite("Vi", "viewer").post("rolls", FROLON).expect(403, "forbidden")
    ana.post("rolls", DEFENDED).expect(403, "forbidden")
    ana.get("keys").expect(403, "forbidden")
    gm.get("/v1/campaigns").expect(403, "forbidden")
    replace(gm, acting_as=ana.id).get().expect(403, "forbidden")
    for path in ("rolls", "odds"):
        ana.post(path, exchange(KARL, blind)).expect(403, "sealed")


def test_404_and_405(gm):
    for seq in ("0", "3", "-1", "x", "1.0", "9" * 5000):
        gm.get(f"entries/{seq}").expect(404, "no_such_entry")
    for path in ("rolls", "odds"):
        gm.post(path, counter(2**53 - 1)).expect(404, "no_such_entry")
    for key in ("nobody", "admin", "x" * 5000):
        gm.send("DELETE", f"keys/{key}").expect(404, "no_such_key")
    gm.get("/v2/health").expect(404, "no_such_route")
    gm.get("/web/nothing.js").expect(404, "no_such_file")
    refused = gm.send("PUT", "rolls")
    refused.expect(405, "method_not_allowed")
    assert set(refused.headers["Allow"].split(", ")) >= {"GET", "POST"}


def test_409(admin, gm, ana):
    def conflict(path, body, code):
        admin.post(path, body).expect(409, code)

    attack, karl = gm.roll(DEFENDED)["seq"], gm.roll(part("attacker", KARL))
    answer = gm.roll(counter(attack))["seq"]
    gm.roll(exchange(karl, DRAGON))
    conflict("rolls", counter(attack), "already_countered")
    conflict("rolls", exchange(karl, DRAGON), "already_cited")
    for path in ("rolls", "odds"):
        conflict(path, counter(answer), "no_counter_due")
        conflict(path, counter(1), "not_a_roll")
    gm.post(f"entries/{attack}/void", {"reason": "Cocked die"}).expect(201)
    conflict("rolls", counter(attack), "voided")
    conflict(f"entries/{attack}/void", {"reason": "Again"}, "already_voided")
    conflict("entries/1/void", {"reason": "Start again"}, "not_a_roll")
    conflict("entries/1/unseal", None, "not_sealed")
    conflict("/v1/campaigns", {"id": gm.campaign, "name": "Twin"}, "campaign_exists")
    gm.send("DELETE", f"keys/{ana.id}").expect(200)
    conflict(f"keys/{ana.id}/token", None, "key_revoked")
    ana.get().expect(401, "key_revoked")


def test_the_422s_that_have_codes_of_their_own(gm):
    hidden_seed = gm.post("seeds/rotate", key="once").expect(201)["items"][1]["seq"]
    gm.post("rolls", FROLON, key="once").expect(422, "idempotency_key_reused")
    gm.post(f"entries/{hidden_seed}/unseal").expect(422, "confirmation_required")


@pytest.mark.parametrize(
    ("call", "error", "code"),
    [("get", Unavailable("down"), "unavailable"), ("commit", WriteConflict(), "contended")],
)
def test_503_says_when_to_try_again(gm, monkeypatch, call, error, code):
    failing(gm, monkeypatch, call, error)
    answer = gm.post("rolls", FROLON)
    answer.expect(503, code)
    assert int(answer.headers["Retry-After"]) >= 1


def test_503_when_the_master_secret_has_been_lost(gm):
    app = make_app(gm.app.app.service.store, seed=1, master_secret="another-" * 4)
    admin_of(Checked(app)).post("rolls", FROLON).expect(503, "secret_missing")


def test_a_fault_of_ours_is_a_problem_that_keeps_its_cause_for_the_log(gm, monkeypatch, caplog):
    failing(gm, monkeypatch, "get", RuntimeError("the inner cause"))
    answer = replace(gm, app=gm.app.app).get()
    answer.expect(500, "internal_error")
    assert answer.headers["Access-Control-Allow-Origin"] == "*"
    assert "the inner cause" not in answer.text
    assert "the inner cause" in caplog.text


def test_the_service_gives_no_code_that_is_not_in_the_table():
    """Each refusal is made from a row of the table, and none is given a code of its own."""
    rows = {each.__name__ for each in ERRORS}
    made = set()
    for package in ("api", "server", "service", "store", "ledger", "rules", "inputs"):
        for file in (ROOT / "functions/rollbook" / package).rglob("*.py"):
            for call in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(call, ast.Call):
                    name = ast.unparse(call.func).removesuffix(".at").removeprefix("refusals.")
                    if isinstance(getattr(refusals, name, None), type) and name != "Mistake":
                        assert "code" not in {each.arg for each in call.keywords}, file
                        made.add(name)
    assert made | {link.already.__name__ for link in LINKS.values()} == rows
