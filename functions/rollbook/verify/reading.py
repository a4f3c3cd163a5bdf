"""Parsing each entry once, a run ahead of the audit, while its signature is checked."""

from collections.abc import Generator, Mapping
from typing import NamedTuple

from rollbook.inputs.model import Json
from rollbook.proof.signing import PublicKey
from rollbook.verify.parallel import Signed, signature_checker
from rollbook.verify.report import FAULTS, Failure, Unreadable, reason_for
from rollbook.verify.signatures import FALSE_SIGNATURE, check_hashes
from rollbook.verify.state import AuditedState


class _Run(NamedTuple):
    first: int
    entries: list[Json]
    signed: list[Signed]
    """Of the entries before any that is at fault."""
    fault: Failure | Unreadable | None


def signed_runs(
    state: AuditedState, keys: Mapping[str, PublicKey]
) -> Generator[dict[int, Json], None, None]:
    """Runs of entries, by place. Bad text, hashes or signatures raise, but only in their turn."""
    runs = (_read(state, places, keys) for places in state.export.runs())
    with signature_checker(keys, len(state.export)) as start_checking:
        started = ((run, start_checking(run.signed)) for run in runs)
        current = next(started, None)
        while current:
            (run, count_true), current = current, next(started, None)
            sound = count_true()
            yield dict(enumerate(run.entries[:sound], run.first))
            if sound < len(run.signed):
                raise Failure(FALSE_SIGNATURE, run.first + sound)
            if run.fault:
                raise run.fault


def _read(state: AuditedState, places: range, keys: Mapping[str, PublicKey]) -> _Run:
    run = _Run(places.start, [], [], None)
    try:
        for place in places:
            run.entries.append(state.entry(place))
    except Unreadable as damage:
        run = run._replace(fault=damage)
    try:
        for entry in run.entries:
            run.signed.append(check_hashes(entry, keys))
    except FAULTS as fault:
        run = run._replace(fault=Failure(reason_for(fault), run.first + len(run.signed)))
    return run
