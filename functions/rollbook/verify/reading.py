"""Parsing each entry once, a run ahead of the audit, while its signature is checked."""

from collections.abc import Generator, Iterator, Mapping
from typing import NamedTuple

from rollbook.inputs.model import Json
from rollbook.proof.signing import PublicKey
from rollbook.verify.parallel import Signed, signature_checker
from rollbook.verify.report import FAULTS, Failure, Unreadable, reason_for
from rollbook.verify.signatures import FALSE_SIGNATURE, check_hashes
from rollbook.verify.state import AuditedState


class _Run(NamedTuple):
    entries: dict[int, Json]
    """By place, up to any that is at fault."""
    signed: list[Signed]
    fault: Failure | Unreadable | None


def signed_entries(
    state: AuditedState, keys: Mapping[str, PublicKey]
) -> Generator[Json, None, None]:
    """Each in turn. One whose text, hashes or signature is bad raises, but only in its turn."""
    runs = (_read(state, places, keys) for places in state.export.runs())
    with signature_checker(keys, len(state.export)) as start_checking:
        started = ((run, start_checking(run.signed)) for run in runs)
        current = next(started, None)
        while current:
            (run, count_true), current = current, next(started, None)
            state.at_hand = run.entries
            yield from _while_sound(run, count_true())


def _read(state: AuditedState, places: range, keys: Mapping[str, PublicKey]) -> _Run:
    run = _Run({}, [], None)
    for place in places:
        try:
            entry = state.entry(place)
            run.signed.append(check_hashes(entry, keys))
        except Unreadable as damage:
            return run._replace(fault=damage)
        except FAULTS as fault:
            return run._replace(fault=Failure(reason_for(fault), place))
        run.entries[place] = entry
    return run


def _while_sound(run: _Run, truly_signed: int) -> Iterator[Json]:
    for count, (place, entry) in enumerate(run.entries.items()):
        if count == truly_signed:
            raise Failure(FALSE_SIGNATURE, place)
        yield entry
    if run.fault:
        raise run.fault
