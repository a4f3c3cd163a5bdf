from collections.abc import Iterable
from itertools import islice, takewhile
from typing import Any

import click

from rollbook.cli.entries import show_in_log
from rollbook.cli.failures import Failure
from rollbook.cli.filters import Filters, campaign_filters, matches, scope_options
from rollbook.cli.session import Session, connected
from rollbook.cli.terminal import note
from rollbook.client import Entry, Rollbook


@click.command()
@scope_options
@click.option("--system", metavar="GAME", help="One that `rollbook systems` lists.")
@click.option("--outcome", help="Such as critical-hit. `rollbook systems GAME` lists them.")
@click.option(
    "-n",
    "--limit",
    type=click.IntRange(0, 10**9),
    default=20,
    metavar="N",
    help="How many of the latest to show. By default, 20.",
)
@click.option("--all", "everything", is_flag=True, help="Show all, from the first.")
@click.option(
    "-f", "--follow", is_flag=True, help="Then show new entries as they come, until Ctrl-C."
)
@click.option("--poll", is_flag=True, help="Follow by asking each second, with no WebSocket.")
@click.option("--steps", is_flag=True, help="Show the dice and the working.")
@connected()
def log(
    session: Session,
    limit: int,
    everything: bool,
    follow: bool,
    poll: bool,
    steps: bool,
    **flags: Any,
) -> None:
    """Show the latest entries, the newest last.

    With any filter, it shows the rolls that match them all. Times are local.
    """
    if poll and not follow:
        raise Failure("--poll is a way to follow. Give --follow too.")
    rollbook = session.rollbook
    filters = campaign_filters(flags, rollbook)
    # The past ends at this head and the feed starts there, so nothing is missed or shown twice.
    head = rollbook.campaign()["head"]["seq"]
    past: Iterable[Entry]
    if not filters:
        past = rollbook.entries(after=0 if everything else max(0, head - limit))
    elif everything:
        past = rollbook.rolls(**filters, order="asc")
    else:
        past = _latest_rolls(rollbook, filters, head, limit)

    shown = 0
    for entry in takewhile(lambda entry: entry["seq"] <= head, past):
        show_in_log(session, entry, steps=steps)
        shown += 1
    if follow:
        for entry in rollbook.follow(after=head, socket=False if poll else None):
            if not filters or matches(entry, filters):
                show_in_log(session, entry, steps=steps)
    elif filters and limit and not shown:
        note("No roll matches.")


def _latest_rolls(rollbook: Rollbook, filters: Filters, head: int, limit: int) -> list[Entry]:
    found = (entry for entry in rollbook.rolls(**filters) if entry["seq"] <= head)
    latest = list(islice(found, limit + 1))
    if 0 < limit < len(latest):
        note(f"These are the last {limit:,} that match; --all shows the earlier ones too.")
    return latest[:limit][::-1]
