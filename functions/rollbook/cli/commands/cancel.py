import click

from rollbook.cli.entries import show_line
from rollbook.cli.session import Session, connected


@click.command()
@click.argument("seq", type=int)
@click.argument("reason", nargs=-1, required=True)
@connected()
def cancel(session: Session, seq: int, reason: tuple[str, ...]) -> None:
    """As GM, withdraw a call for a roll.

    \b
      rollbook cancel 31 "The guard looks away"
    """
    session.show(session.rollbook.cancel(seq, " ".join(reason)), show_line)
