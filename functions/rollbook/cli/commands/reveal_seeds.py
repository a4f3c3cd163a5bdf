from functools import partial

import click

from rollbook.cli.entries import show_line
from rollbook.cli.session import Session, connected, idempotency_option
from rollbook.cli.terminal import note
from rollbook.client import RateLimited


@click.command()
@idempotency_option
@connected()
def reveal_seeds(session: Session, idempotency_key: str | None) -> None:
    """Reveal the seeds, so that the dice rolled so far can be checked.

    Any player may. If they were last revealed under a minute ago, it waits for the rest of that.
    """
    reveal = partial(session.rollbook.reveal_seeds, idempotency_key=idempotency_key)
    try:
        entries = reveal(wait=False)
    except RateLimited as refusal:
        seconds = refusal.retry_after or 0
        note(f"Seeds can be revealed only once a minute. Waiting {seconds:.0f} s.")
        entries = reveal()
    for entry in entries:
        session.show(entry, show_line)
    if not entries:
        note("Nothing has been rolled under the seeds in use, so there is nothing to reveal.")
