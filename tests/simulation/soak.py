"""Many seeds, on every core: `python -m tests.simulation.soak --seeds 10000`."""

import time
import traceback
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import click

from tests.simulation.run import DELETION, INVITES, PLAY, simulate

_FAILURES_SHOWN = 3
_STORIES = {story.name: story for story in (PLAY, INVITES, DELETION)}
_EVERY = {PLAY: 1, INVITES: 5, DELETION: 5}
"""Each story is run on the seeds that are multiples of this."""


def tally(history):
    """What a run met with."""
    met = Counter(history.world.table.seen, entries=len(history.log))
    met.update(f"kind {entry['kind']}" for entry in history.log)
    for each in history.exchanges:
        answer = each.answer
        code = answer.json["code"] if answer.status >= 400 else each.ask.method
        met.update(["requests", f"{answer.status} {code}"])
        if answer.status == 401 and "reason" in answer.json:
            met[f"reason {answer.json['reason']}"] += 1
    met.update(_secrets_and_settings(history.log))
    met.update(_races(history.writes))
    met.update(_joins(history.writes))
    met.update(_deletions(history.writes))
    return met


def _secrets_and_settings(log):
    for entry in log:
        request = entry["body"].get("request", {})
        if rule := entry["body"].get("players_roll"):
            yield f"players_roll {rule}"
        if "secret_sides" in request:
            yield f"secret sides {len(request['secret_sides'])}"
            if "counter_to" in request:
                yield "secret counterattack"


def _races(writes):
    """Between requests that each got as far as sending a commit."""
    closings = defaultdict(list)
    for each in writes:
        sent = [commit.entries[-1]["body"] for commit in each.commits if commit.entries]
        if len({str(body.get("request", {}).get("sheets")) for body in sent}) > 1:
            yield "sheet changed under a roll"
        if len({body["draw"]["commitment"] for body in sent if "draw" in body}) > 1:
            yield "seeds rotated under a roll"
        if each.ask.path == "seeds/reveal" and sent and not each.written:
            yield "reveal overtaken"
        call, _, verb = each.ask.path.rpartition("/")
        if sent and verb in ("answer", "cancel"):
            closings[call].append((verb, each.ask.key))
    for rivals in closings.values():
        verbs = Counter(verb for verb, _ in set(rivals))
        if verbs["answer"] > 1:
            yield "call answered twice at once"
        if len(verbs) > 1:
            yield "call answered and cancelled at once"


def _joins(writes):
    for each in (it for it in writes if it.ask.path == "join"):
        if each.answer.status == 200:
            yield "join replayed"
        if each.answer.status == 401 and any(commit.entries for commit in each.commits):
            yield f"join overtaken: {each.answer.json.get('reason', each.answer.json['code'])}"


def _deletions(writes):
    for each in writes:
        if each.answer.status == 410 and any(commit.entries for commit in each.commits):
            yield "write overtaken by the deletion"
        if each.ask.path.startswith("?confirm") and each.answer.status == 503 and each.written:
            yield "deleted, and not told"


def _try(seed, only):
    stories = [_STORIES[only]] if only else [it for it in _EVERY if seed % _EVERY[it] == 0]
    try:
        return seed, sum((tally(simulate(seed, story)) for story in stories), Counter()), None
    except Exception:
        return seed, Counter(), traceback.format_exc()


@click.command()
@click.option("--seeds", type=click.IntRange(1), default=10_000, show_default=True)
@click.option("--first", default=0, help="The first seed. To replay one: --first SEED --seeds 1.")
@click.option("--only", type=click.Choice(list(_STORIES)), help="Run this story on every seed.")
def soak(seeds, first, only):
    """Run the simulation, and exit 1 if any seed breaks an invariant."""
    if not __debug__:
        raise click.ClickException("The invariants are assertions, which -O turns off.")
    started, met, failures = time.monotonic(), Counter(), {}
    with ProcessPoolExecutor() as pool:
        runs = pool.map(partial(_try, only=only), range(first, first + seeds), chunksize=20)
        with click.progressbar(runs, length=seeds, label=f"{seeds:,} seeds") as progress:
            for seed, counts, failure in progress:
                met += counts
                if failure:
                    failures[seed] = failure
    for name, count in sorted(met.items()):
        click.echo(f"{count:>10,}  {name}")
    for failure in list(failures.values())[:_FAILURES_SHOWN]:
        click.echo(f"\n{failure}", err=True)
    if failures:
        raise click.ClickException(f"These seeds failed: {', '.join(map(str, failures))}")
    click.echo(f"Every invariant held, in {time.monotonic() - started:.0f} s.")


if __name__ == "__main__":
    soak()
