import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from retrieval.readers.isolation import read_in_child
from retrieval.readers.records import UnreadableFile

READER = "tests.retrieval.readers.unruly_reader"
CHECKOUT = Path(__file__).resolve().parents[3]


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def is_running(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize(
    ("behaviour", "seconds", "cause"),
    [("hang", 0.5, "limit of 0.5 seconds"), ("hoard", 30, "limit of 200 MB"), ("crash", 30, "crashed its reader")],
)
def test_unruly_reader_is_stopped_and_named(tmp_path, behaviour, seconds, cause):
    before = set(psutil.Process().children())
    with pytest.raises(UnreadableFile, match=cause):
        read_in_child(READER, tmp_path / behaviour, seconds=seconds, megabytes=200)
    assert set(psutil.Process().children()) <= before


def test_neither_printing_nor_the_current_directory_disturbs_the_reply(tmp_path, monkeypatch):
    (tmp_path / "retrieval.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    assert read_in_child(READER, tmp_path / "chatter", seconds=30, megabytes=200).format == "chatter"


def test_reader_dies_with_its_parent(tmp_path):
    path = tmp_path / "hang"
    script = (
        "from retrieval.readers.isolation import read_in_child;"
        f"read_in_child({READER!r}, {str(path)!r}, seconds=60, megabytes=200)"
    )
    with subprocess.Popen([sys.executable, "-c", script], cwd=CHECKOUT) as parent:
        has_started = eventually(lambda: path.exists() and path.read_text())
        parent.kill()
    assert has_started
    assert eventually(lambda: not is_running(int(path.read_text())))
