"""Deleting campaigns under `rollbook serve`, while another table rolls."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from statistics import quantiles
from threading import Event

from rollbook.server.data_dir import DataDir
from rollbook.service import layout
from rollbook.store.base import ABSENT, Change
from rollbook.store.sqlite import SqliteStore
from tests.benchmarks.report import Row, report, show_seconds
from tests.support.api import MASTER_SECRET, admin_of, make_app
from tests.support.cast import FROLON
from tests.support.evening import play_on
from tests.support.server import serving
from tests.support.stores import MemoryStore

SIZES = {"small": 100, "large": 100_000}
LABEL = b"Roll number"


def fill(data):
    memory = MemoryStore()
    admin = admin_of(make_app(memory))
    for campaign, entries in SIZES.items():
        play_on(admin.open_campaign(campaign), entries)
    data.create()
    data.keep(data.master_secret, MASTER_SECRET)
    addresses = list(memory.rows)
    with closing(SqliteStore(data.database)) as store:
        for start in range(0, len(addresses), 10_000):
            found = memory.get(addresses[start : start + 10_000]).values()
            store.commit([Change(each.address, ABSENT, each.data) for each in found])


def while_rolling(gm, work):
    """The seconds that `work` took, and those of each roll meanwhile. Every roll must land."""
    done = Event()

    def roll():
        times = []
        while not done.wait(0.02):
            started = time.perf_counter()
            gm.roll(FROLON)
            times.append(time.perf_counter() - started)
        return times

    with ThreadPoolExecutor(1) as pool:
        rolling, started = pool.submit(roll), time.perf_counter()
        work()
        seconds = time.perf_counter() - started
        done.set()
        return seconds, rolling.result()


def main():
    with tempfile.TemporaryDirectory() as scratch:
        data = DataDir(Path(scratch, "data"))
        fill(data)
        with (
            serving(data.path, "--no-demo") as server,
            closing(SqliteStore(data.database)) as store,
        ):
            gm, answered = admin_of(server).open_campaign(), {}
            admin_of(server).open_campaign("warming-up")

            def delete(campaign):
                started = time.perf_counter()
                admin_of(server, campaign).delete_campaign().expect(202)
                answered[campaign] = time.perf_counter() - started
                while store.get([layout.erasing(campaign, "contents")]):
                    time.sleep(0.05)

            megabytes = data.database.stat().st_size / 1e6
            _, calm = while_rolling(gm, lambda: time.sleep(5))
            delete("warming-up")
            small, beside_small = while_rolling(gm, lambda: delete("small"))
            large, beside_large = while_rolling(gm, lambda: delete("large"))
            left = sum(each.read_bytes().count(LABEL) for each in data.path.iterdir())

    def slower(percent):
        busy, usual = (quantiles(it, n=100)[percent - 1] for it in (beside_large, calm))
        return f"{busy / usual:.1f} ({show_seconds(busy)} against {show_seconds(usual)})"

    answers = " against ".join(show_seconds(answered[each]) for each in ("large", "small"))
    rows = [
        Row("the request, at 100,000 entries against 100", answers),
        Row("erasing 100,000 entries", show_seconds(large)),
        Row("another table's median roll meanwhile, against calm", slower(50)),
        Row("its p99", slower(99)),
        Row("its slowest", show_seconds(max(beside_large))),
        Row(f"erasing 100 entries, where {megabytes:.0f} MB stay", show_seconds(small)),
        Row("another table's slowest roll meanwhile", show_seconds(max(beside_small))),
        Row("labels left in the files", str(left), "0", not left),
    ]
    report({"Deleting a campaign on SQLite": rows})


if __name__ == "__main__":
    main()
