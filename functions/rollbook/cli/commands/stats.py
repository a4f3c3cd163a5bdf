from typing import TYPE_CHECKING, Any, cast

import click
from rich.console import Console

from rollbook.cli.fairness import show_figures
from rollbook.cli.filters import campaign_filters, scope_options
from rollbook.cli.session import Session, connected
from rollbook.cli.terminal import say
from rollbook.client import Stats

if TYPE_CHECKING:
    from rollbook.fairness.tally import Figures


@click.command()
@scope_options
@click.option("--cursor", help="From an earlier answer: go on to older entries.")
@connected()
def stats(session: Session, **scope: Any) -> None:
    """Count faces and outcomes, and test the dice.

    It counts the public dice that the service drew, voided ones too. Times are local.
    """
    rollbook = session.rollbook
    session.show(rollbook.stats(**campaign_filters(scope, rollbook)), _show_stats)


def _show_stats(console: Console, counted: Stats) -> None:
    covered = counted["covered"]
    stretch = f", from #{covered['first_seq']} to #{covered['last_seq']}" if covered else ""
    say(console, f"Public dice that the service drew{stretch}.")
    show_figures(console, cast("Figures", counted))
    if counted["next"]:
        console.print()
        say(
            console,
            f"Earlier rolls are not counted here. For those, add --cursor {counted['next']}; "
            "for the whole log at once, run `rollbook verify` on an export.",
        )
