"""The built package against a stock Powertools handler, and on a long log against a short one.

Both run under Lambda's runtime client, and are sent Karl's attack with a fresh Idempotency-Key.
Rollbook's comes from a player, so it checks a token and a rate limit, and fetches its secret.
"""

import json
import py_compile
import shutil
import tempfile
import uuid
from collections import defaultdict
from contextlib import ExitStack, closing
from functools import partial
from itertools import cycle, pairwise
from pathlib import Path
from py_compile import PycInvalidationMode
from statistics import median
from time import perf_counter

from rollbook.server.gateway import make_event
from rollbook.store.base import ABSENT, MAX_CHANGES, Change
from rollbook.store.sqlite import SqliteStore
from tests.artifact.runtime import PACKAGE, running
from tests.artifact.sam import sam
from tests.benchmarks.bench_odds import EVERY_TRIPLE_COUNTS, largest_exchange
from tests.benchmarks.report import Row, report, show_seconds
from tests.benchmarks.stand_in import VARIABLES, standing_in
from tests.support.api import admin_of, make_app
from tests.support.cast import ATTACK, FROLON
from tests.support.stack import ROOT, template
from tests.support.stores import MemoryStore

STOCK = Path(__file__).with_name("stock")
COLD_STARTS = 31
WARM_UP = 20
WARM_ROLLS = 400
PLAYERS = 4
SHORT, LONG = 1_000, 100_000


class Campaign:
    """A log of `entries` or a few more, made by the service, and players who take turns."""

    def __init__(self, entries):
        self.store = MemoryStore()
        gm = admin_of(make_app(self.store)).open_campaign()
        self._players = cycle([gm.invite(f"Player {number}") for number in range(PLAYERS)])
        for _ in range(entries // 25):
            gm.post("rolls/batch", {"rolls": [ATTACK] * 5 + [FROLON] * 20}).expect(201)

    def attack(self):
        player = next(self._players)
        headers = {
            "authorization": f"Bearer {player.token}",
            "content-type": "application/json",
            "idempotency-key": str(uuid.uuid4()),
        }
        path, body = f"/v1/campaigns/{player.campaign}/rolls", json.dumps(ATTACK)
        return make_event("POST", path, headers, b"") | {"body": body}

    def on_sqlite(self, file):
        store, addresses = SqliteStore(file), list(self.store.rows)
        for start in range(0, len(addresses), MAX_CHANGES):
            documents = self.store.get(addresses[start : start + MAX_CHANGES]).values()
            store.commit([Change(each.address, ABSENT, each.data) for each in documents])
        return store


def packaged_our_way(folder):
    """The stock handler in place of Rollbook, with the same libraries and bytecode."""
    package = folder / "our-way"
    shutil.copytree(PACKAGE, package)
    shutil.rmtree(package / "rollbook")
    source = shutil.copy(STOCK / "app.py", package)
    py_compile.compile(source, doraise=True, invalidation_mode=PycInvalidationMode.UNCHECKED_HASH)
    return package


def packaged_by_sam(folder):
    """The stock handler, by plain `sam build`, with the very versions that Rollbook ships."""
    shutil.copytree(STOCK, folder / "stock")
    shutil.copy(ROOT / "functions" / "requirements.txt", folder / "stock")
    function = {
        "CodeUri": "stock/",
        "Handler": "app.handler",
        "Runtime": template()["Globals"]["Function"]["Runtime"],
        "Architectures": ["arm64" if any(PACKAGE.glob("*aarch64*.so")) else "x86_64"],
    }
    resources = {"Stock": {"Type": "AWS::Serverless::Function", "Properties": function}}
    stock = {"Transform": "AWS::Serverless-2016-10-31", "Resources": resources}
    (folder / "template.json").write_text(json.dumps(stock))
    sam("build", cwd=folder)
    return folder / ".aws-sam" / "build" / "Stock"


def roll(function, event):
    answer = function(event)
    assert answer.get("statusCode") in (200, 201), answer
    assert "outcome" in answer["body"]


def cold_starts(starters, campaign):
    """For each: seconds from starting a process to its first answer, and CPU seconds."""
    samples = defaultdict(list)
    for _ in range(COLD_STARTS):
        for start in starters:
            event, began = campaign.attack(), perf_counter()
            with start() as function:
                roll(function, event)
                samples[start].append((perf_counter() - began, function.cpu_seconds()))
    return [_medians(samples[start]) for start in starters]


def warm_rolls(starters, campaigns):
    """For each: seconds a roll, CPU seconds a roll, and the most megabytes held."""
    with ExitStack() as stack:
        functions = [stack.enter_context(start()) for start in starters]
        samples = [[] for _ in functions]
        for _ in range(WARM_UP + WARM_ROLLS):
            for function, campaign, taken in zip(functions, campaigns, samples, strict=True):
                event, cpu, began = campaign.attack(), function.cpu_seconds(), perf_counter()
                roll(function, event)
                taken.append((perf_counter() - began, cpu))
        return [
            (*_medians(_each_roll(taken[WARM_UP:])), function.peak_megabytes())
            for function, taken in zip(functions, samples, strict=True)
        ]


def _each_roll(taken):
    """CPU is read before each roll, when the function is idle and its counter is up to date."""
    return [(seconds, after - cpu) for (seconds, cpu), (_, after) in pairwise(taken)]


def sqlite_rolls(campaigns, folder):
    """For each: seconds a roll in this process, on a store whose index does grow with the log."""
    with ExitStack() as stack:
        apps = [
            make_app(stack.enter_context(closing(each.on_sqlite(folder / str(seed)))), seed=seed)
            for seed, each in enumerate(campaigns, 1)
        ]
        samples = [[] for _ in apps]
        for _ in range(WARM_ROLLS):
            for app, campaign, taken in zip(apps, campaigns, samples, strict=True):
                event, began = campaign.attack(), perf_counter()
                roll(app, event)
                taken.append(perf_counter() - began)
        return list(map(median, samples))


def _medians(samples):
    return [median(column) for column in zip(*samples, strict=True)]


def compared(measure, ours, theirs, most=None, show=show_seconds):
    figure = f"{ours / theirs:.2f} ({show(ours)} against {show(theirs)})"
    return (
        Row(measure, figure, f"at most {most}", ours / theirs <= most)
        if most
        else Row(measure, figure)
    )


def show_megabytes(megabytes):
    return f"{megabytes:.0f} MB"


def rollbook(url):
    return partial(running, PACKAGE, "rollbook.api.lambda_handlers.write", url, VARIABLES)


def against_the_baseline(folder):
    campaign, packages = Campaign(SHORT), (packaged_by_sam(folder), packaged_our_way(folder))
    with standing_in(campaign.store) as (url, calls):
        stock = [partial(running, each, "app.handler", url, VARIABLES) for each in packages]
        ours, by_sam, our_way = cold_starts([rollbook(url), *stock], campaign)
        warm = warm_rolls([rollbook(url), stock[0]], [campaign] * 2)
    seconds, cpu, memory = zip(*warm, strict=True)
    rolls = COLD_STARTS + WARM_UP + WARM_ROLLS
    assert calls["TransactWriteItems"] == calls["UpdateItem"] - COLD_STARTS == rolls, calls
    assert calls["GetSecretValue"] > COLD_STARTS, calls
    return [
        compared("cold start; stock packaged our way", ours[0], our_way[0], 0.85),
        compared("its CPU", ours[1], our_way[1]),
        compared("cold start; stock packaged by sam build", ours[0], by_sam[0], 0.45),
        compared("its CPU", ours[1], by_sam[1]),
        compared("warm roll, each call answered in 5 ms", *seconds, 0.8),
        compared("CPU in a warm roll", *cpu, 1),
        compared("memory", *memory, show=show_megabytes),
    ]


def on_a_long_log(folder):
    campaigns = Campaign(LONG), Campaign(SHORT)
    on_sqlite = sqlite_rolls(campaigns, folder)
    with ExitStack() as stack:
        urls = [stack.enter_context(standing_in(each.store))[0] for each in campaigns]
        seconds, cpu, memory = zip(*warm_rolls(list(map(rollbook, urls)), campaigns), strict=True)
    return [
        compared("warm roll", *seconds, 1.1),
        compared("CPU in a warm roll", *cpu, 1.1),
        compared("memory", *memory, 1.1, show_megabytes),
        Row("memory, at most", show_megabytes(max(memory)), "under 128 MB", max(memory) < 128),
        compared("roll on SQLite, in one process", *on_sqlite, 1.1),
    ]


def the_largest_odds():
    """Through the whole handler, where the answer is copied on its way out."""
    store = MemoryStore()
    house_rules = {"pip-combat": EVERY_TRIPLE_COUNTS}
    gm = admin_of(make_app(store)).open_campaign(house_rules=house_rules)
    path, headers = f"/v1/campaigns/{gm.campaign}/odds", {"authorization": f"Bearer {gm.token}"}
    with (
        standing_in(store) as (url, _),
        running(PACKAGE, "rollbook.api.lambda_handlers.odds", url, VARIABLES) as function,
    ):
        bodies = (json.dumps(largest_exchange(pips)).encode() for pips in range(1, 7))
        answers = [function(make_event("POST", path, headers, body)) for body in bodies]
        peak = function.peak_megabytes()
    assert all(answer["statusCode"] == 200 for answer in answers)
    longest = max(len(json.dumps(answer)) for answer in answers) / 2**20
    return [
        Row("memory, at most", show_megabytes(peak), "under 128 MB", peak < 128),
        Row("longest answer", f"{longest:.3g} MB", "under 6 MB", longest < 6),
    ]


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        tables = {
            "Lambda: Rollbook against a stock handler": against_the_baseline(folder),
            f"Lambda: {LONG:,} entries against {SHORT:,}": on_a_long_log(folder),
            "Lambda: the odds of the largest exchanges": the_largest_odds(),
        }
    report(tables)


if __name__ == "__main__":
    main()
