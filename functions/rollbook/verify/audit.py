"""Checking an export from its first entry to its last."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import IO

from rollbook.inputs.model import Json
from rollbook.ledger.kinds.rolls import ROLL
from rollbook.proof.signing import PublicKey
from rollbook.verify.contents import ContentChecker
from rollbook.verify.files import Export, as_utf8, public_keys
from rollbook.verify.links import LinkChecker
from rollbook.verify.reading import signed_runs
from rollbook.verify.receipts import check_receipts
from rollbook.verify.report import FAULTS, Failure, Gap, Report, Unreadable, reason_for
from rollbook.verify.signatures import check_follows
from rollbook.verify.state import AuditedState

Progress = Callable[[int, int], None]
"""Told now and then how many entries are done, and of how many."""

_PROGRESS_EVERY = 500


def audit(
    file: IO[bytes],
    *,
    pinned: Mapping[str, PublicKey] | None = None,
    receipts: Iterable[Json] = (),
    progress: Progress | None = None,
) -> Report:
    """Stops at the first failure. Raises `Unreadable` if the file is no export, or is damaged.

    Without `pinned` keys it uses the export's own, which shows only that it agrees with itself.
    """
    with as_utf8(file) as readable:
        state = AuditedState(readable)
        keys = public_keys(state.export.first_line["jwks"]) if pinned is None else pinned
        report = Report(state.campaign.id)
        try:
            _check_log(state, signed_runs(state, keys), report, progress)
            check_receipts(state, receipts, keys, report)
        except Failure as failure:
            report.failure = failure
            report.rolls["total"] += _count_rolls(state.export, after=report.entries)
    if pinned is None:
        report.could_not_check(Gap.SIGNER, seq=1)
    return report


def _check_log(
    state: AuditedState, runs: Iterable[dict[int, Json]], report: Report, progress: Progress | None
) -> None:
    contents, links, total = ContentChecker(state, report), LinkChecker(state), len(state.export)
    for run in runs:
        with contents.checking(run):
            for seq, entry in run.items():
                try:
                    check_follows(entry, state.campaign)
                    contents.check_and_apply(entry)
                except FAULTS as fault:
                    raise Failure(reason_for(fault), seq) from None
                links.note(entry)
                report.count(entry)
                if progress and (seq % _PROGRESS_EVERY == 0 or seq == total):
                    progress(seq, total)
    _check_head(state)
    contents.finish()
    links.check(report)


def _check_head(state: AuditedState) -> None:
    head, last = state.export.first_line["head"], len(state.export)
    if head["seq"] > last or not last:
        raise Failure(f"it is missing: the export should run to entry {head['seq']}", last + 1)
    if head["seq"] < 1 or state.entry(head["seq"])["hash"] != head["hash"]:
        raise Failure("it is not the head that the export's first line names", head["seq"])


def _count_rolls(export: Export, after: int) -> int:
    """Those that a failure kept the audit from reaching."""
    count = 0
    for place in range(after + 1, len(export) + 1):
        with suppress(Unreadable):
            count += export.line(place).get("kind") == ROLL.name
    return count
