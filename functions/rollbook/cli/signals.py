"""Letting a command remove its unfinished files when it is told to stop."""

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_STOPPING = [each for each in signal.Signals if each.name in ("SIGHUP", "SIGINT", "SIGTERM")]


@contextmanager
def unwinding_on_signals() -> Iterator[None]:
    """The first exits with the code that a shell would report. More must not stop the tidying."""
    stopping = False

    def stop(number: int, frame: object) -> None:
        nonlocal stopping
        if not stopping:
            stopping = True
            raise SystemExit(128 + number)

    with ExitStack() as handlers:
        if threading.current_thread() is threading.main_thread():  # No other gets signals.
            for each in _STOPPING:
                if signal.getsignal(each) is not signal.SIG_IGN:  # As under nohup.
                    handlers.callback(signal.signal, each, signal.signal(each, stop))
        yield
