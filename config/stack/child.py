"""One process that the stack starts."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from signal import SIGKILL, SIGTERM
from typing import IO

from config.stack.errors import StackError, reason
from config.stack.processes import Identity

Output = IO[bytes] | None


@dataclass(frozen=True)
class Program:
    """How to run something. `name` appears in messages and names the log file."""

    name: str
    command: Sequence[str | Path]
    environment: Mapping[str, str] = field(default_factory=lambda: dict(os.environ), repr=False)
    stop_signal: int = SIGTERM
    # Others depend on it, so it is stopped after them and given time to save its data.
    stops_last: bool = False


def python_module(module: str, *arguments: str | Path) -> list[str | Path]:
    # Without -P, a `config` or `agents` folder in the current directory would shadow ours.
    return [sys.executable, "-P", "-m", module, *arguments]


class Child:
    def __init__(self, program: Program, *, cwd: Path, stdout: Output, stderr: Output) -> None:
        self.program = program
        try:
            self._process = subprocess.Popen(
                program.command,
                env=program.environment,
                cwd=cwd,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                umask=0o077,
                # Ctrl-C then reaches only the supervisor, which stops its children in order.
                start_new_session=True,
            )
        except OSError as error:
            raise StackError(f"Cannot run {program.command[0]}: {reason(error)}.") from error
        self.identity = Identity.of(self._process.pid, program.stop_signal)

    def poll(self) -> int | None:
        """The exit status, or None while it runs. Helpers that outlive it are killed."""
        if self._process.returncode is None and self._process.poll() is not None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, SIGKILL)
        return self._process.returncode
