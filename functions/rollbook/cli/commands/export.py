from pathlib import Path

import click

from rollbook.cli.exporting import export_to
from rollbook.cli.session import Session, connected


@click.command()
@click.option(
    "--format",
    "form",
    type=click.Choice(["jsonl", "csv"], case_sensitive=False),
    default="jsonl",
    show_default=True,
    help="JSON Lines for `rollbook verify`, or CSV for a spreadsheet.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(readable=False, allow_dash=True),
    metavar="FILENAME",
    default="-",
    help="Write to this file instead. If the export fails, the file stays as it was.",
)
@connected(json=False)
def export(session: Session, form: str, output: str) -> None:
    """Write the whole log to standard output.

    It holds what your key may read, up to the entry that was last when it began.
    """
    export_to(session.rollbook, None if output == "-" else Path(output), form)
