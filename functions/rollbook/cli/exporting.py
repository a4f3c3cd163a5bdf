"""Writing a campaign's whole log, with word of its progress on standard error."""

import sys
from collections.abc import Generator, Iterator
from contextlib import closing, nullcontext
from pathlib import Path
from typing import BinaryIO, cast

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from rollbook.cli import spreadsheet
from rollbook.cli.output_file import output_file
from rollbook.cli.terminal import json_line, make_console, say
from rollbook.client import Entry, Rollbook, RollbookError

_REPORT_EVERY = 10_000
"""Entries between lines of progress, where there is no terminal to draw a bar on."""


def export_to(rollbook: Rollbook, path: Path | None, form: str = "jsonl") -> int:
    """Returns the last entry's `seq`, once the file is on the disk. A failure leaves it as it was.

    With no `path` it writes to standard output.
    """
    lines = rollbook.export()
    first = next(lines)
    total: int = first["head"]["seq"]
    sealed = 0
    with (
        output_file(path) if path else nullcontext(sys.stdout.buffer) as output,
        closing(_with_progress(cast("Iterator[Entry]", lines), total, output)) as entries,
    ):
        output.write(spreadsheet.heading() if form == "csv" else json_line(first))
        try:
            for entry in entries:
                output.write(spreadsheet.row(entry) if form == "csv" else json_line(entry))
                sealed += entry["body"] is None
        except RollbookError as error:
            error.detail = f"The export is incomplete. {error.detail}"
            raise
        output.flush()
    withheld = f", {sealed:,} of them sealed from this key" if sealed else ""
    say(make_console(stderr=True), f"Exported {total:,} entries of {first['campaign']}{withheld}.")
    return total


def _with_progress(entries: Iterator[Entry], total: int, output: BinaryIO) -> Generator[Entry]:
    console = make_console(stderr=True)
    if console.is_terminal and not output.isatty():
        columns = "Exporting", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
        with Progress(*columns, console=console, transient=True, redirect_stdout=False) as progress:
            yield from progress.track(entries, total)
        return
    for entry in entries:
        yield entry
        if entry["seq"] % _REPORT_EVERY == 0:
            say(console, f"Exporting: {entry['seq']:,} of {total:,}")
