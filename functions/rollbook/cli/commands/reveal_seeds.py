import click

from rollbook.cli.entries import show_line
from rollbook.cli.session import Session, connected, idempotency_option
from rollbook.cli.terminal import note


@click.command()
@idempotency_option
@connected()
def reveal_seeds(session: Session, idempotency_key: str | None) -> None:
    """Reveal the seeds, so that the dice rolled so far can be checked.

    Any player may. If they were last revealed under a minute ago, it waits for the rest of that.
    """
    entries = session.rollbook.reveal_seeds(idempotency_key=idempotency_key)
    for entry in entries:
        session.show(entry, show_line)
    if not entries:
        note("Nothing has been rolled under the seeds in use, so there is nothing to reveal.")
