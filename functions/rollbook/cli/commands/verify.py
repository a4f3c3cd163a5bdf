import gc
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import IO

import click
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from rollbook.cli.audit_report import print_as_json, print_as_text
from rollbook.cli.terminal import make_console, plain
from rollbook.inputs.model import Json
from rollbook.verify import audit
from rollbook.verify.files import read_jwks, read_receipts
from rollbook.verify.report import Unreadable

FAILED, UNREADABLE, INCOMPLETE = 1, 2, 3


class _CannotRead(click.ClickException):
    exit_code = UNREADABLE


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--jwks", type=click.File("rb"), help="Trust these public keys, and no others.")
@click.option(
    "--receipt",
    "receipts",
    type=click.File("rb"),
    multiple=True,
    help="An entry that someone kept, or an older export. The log must hold it. Repeatable.",
)
@click.option("--strict", is_flag=True, help="Exit 3 if anything could not be checked.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def verify(
    file: IO[bytes],
    jwks: IO[bytes] | None,
    receipts: tuple[IO[bytes], ...],
    strict: bool,
    as_json: bool,
) -> None:
    """Check an export, offline. FILE may be - for standard input.

    The verdict is on the first line. It exits 1 if a check fails, 2 if a file cannot be read, and
    otherwise 0, so a script that needs everything checked should give --strict.
    """
    pinned = None
    if jwks:
        with _reading(jwks):
            pinned = read_jwks(jwks)
    kept = chain(*map(_receipts_in, receipts))
    with _progress() as progress, _reading(file), _collecting_seldom():
        report = audit.audit(file, pinned=pinned, receipts=kept, progress=progress)
    deque(kept, maxlen=0)  # A damaged file of receipts is reported even if the log has failed.

    (print_as_json if as_json else print_as_text)(report)
    if report.failure:
        raise SystemExit(FAILED)
    if strict and report.gaps:
        raise SystemExit(INCOMPLETE)


@contextmanager
def _reading(file: IO[bytes]) -> Iterator[None]:
    try:
        yield
    except (Unreadable, OSError) as error:
        raise _CannotRead(plain(f"Cannot read {getattr(file, 'name', '-')}: {error}.")) from error


def _receipts_in(file: IO[bytes]) -> Iterator[Json]:
    """Read as they are checked. But the first is read now, so that a wrong file costs no wait."""

    def read() -> Iterator[Json]:
        with _reading(file):
            yield from read_receipts(file)

    receipts = read()
    return chain([next(receipts)], receipts)


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """An audit makes few cycles, so searching each run of entries for them is wasted time."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@contextmanager
def _progress() -> Iterator[audit.Progress]:
    errors = make_console(stderr=True)
    columns = ("Verifying", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task("", total=None)

        def progress(done: int, total: int) -> None:
            bar.update(task, completed=done, total=total)
            if not errors.is_terminal and done % 10_000 == 0:
                errors.print(f"Verified {done:,} of {total:,} entries")

        yield progress
