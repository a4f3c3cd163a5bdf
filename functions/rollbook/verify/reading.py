"""Parsing each entry once, and checking that it was signed, a run at a time."""

from collections.abc import Iterator, Mapping

from rollbook.inputs.model import Json
from rollbook.proof.signing import PublicKey
from rollbook.verify.report import FAULTS, Failure, Unreadable, reason_for
from rollbook.verify.signatures import check_signed
from rollbook.verify.state import AuditedState


def signed_runs(state: AuditedState, keys: Mapping[str, PublicKey]) -> Iterator[dict[int, Json]]:
    """Runs of entries, by place. Bad text, hashes or signatures raise, but only in their turn."""
    for places in state.export.runs():
        run: dict[int, Json] = {}
        fault: Exception | None = None
        try:
            for place in places:
                run[place] = state.entry(place)
        except Unreadable as damage:
            fault = damage
        try:
            for place in run:
                check_signed(run[place], keys)
        except FAULTS as error:
            fault = Failure(reason_for(error), place)
            run = {earlier: run[earlier] for earlier in range(places.start, place)}
        yield run
        if fault:
            raise fault
