"""Checking hashes and signatures a chunk at a time, and for a long log on a second core.

They are nearly half of the work, and the only part that needs nothing from earlier entries.
"""

import multiprocessing
import os
import signal
from collections.abc import Generator, Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from rollbook.proof.signing import Jwk, PublicKey
from rollbook.verify.files import Export, parse_line, public_keys
from rollbook.verify.report import FAULTS, reason_for
from rollbook.verify.signatures import check_signed

CHUNK = 250
WORTH_A_PROCESS = 5_000
"""Entries. Fewer are checked in about the time that starting one would save."""


def signature_faults(
    export: Export, keys: Mapping[str, PublicKey]
) -> Generator[str | None, None, None]:
    """For each entry in turn, what is wrong with its hashes or signature, if anything."""
    check = partial(_check_chunk, [key.jwk for key in keys.values()])
    seqs = range(1, len(export) + 1)
    chunks = (
        list(map(export.raw_line, seqs[at : at + CHUNK])) for at in range(0, len(seqs), CHUNK)
    )
    if len(export) < WORTH_A_PROCESS or os.cpu_count() == 1:
        for chunk in chunks:
            yield from check(chunk)
        return

    spawn = multiprocessing.get_context("spawn")  # A fork is unsafe beside a progress bar's thread.
    with ProcessPoolExecutor(1, spawn, _leave_interrupts_to_parent) as worker:
        current = worker.submit(check, next(chunks))
        for chunk in chunks:  # One ahead and no more, so that memory stays flat.
            following = worker.submit(check, chunk)
            yield from current.result()
            current = following
        yield from current.result()


def _check_chunk(jwks: list[Jwk], lines: list[bytes]) -> list[str | None]:
    keys = public_keys({"keys": jwks})

    def broken(line: bytes) -> str | None:
        try:
            check_signed(parse_line(line), keys)
        except FAULTS as fault:
            return reason_for(fault)
        return None

    return list(map(broken, lines))


def _leave_interrupts_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
