import click

from rollbook.cli.entries import show_line, warnings_of
from rollbook.cli.session import Session, connected
from rollbook.cli.terminal import warn


@click.command()
@click.argument("seq", type=int)
@click.argument("reason", nargs=-1, required=True)
@connected()
def void(session: Session, seq: int, reason: tuple[str, ...]) -> None:
    """Void a roll. It stays in the log, marked.

    \b
      rollbook void 12 "Rolled out of turn"
    """
    entry = session.rollbook.void(seq, " ".join(reason))
    session.show(entry, show_line)
    if session.as_json:  # Otherwise they are under the entry.
        for warning in warnings_of(entry):
            warn(warning)
