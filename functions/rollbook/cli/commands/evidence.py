import click

from rollbook.cli.failures import ExitCode, Failure
from rollbook.cli.session import Session, connected
from rollbook.cli.terminal import print_json


@click.command()
@connected(json=False, about_memory=True)
def evidence(session: Session) -> None:
    """Write what this machine remembers: keys, receipts, and each alarm's evidence.

    It needs no connection. `rollbook verify` takes the file as both --jwks and --receipt.
    """
    kept = session.rollbook.evidence()
    if not kept["items"]:
        why = next((alarm["text"] for alarm in kept["alarms"]), "Run `rollbook alarms` first.")
        raise Failure(f"Nothing is remembered of this campaign. {why}", ExitCode.NOT_FOUND)
    print_json(kept)
