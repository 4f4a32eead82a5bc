"""One process owns a home's stack at a time, and tells other commands how to borrow it."""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Self

from config.home import Home
from config.stack.needs import Needs
from config.stack.private import write_private
from config.stack.processes import Identity


@dataclass(frozen=True)
class Owner:
    """The state file. It has `settings` only while the stack takes new borrowers."""

    process: Identity
    command: str
    provides: Needs
    settings: dict[str, str] | None = None

    @classmethod
    def of(cls, home: Home) -> Self | None:
        """The living owner of this home, if there is one."""
        try:
            stored = json.loads(_state_file(home).read_bytes())
        except (FileNotFoundError, json.JSONDecodeError):
            return None
        process = Identity(**stored["process"])
        if process.find() is None:
            return None
        return cls(process, stored["command"], Needs(stored["provides"]), stored["settings"])

    def __str__(self) -> str:
        return f"`labmap {self.command}` (process {self.process.pid})"

    def announce(self, home: Home, settings: dict[str, str] | None = None) -> None:
        write_private(_state_file(home), json.dumps(asdict(replace(self, settings=settings))))

    def withdraw(self, home: Home) -> None:
        _state_file(home).unlink(missing_ok=True)


@contextmanager
def claim(home: Home) -> Iterator[bool]:
    """Try for the right to run the stack. The kernel takes it back however its holder dies."""
    with _lock(home.run / "owner.lock", fcntl.LOCK_EX | fcntl.LOCK_NB) as claimed:
        yield claimed


@contextmanager
def borrowing(home: Home) -> Iterator[None]:
    with _lock(home.run / "borrowers.lock", fcntl.LOCK_SH):
        yield


def has_borrowers(home: Home) -> bool:
    with _lock(home.run / "borrowers.lock", fcntl.LOCK_EX | fcntl.LOCK_NB) as alone:
        return not alone


def _state_file(home: Home) -> Path:
    return home.run / "owner.json"


@contextmanager
def _lock(path: Path, operation: int) -> Iterator[bool]:
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        try:
            fcntl.flock(descriptor, operation)
        except BlockingIOError:
            locked = False
        else:
            locked = True
        yield locked
    finally:
        os.close(descriptor)
