import click

from rollbook.cli.entries import show_line
from rollbook.cli.session import Session, connected
from rollbook.client import Invalid


@click.command()
@click.argument("seq", type=int)
@click.option("--confirm", is_flag=True, help="Needed to unseal a hidden seed.")
@connected()
def unseal(session: Session, seq: int, confirm: bool) -> None:
    """Let everyone read a sealed entry, for good."""
    try:
        session.show(session.rollbook.unseal(seq, confirm=confirm), show_line)
    except Invalid as error:
        if error.code == "confirmation_required":
            error.detail = (
                f"Entry {seq} is a hidden seed, which gives away every roll made under it. "
                "If you mean that, add --confirm."
            )
        raise
