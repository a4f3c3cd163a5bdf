import json
from collections.abc import Callable
from typing import IO, TypeVar

import click
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.text import Text

from rollbook.cli.fairness import show_figures
from rollbook.cli.terminal import make_console, plain
from rollbook.inputs.model import Json
from rollbook.rules.wording import count_of
from rollbook.verify.audit import audit
from rollbook.verify.files import read_jwks, read_receipts
from rollbook.verify.report import Gap, Occurrences, Report, Unreadable

T = TypeVar("T")

FAILED, UNREADABLE, INCOMPLETE = 1, 2, 3

_GAPS = {
    Gap.SIGNER: "who signed. The keys came from the export itself: pin them with --jwks.",
    Gap.SEALED_BODY: "the sealed bodies of {entries}. A gm's or an auditor's export has them.",
    Gap.UNREVEALED_SEED: "the dice of {entries}, whose seed is secret until the GM rotates seeds "
    "(and, for hidden rolls, unseals the hidden one).",
    Gap.RESTS_ON_SEALED: "what {entries} took from a sealed entry.",
    Gap.LINK: "marks such as voided_by on {entries}, which the log does not bear out. "
    "They may have changed during the export: export again.",
    Gap.UNKNOWN: "fields, kinds or values that this version does not know, in {entries}.",
}
_ROLLS = {
    "resolved": "Resolved {} again under the rules recorded, and any sheet or call that was used.",
    "redrawn": "Drew the dice of {} again from revealed seeds.",
    "physical": "Faces were entered by hand in {}; no proof covers those.",
    "service_nonce": "The service chose the nonce of {}, sent without an Idempotency-Key.",
}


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

    Exits 1 if a check fails, 2 if a file cannot be read, and otherwise 0.
    """
    pinned = _reading(jwks, read_jwks) if jwks else None
    kept = [entry for each in receipts for entry in _reading(each, read_receipts)]
    errors = make_console(stderr=True)
    columns = ("Verifying", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task("", total=None)

        def progress(done: int, total: int) -> None:
            bar.update(task, completed=done, total=total)
            if not errors.is_terminal and done % 10_000 == 0:
                errors.print(f"Verified {done:,} of {total:,} entries")

        report = _reading(
            file, lambda it: audit(it, pinned=pinned, receipts=kept, progress=progress)
        )

    if as_json:
        click.echo(json.dumps(_as_json(report), indent=2))
    else:
        _show(make_console(), report)
    if report.failure:
        raise SystemExit(FAILED)
    if strict and report.gaps:
        raise SystemExit(INCOMPLETE)


def _reading(file: IO[bytes], read: Callable[[IO[bytes]], T]) -> T:
    try:
        return read(file)
    except (Unreadable, OSError) as error:
        raise _CannotRead(plain(f"Cannot read {getattr(file, 'name', '-')}: {error}.")) from error


def _show(console: Console, report: Report) -> None:
    def say(label: str, style: str, text: str) -> None:
        console.print(Text.assemble((label, style), plain(text)), soft_wrap=True)

    if failure := report.failure:
        say(f"FAILED at entry {plain(str(failure.seq))}", "bold red", f": {failure.reason}.")
        return
    entries = count_of(report.entries, "entry")
    say("Passed", "bold green", f": {entries} of the campaign {report.campaign}.")
    say("  ", "", "Hashes, chain, signatures, head, links and authors' rights all hold.")
    say("  ", "", f"Signed by {', '.join(sorted(report.signers))}.")
    if report.receipts:
        say("  ", "", f"The log holds {count_of(report.receipts, 'receipt')} unchanged.")
    for name, sentence in _ROLLS.items():
        if report.rolls[name]:
            say("  ", "", sentence.format(count_of(report.rolls[name], "roll")))
    for gap, sentence in _GAPS.items():
        if gap in report.gaps:
            say("Could not check ", "yellow", sentence.format(entries=_which(report.gaps[gap])))
    show_figures(console, report.tally.figures())


def _which(seen: Occurrences) -> str:
    more = ", ..." if seen.count > len(seen.first_seqs) else ""
    return f"{count_of(seen.count, 'entry')} ({', '.join(map(str, seen.first_seqs))}{more})"


def _as_json(report: Report) -> Json:
    failure = report.failure
    return {
        "campaign": report.campaign,
        "failure": failure and {"seq": failure.seq, "reason": failure.reason},
        "entries": report.entries,
        "signers": sorted(report.signers),
        "receipts": report.receipts,
        "rolls": {name: report.rolls[name] for name in _ROLLS},
        "unchecked": {
            gap: {"count": seen.count, "first_seqs": seen.first_seqs}
            for gap, seen in report.gaps.items()
        },
        "fairness": report.tally.figures(),
    }
