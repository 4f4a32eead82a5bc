"""Recognising our own processes, even those of an earlier start, and ending them."""

import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from signal import SIGKILL, SIGTERM
from typing import Self

import psutil

# Creation times are derived from the boot time, which drifts as the clock is adjusted.
CLOCK_TOLERANCE = 2.0


@dataclass(frozen=True)
class Identity:
    """A pid alone may since have passed to a stranger; with its creation time it has not."""

    pid: int
    created: float
    stop_signal: int = SIGTERM

    @classmethod
    def of(cls, pid: int, stop_signal: int = SIGTERM) -> Self:
        return cls(pid, psutil.Process(pid).create_time(), stop_signal)

    def find(self) -> psutil.Process | None:
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            if abs(process.create_time() - self.created) < CLOCK_TOLERANCE and _alive(process):
                return process
        return None


def end(identities: Iterable[Identity], *, grace: float) -> None:
    """Ask the processes to stop, then kill whatever is left of them and their descendants."""
    leaders, descendants = [], []
    for identity in identities:
        if process := identity.find():
            leaders.append(process)
            descendants += _descendants(process)
            _send(process, identity.stop_signal)
    _wait_for(leaders, seconds=grace)
    descendants += [child for leader in leaders for child in _descendants(leader)]
    for process in leaders + descendants:
        _send(process, SIGKILL)
    _wait_for(leaders + descendants, seconds=5)


def _alive(process: psutil.Process) -> bool:
    # In a container without an init process, a dead orphan stays a zombie for good.
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _descendants(process: psutil.Process) -> list[psutil.Process]:
    with suppress(psutil.NoSuchProcess):
        return process.children(recursive=True)
    return []


def _send(process: psutil.Process, number: int) -> None:
    with suppress(psutil.NoSuchProcess):
        process.send_signal(number)


def _wait_for(processes: list[psutil.Process], *, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while any(map(_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.02)
