import click

from rollbook.cli.calls import calls_to
from rollbook.cli.entries import show_entry, show_line
from rollbook.cli.session import Session, connected
from rollbook.cli.terminal import note


@click.command()
@click.option("--mine", is_flag=True, help="Only those that wait for this key.")
@click.option("--steps", is_flag=True, help="With each one's details.")
@connected()
def calls(session: Session, mine: bool, steps: bool) -> None:
    """List the open calls for rolls, oldest first."""
    rollbook = session.rollbook
    waiting = list(
        calls_to(rollbook, rollbook.campaign()["you"]["id"]) if mine else rollbook.calls()
    )
    for call in waiting:
        session.show(call, show_entry if steps else show_line)
    if not waiting:
        note("No call is waiting.")
