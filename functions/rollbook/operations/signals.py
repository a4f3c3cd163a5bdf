"""Stopping when told to, without leaving work half done."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_STOPPING = [each for each in signal.Signals if each.name in ("SIGHUP", "SIGINT", "SIGTERM")]


@contextmanager
def unwinding_on_signals() -> Iterator[None]:
    """The first exits with the code that a shell would report. More must not stop the tidying."""
    came: list[int] = []

    def stop(number: int, frame: object) -> None:
        came.append(number)
        if len(came) == 1:
            raise SystemExit(128 + number)

    with _handled_by(stop):
        yield


@contextmanager
def finishing_first() -> Iterator[None]:
    """A signal takes effect only once this has ended, unless Ctrl-C follows it."""
    came: list[int] = []

    def put_off(number: int, frame: object) -> None:
        came.append(number)
        if len(came) > 1 and number == signal.SIGINT:
            raise KeyboardInterrupt

    try:
        with _handled_by(put_off):
            yield
    finally:
        if came:
            signal.raise_signal(came[0])


@contextmanager
def _handled_by(handler: Callable[[int, object], None]) -> Iterator[None]:
    with ExitStack() as handlers:
        if threading.current_thread() is threading.main_thread():  # No other gets signals.
            for each in _STOPPING:
                if signal.getsignal(each) is not signal.SIG_IGN:  # As under nohup.
                    handlers.callback(signal.signal, each, signal.signal(each, handler))
        yield
