"""Checking signatures a run at a time, and for a long log on a second core.

They are the only part of the work that needs nothing from the log but a few bytes of each entry.
"""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.connection import Connection

from rollbook.proof.signing import PublicKey

WORTH_A_PROCESS = 5_000
"""Entries. Fewer are checked in about the time that starting one would save."""

Signed = tuple[str, bytes, str]
"""An entry's `kid`, the bytes of its header, and its signature."""
StartChecking = Callable[[list[Signed]], Callable[[], int]]
"""Call what it returns, in the same order, to learn how many come before the first false one."""


@contextmanager
def signature_checker(keys: Mapping[str, PublicKey], entries: int) -> Iterator[StartChecking]:
    if entries < WORTH_A_PROCESS or os.cpu_count() == 1:
        yield lambda run: partial(_count_true, keys, run)
        return

    spawn = multiprocessing.get_context("spawn")  # A fork is unsafe beside a progress bar's thread.
    ours, theirs = spawn.Pipe()
    worker = spawn.Process(target=_serve, args=(theirs, [key.jwk["x"] for key in keys.values()]))
    with theirs:
        worker.start()

    def start(run: list[Signed]) -> Callable[[], int]:
        with suppress(OSError):
            ours.send(run)
        return partial(finish, run)

    def finish(run: list[Signed]) -> int:
        try:
            return int(ours.recv())
        except (EOFError, OSError):  # Something ended it, which says nothing about the log.
            return _count_true(keys, run)

    try:
        yield start
    finally:
        ours.close()
        worker.join()


def _serve(parent: Connection, public_keys: list[str]) -> None:
    """Until the pipe closes, which it does however the parent ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    keys = {key.kid: key for key in map(PublicKey, public_keys)}
    with suppress(EOFError, OSError):
        while True:
            parent.send(_count_true(keys, parent.recv()))


def _count_true(keys: Mapping[str, PublicKey], run: list[Signed]) -> int:
    for place, (kid, header, signature) in enumerate(run):
        if not keys[kid].has_signed(header, signature):
            return place
    return len(run)
