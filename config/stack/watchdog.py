"""Keeps an eye on the stack while the main thread runs a Django command."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from config.stack.errors import StackError

INTERVAL = 0.5


@contextmanager
def watching(check: Callable[[], None]) -> Iterator[None]:
    """If `check` raises a StackError, interrupt the block and raise that error in its place."""
    finished = threading.Event()
    failures: list[StackError] = []
    watched = threading.get_ident()

    def watch() -> None:
        try:
            while not finished.wait(INTERVAL):
                check()
        except StackError as error:
            failures.append(error)
            signal.pthread_kill(watched, signal.SIGTERM)

    thread = threading.Thread(target=watch, name="watchdog", daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()
        if failures:
            raise failures[0]
