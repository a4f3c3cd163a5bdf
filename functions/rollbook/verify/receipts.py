"""That the log holds, unchanged, the entries that someone kept."""

from collections.abc import Iterable, Mapping

from rollbook.inputs.model import Json
from rollbook.proof.signing import PublicKey
from rollbook.verify.report import FAULTS, Failure, Report, reason_for
from rollbook.verify.signatures import check_signed
from rollbook.verify.state import AuditedState


def check_receipts(
    state: AuditedState, receipts: Iterable[Json], keys: Mapping[str, PublicKey], report: Report
) -> None:
    for receipt in receipts:
        _check_receipt(state, receipt, keys)
        report.receipts += 1
        report.latest_receipt = max(report.latest_receipt, receipt["seq"])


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
