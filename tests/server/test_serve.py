import io
import json
import shutil
import socket
import stat
import subprocess
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import boto3
import pytest
from moto.server import ThreadedMotoServer
from websockets.sync.client import connect

from rollbook.server import connection, workers
from tests.support.api import Seat, admin_of, make_app
from tests.support.audit import verified
from tests.support.cast import FROLON, fight
from tests.support.server import ROLLBOOK, listening, serving
from tests.support.stack import ROOT, create_table
from tests.support.stores import MemoryStore

needs_curl = pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")


@pytest.fixture
def data(tmp_path):
    return tmp_path / "my data"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("shared") / "data") as running:
        yield running


def demo_gm(server):
    return Seat(server, server.demo_token, "demo")


def fails_to_start(*arguments):
    done = subprocess.run(
        [ROLLBOOK, "serve", *arguments], capture_output=True, text=True, timeout=30
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    return done.stderr


@needs_curl
def test_the_printed_command_rolls_karls_attack_and_a_kill_does_not_lose_it(data):
    with serving(data, env={"ROLLBOOK_ADMIN_TOKEN": ""}) as first:
        pasted = first.banner[first.banner.index("curl") :]
        entry = json.loads(subprocess.check_output(pasted, shell=True))
    assert entry["explanation"]["summary"].startswith("Karl attacks Dragon")
    assert [len(group["faces"]) for group in entry["body"]["dice"][:2]] == [8, 9]
    assert {stat.S_IMODE(file.stat().st_mode) for file in data.iterdir()} == {0o600}

    with serving(data, env={"ROLLBOOK_ADMIN_TOKEN": ""}) as second:
        assert second.demo_token == first.demo_token
        admin = Seat(second, (data / "admin-token").read_text().strip(), "demo")
        assert admin.read("rolls")["items"] == [entry]
        admin.post("seeds/rotate").expect(201)
        assert verified(admin).rolls["redrawn"] == 1


def test_it_listens_on_loopback_and_takes_the_admin_token_from_the_environment(server):
    assert server.url.startswith("http://127.0.0.1:")
    assert [each["id"] for each in admin_of(server).read_all("/v1/campaigns")] == ["demo"]


def test_head_is_get_without_the_body(server):
    answer = demo_gm(server).send("HEAD", "/v1/health")
    assert (answer.status, answer.text) == (200, "")


@pytest.mark.parametrize("size", [70_000, 3_000_000])
def test_a_large_body_is_heard_out_and_refused(server, size):
    demo_gm(server).post("rolls", b" " * size).expect(413, "too_large")


def raw_answer(server, request):
    with socket.create_connection(("127.0.0.1", server.url.rpartition(":")[2]), timeout=10) as link:
        link.sendall(request.encode())
        head, _, body = link.makefile("rb").read().decode().partition("\r\n\r\n")
    return head, json.loads(body)


def test_an_enormous_body_is_refused_before_it_is_sent(server):
    request = f"POST /v1/campaigns/demo/rolls HTTP/1.1\r\nContent-Length: {2**40}\r\n\r\n"
    head, problem = raw_answer(server, request)
    assert (problem["status"], problem["code"]) == (413, "too_large")
    assert "Access-Control-Allow-Origin: *" in head


def test_a_query_with_accents_that_curl_left_unescaped(server):
    seq = demo_gm(server).roll(FROLON | {"actor": "Zoë"})["seq"]
    request = "GET /v1/campaigns/demo/rolls?actor=zoë HTTP/1.0\r\nAuthorization: Bearer {}\r\n\r\n"
    _, page = raw_answer(server, request.format(server.demo_token))
    assert [entry["seq"] for entry in page["items"]] == [seq]


def test_a_client_that_has_stopped_sending_still_gets_its_answer(server):
    body, bearer = json.dumps(FROLON), f"Authorization: Bearer {server.demo_token}"
    head = f"POST /v1/campaigns/demo/rolls HTTP/1.1\r\n{bearer}\r\nContent-Length: {len(body)}"
    with socket.create_connection(("127.0.0.1", server.url.rpartition(":")[2]), timeout=10) as link:
        link.sendall(f"{head}\r\n\r\n{body}".encode())
        link.shutdown(socket.SHUT_WR)
        assert link.makefile("rb").read().startswith(b"HTTP/1.1 201")


def test_a_callers_reads_queue_for_a_while_and_hold_up_no_roll_or_other_caller(monkeypatch):
    monkeypatch.setattr(workers, "QUEUE_SECONDS", 0.05)
    store, inside, release = MemoryStore(), threading.Event(), threading.Event()
    read = store.range

    def stalling(*bounds, **options):
        inside.set()
        release.wait(20)
        return read(*bounds, **options)

    store.range = stalling
    with listening(make_app(store)) as server, ThreadPoolExecutor() as pool:
        gm = admin_of(server).open_campaign()
        ana = gm.invite("Ana")
        first = pool.submit(ana.read, "entries")
        assert inside.wait(20)
        ana.get().expect(503, "timed_out")
        assert ana.roll(FROLON)["seq"] == gm.read()["head"]["seq"]
        release.set()
        assert first.result()["items"]
        ana.read()


def test_idle_connections_do_not_shut_others_out(server):
    address = ("127.0.0.1", server.url.rpartition(":")[2])
    with ExitStack() as stack:
        for _ in range(200):
            stack.enter_context(socket.create_connection(address, timeout=10))
        assert raw_answer(server, "GET /v1/health HTTP/1.0\r\n\r\n")[1] == {"status": "ok"}


def test_a_connection_that_says_nothing_is_closed_but_not_a_socket(monkeypatch):
    monkeypatch.setattr(connection, "IDLE_SECONDS", 0.2)
    app = make_app(MemoryStore())
    gm = admin_of(app).open_campaign()
    with listening(app) as server:
        address = gm.post("feed", headers={"host": server.url.removeprefix("http://")}).json["url"]
        with connect(address, proxy=None) as feed:
            port = server.url.rpartition(":")[2]
            with socket.create_connection(("127.0.0.1", port), timeout=20) as link:
                link.sendall(b"GET /v1/hea")
                assert link.recv(1) == b""
            assert gm.roll(FROLON)["seq"] == json.loads(feed.recv(timeout=20))["seq"]


def test_costly_requests_are_answered_and_logged_by_another_process(data):
    with serving(data, "--feed-url", " HTTPS://Dice.example/at/v1/feed/") as server:
        gm = demo_gm(server)
        assert gm.post("feed").json["url"].startswith("wss://dice.example/at/v1/feed?ticket=")
        answers = [gm.post("odds", FROLON), gm.get("stats"), gm.get("review")]
        assert [each.status for each in answers] == [200] * 3
    log = data.with_name("server.log").read_text()
    assert all(each.headers["X-Request-Id"] in log for each in answers)
    assert "ticket" not in log


def test_a_port_in_use_is_said_plainly(server, data):
    port = server.url.rpartition(":")[2]
    assert f"port {port}: Address already in use" in fails_to_start("--data", data, "--port", port)


def test_a_lost_master_secret_is_not_quietly_replaced(data):
    with serving(data):
        (data / "master-secret").unlink()
    assert "master-secret is missing" in fails_to_start("--data", data)


def test_it_can_be_pointed_at_a_dynamodb_table(data):
    moto = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    moto.start()
    try:
        endpoint = "http://{}:{}".format(*moto.get_host_and_port())
        dynamodb = boto3.client("dynamodb", endpoint_url=endpoint)
        table = create_table(dynamodb, "served")
        with serving(data, "--table", table, env={"AWS_ENDPOINT_URL": endpoint}) as server:
            entry = demo_gm(server).roll(FROLON)
        key = {"pk": {"S": "campaign#demo"}, "sk": {"S": f"entry#{entry['seq']:012}"}}
        assert (
            entry["signature"] in dynamodb.get_item(TableName=table, Key=key)["Item"]["data"]["S"]
        )
        assert not list(data.glob("*.sqlite3"))
        dynamodb.delete_table(TableName=table)
    finally:
        moto.stop()


def test_a_built_wheel_works_away_from_the_checkout(tmp_path, data):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site := tmp_path / "site")
    page = site / "rollbook/web/console/shell/index.html"
    page.write_text(page.read_text(encoding="utf-8") + "<!-- from the wheel -->", encoding="utf-8")

    with serving(data, env={"PYTHONPATH": str(site)}, cwd=tmp_path) as server:
        gm = demo_gm(server)
        assert gm.get("/").text.endswith("<!-- from the wheel -->")
        assert gm.roll(fight("karl", "dragon"))["body"]["result"]["defender"]["rolled"]
        for path in ("/web/rollbook.js", "/v1/openapi.json", "/plugins/owlbear/manifest.json"):
            assert gm.get(path).status == 200
        module = gm.read("/plugins/foundry/module.json")
        download = zipfile.ZipFile(io.BytesIO(server.http.get(module["download"]).content))
        assert set(download.namelist()) > set(module["esmodules"])
