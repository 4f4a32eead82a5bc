"""Reads an uploaded file into papers, telling its format by content."""

from pathlib import Path

from retrieval.readers.pdf import is_pdf, read_pdf
from retrieval.readers.records import Reading, UnreadableFile

__all__ = ["MAX_FILE_BYTES", "read_file"]

MAX_FILE_BYTES = 100 * 1024 * 1024
_HEAD_BYTES = 4096


def read_file(path: Path, *, name: str) -> Reading:
    """Read the file at `path`, or raise `UnreadableFile`. `name` is what its owner calls it: the fallback title."""
    try:
        size = path.stat().st_size
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
    except OSError as error:
        raise UnreadableFile(f"The file cannot be opened: {error.strerror}.") from error
    if not head:
        raise UnreadableFile("The file is empty.")
    if size > MAX_FILE_BYTES:
        raise UnreadableFile(f"The file is larger than the limit of {MAX_FILE_BYTES // 1024**2} MB.")
    if is_pdf(head):
        return read_pdf(path, name=name)
    raise UnreadableFile("The file is not a PDF.")
