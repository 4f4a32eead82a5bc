"""Turns every request to stop into one exception, so that `with` blocks do the cleaning up."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Interrupted(KeyboardInterrupt):
    """A KeyboardInterrupt, so that code which tidies up after Ctrl-C does so for SIGTERM too."""

    def __init__(self, number: int) -> None:
        super().__init__()
        self.exit_status = 128 + number


@contextmanager
def raising() -> Iterator[None]:
    """Raise Interrupted in the main thread on a stop signal."""

    def interrupt(number: int, frame: FrameType | None) -> None:
        # A second Ctrl-C must not cut short the clean-up that the first one began.
        if not isinstance(sys.exception(), KeyboardInterrupt):
            raise Interrupted(number)

    with _handled_by(interrupt):
        yield


@contextmanager
def postponed() -> Iterator[None]:
    """Hold stop signals until the block ends. A signal mask would be inherited by children."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    received: list[int] = []
    try:
        with _handled_by(lambda number, frame: received.append(number)):
            yield
    finally:
        if received:
            signal.raise_signal(received[0])


@contextmanager
def _handled_by(handler: Callable[[int, FrameType | None], None]) -> Iterator[None]:
    under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    previous = {
        number: signal.signal(number, handler)
        for number in STOP_SIGNALS
        if not (number == signal.SIGHUP and under_nohup)
    }
    try:
        yield
    finally:
        for number, earlier in previous.items():
            signal.signal(number, earlier)
