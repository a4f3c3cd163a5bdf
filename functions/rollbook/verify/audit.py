"""Checking an export from its first entry to its last."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from typing import IO

from rollbook.inputs.model import Json
from rollbook.ledger.registry import LINKS
from rollbook.proof.signing import PublicKey
from rollbook.verify.contents import ContentChecker
from rollbook.verify.files import as_utf8, public_keys
from rollbook.verify.links import check_links
from rollbook.verify.parallel import signature_faults
from rollbook.verify.report import FAULTS, Failure, Gap, Report, reason_for
from rollbook.verify.signatures import check_follows, check_signed
from rollbook.verify.state import AuditedState

Progress = Callable[[int, int], None]
"""Told now and then how many entries are done, and of how many."""

_PROGRESS_EVERY = 500


def audit(
    file: IO[bytes],
    *,
    pinned: Mapping[str, PublicKey] | None = None,
    receipts: Sequence[Json] = (),
    progress: Progress | None = None,
) -> Report:
    """Stops at the first failure. Raises `Unreadable` if the file is no export, or is damaged.

    Without `pinned` keys it uses the export's own, which shows only that it agrees with itself.
    A long log starts a second process, so a script that calls this needs a `__main__` guard.
    """
    with as_utf8(file) as readable:
        state = AuditedState(readable)
        keys = public_keys(state.export.first_line["jwks"]) if pinned is None else pinned
        report = Report(state.campaign.id)
        contents = ContentChecker(state, report)
        try:
            with closing(signature_faults(state.export, keys)) as faults:
                claiming = _check_entries(state, contents, faults, report, progress)
            _check_head(state)
            contents.finish()
            check_links(state, claiming, report)
            for receipt in receipts:
                _check_receipt(state, receipt, keys)
                report.receipts += 1
        except Failure as failure:
            report.failure = failure
    if pinned is None:
        report.could_not_check(Gap.SIGNER, seq=1)
    return report


def _check_entries(
    state: AuditedState,
    contents: ContentChecker,
    faults: Iterable[str | None],
    report: Report,
    progress: Progress | None,
) -> list[int]:
    """Returns the entries that show a link."""
    claiming, total = [], len(state.export)
    for seq, signature_fault in enumerate(faults, 1):
        entry = state.entry(seq)
        try:
            if signature_fault:
                raise Failure(signature_fault)
            check_follows(entry, state.campaign)
            contents.check_and_apply(entry)
        except FAULTS as fault:
            raise Failure(reason_for(fault), seq) from None
        if any(map(entry.get, LINKS)):
            claiming.append(seq)
        report.signers.add(entry["kid"])
        report.entries = seq
        if progress and (seq % _PROGRESS_EVERY == 0 or seq == total):
            progress(seq, total)
    return claiming


def _check_head(state: AuditedState) -> None:
    head, last = state.export.first_line["head"], len(state.export)
    if head["seq"] > last or not last:
        raise Failure(f"it is missing: the export should run to entry {head['seq']}", last + 1)
    if head["seq"] < 1 or state.export.line(head["seq"])["hash"] != head["hash"]:
        raise Failure("it is not the head that the export's first line names", head["seq"])


def _check_receipt(state: AuditedState, receipt: Json, keys: Mapping[str, PublicKey]) -> None:
    seq, last = receipt["seq"], len(state.export)
    try:
        check_signed(receipt, keys)
    except FAULTS as fault:
        why = reason_for(fault)
        raise Failure(f"the receipt for it proves nothing, as {why}", seq) from fault
    if receipt["campaign"] != state.campaign.id:
        raise Failure(f"the receipt for it is from another campaign, {receipt['campaign']}", seq)
    if seq > last:
        reason = (
            f"there is a receipt for it, but the log ends at {last}: "
            "either the export is older than the receipt, or the log has been cut short"
        )
        raise Failure(reason, seq)
    if seq < 1 or state.export.line(seq)["hash"] != receipt["hash"]:
        raise Failure(
            "it differs from its receipt, and both are signed: the log was rewritten", seq
        )
