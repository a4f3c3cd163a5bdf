"""Real `rollbook serve` processes: killed, sharing a file, and out of disk."""

import resource
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace

import pytest

from tests.faults.load import hashes_answered, hashes_logged, load, rolling
from tests.support.api import Seat, admin_of
from tests.support.audit import verified
from tests.support.cast import FROLON
from tests.support.server import serving


def wait_for(outcomes, count):
    give_up = time.monotonic() + 60
    while len(outcomes) < count:
        assert time.monotonic() < give_up, outcomes[-5:]
        time.sleep(0.005)


def test_a_kill_during_load_loses_no_answered_roll(tmp_path):
    with serving(tmp_path / "data", "--no-demo") as server:
        gm = admin_of(server).open_campaign()
        with load([server.url] * 8, rolling(gm)) as outcomes:
            wait_for(outcomes, 50)
            server.process.kill()
    assert {each.status for each in outcomes} == {201, None}

    with serving(tmp_path / "data", "--no-demo") as server:
        gm = replace(gm, app=server)
        survivors = hashes_logged(gm.read_all("rolls?limit=500"))
        assert hashes_answered(outcomes).items() <= survivors.items()
        for key in (each.key for each in outcomes if each.status is None):
            gm.post("rolls", FROLON, key=key).expect(200 if key in survivors else 201)
        assert set(hashes_logged(gm.read_all("rolls?limit=500"))) == {each.key for each in outcomes}
        gm.post("seeds/rotate").expect(201)
        verified(gm)


def test_two_servers_start_together_on_an_empty_folder_and_keep_one_log(tmp_path):
    with ExitStack() as stack:
        with ThreadPoolExecutor() as pool:
            one, other = pool.map(stack.enter_context, [serving(tmp_path / "data") for _ in "12"])
        gm, gm_at_other = Seat(one, other.demo_token, "demo"), Seat(other, one.demo_token, "demo")
        assert gm.read("/.well-known/jwks.json") == gm_at_other.read("/.well-known/jwks.json")

        with load([one.url, other.url] * 4, rolling(gm)) as outcomes:
            wait_for(outcomes, 100)
        assert {each.status for each in outcomes} == {201}
        assert hashes_answered(outcomes) == hashes_logged(gm_at_other.read_all("rolls?limit=500"))

        duplicates = (gm, replace(gm, app=other))
        with ThreadPoolExecutor() as pool:
            answers = list(
                pool.map(lambda seat: seat.post("rolls", FROLON, key="duplicate"), duplicates)
            )
        assert sorted(answer.status for answer in answers) == [200, 201]
        assert answers[0].json == answers[1].json
        gm_at_other.post("seeds/rotate").expect(201)
        verified(gm)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux's prlimit")
def test_a_full_disk_is_a_503_that_passes_once_there_is_room(tmp_path):
    with serving(tmp_path / "data", "--no-demo") as server:
        gm = admin_of(server).open_campaign()
        pid = server.process.pid
        roomy = resource.prlimit(pid, resource.RLIMIT_FSIZE)
        largest = max(file.stat().st_size for file in (tmp_path / "data").iterdir())
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (largest + 100_000, roomy[1]))

        rolled = []
        while (answer := gm.post("rolls", FROLON, key=f"try-{len(rolled)}")).status == 201:
            rolled.append(answer.json)
            assert len(rolled) < 100
        answer.expect(503, "unavailable")
        assert answer.headers["Retry-After"]
        assert gm.read_all("rolls?order=asc") == rolled != []
        assert gm.post("rolls", FROLON, key="try-0").expect(200) == rolled[0]

        resource.prlimit(pid, resource.RLIMIT_FSIZE, roomy)
        rolled.append(gm.roll(FROLON, key=f"try-{len(rolled)}"))

    with serving(tmp_path / "data", "--no-demo") as server:
        gm = replace(gm, app=server)
        assert gm.read_all("rolls?order=asc") == rolled
        verified(gm)
