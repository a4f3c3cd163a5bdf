import click

from rollbook.cli.calls import calls_to
from rollbook.cli.entries import show_in_log
from rollbook.cli.session import Session, connected
from rollbook.cli.terminal import note


@click.command()
@click.option("--mine", is_flag=True, help="Only the calls that you are to answer.")
@click.option("--steps", is_flag=True, help="Show each call's details.")
@connected()
def calls(session: Session, mine: bool, steps: bool) -> None:
    """List the open calls for rolls, oldest first."""
    rollbook = session.rollbook
    waiting = list(
        calls_to(rollbook, rollbook.campaign()["you"]["id"]) if mine else rollbook.calls()
    )
    for call in waiting:
        show_in_log(session, call, steps=steps)
    if not waiting:
        note("No call is waiting.")
