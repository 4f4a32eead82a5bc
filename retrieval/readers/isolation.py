"""Runs a reader in a process of its own, so that no file can hang, exhaust or crash a worker."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

from retrieval.readers.records import Reading, Record, Text, UnreadableFile

_SOURCE_ROOT = Path(__file__).resolve().parents[2]
_POLL_SECONDS = 0.05


class _Reply(Record):
    reading: Reading | None = None
    refusal: Text = ""


def read_in_child(module: str, path: Path, *, seconds: float, megabytes: int) -> Reading:
    """Run `module`, which must call `serve`, on the file. It is killed if it passes either limit."""
    # Without -P, a `retrieval` folder in the current directory would shadow ours.
    command = [sys.executable, "-P", "-m", module, str(path)]
    # We hold this pipe open and never write to it. However we die, the child sees it close.
    lifeline, our_end = os.pipe()
    with (
        os.fdopen(lifeline, "rb") as stdin,
        os.fdopen(our_end, "wb"),
        # In our process group, the signal that stops a worker would look like a crash caused by the file.
        subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE, env=_environment(), process_group=0) as child,
    ):
        try:
            output = _wait(child, seconds, megabytes)
        finally:
            child.kill()
    if child.returncode != 0:
        raise UnreadableFile("The file crashed its reader, so it is probably damaged.")
    reply = _Reply.model_validate_json(output)
    if reply.reading is None:
        raise UnreadableFile(reply.refusal)
    return reply.reading


def serve(read: Callable[[Path], Reading]) -> None:
    """The child's side: read the file named on the command line and reply on standard output."""
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as replies:
        # Whatever a library prints must not corrupt the reply.
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        try:
            reply = _Reply(reading=read(Path(sys.argv[1])))
        except UnreadableFile as error:
            reply = _Reply(refusal=str(error))
        replies.write(reply.model_dump_json().encode())


def _environment() -> dict[str, str]:
    if not (_SOURCE_ROOT / "manage.py").exists():
        return dict(os.environ)
    # A checkout need not be installed, and may not be the one that is.
    paths = [str(_SOURCE_ROOT), os.environ.get("PYTHONPATH")]
    return {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, paths))}


def _wait(child: subprocess.Popen[bytes], seconds: float, megabytes: int) -> bytes:
    # Memory is watched from outside: RLIMIT_AS does nothing on macOS, and counts what ONNX only reserves.
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(subprocess.TimeoutExpired):
            return child.communicate(timeout=_POLL_SECONDS)[0]
        with suppress(psutil.NoSuchProcess):
            if psutil.Process(child.pid).memory_info().rss > megabytes * 1024**2:
                raise UnreadableFile(f"Reading the file needed more than the limit of {megabytes:,} MB of memory.")
    raise UnreadableFile(f"Reading the file took longer than the limit of {seconds:g} seconds.")


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)
