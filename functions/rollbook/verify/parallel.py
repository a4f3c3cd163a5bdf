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

from nacl.exceptions import BadSignatureError
from nacl.signing import VerifyKey

from rollbook.proof.canonical import from_base64url
from rollbook.proof.signing import PublicKey

WORTH_A_PROCESS = 5_000
"""Entries. Fewer are checked in about the time that starting one would save."""

Signed = tuple[str, bytes, str]
"""An entry's `kid`, the bytes of its header, and its signature."""
StartChecking = Callable[[list[Signed]], Callable[[], int]]
"""Call what it returns, in the same order, to learn how many come before the first false one."""


@contextmanager
def signature_checker(pinned: Mapping[str, PublicKey], entries: int) -> Iterator[StartChecking]:
    keys = {kid: from_base64url(key.jwk["x"]) for kid, key in pinned.items()}
    if entries < WORTH_A_PROCESS or os.cpu_count() == 1:
        yield lambda run: partial(_count_true, keys, run)
        return

    spawn = multiprocessing.get_context("spawn")  # A fork is unsafe beside a progress bar's thread.
    ours, theirs = spawn.Pipe()
    worker = spawn.Process(target=_serve, args=(theirs, keys))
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


def _serve(parent: Connection, keys: Mapping[str, bytes]) -> None:
    """Until the pipe closes, which it does however the parent ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, OSError):
        while True:
            parent.send(_count_true(keys, parent.recv()))


def _count_true(keys: Mapping[str, bytes], run: list[Signed]) -> int:
    """With libsodium, which takes half the time that OpenSSL does."""
    for place, (kid, header, signature) in enumerate(run):
        try:
            VerifyKey(keys[kid]).verify(header, from_base64url(signature))
        except (BadSignatureError, ValueError):
            return place
    return len(run)
