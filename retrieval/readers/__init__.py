"""Reads an uploaded file into papers, telling its format by content."""

from pathlib import Path

from retrieval.readers.pdf import is_pdf, read_pdf
from retrieval.readers.records import PaperRecord, Reading, UnreadableFile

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
    if not is_pdf(head):
        raise UnreadableFile("The file is not a PDF.")
    return _with_titles(read_pdf(path), fallback=Path(name).stem)


def _with_titles(reading: Reading, *, fallback: str) -> Reading:
    papers = [paper if paper.title else PaperRecord(**{**dict(paper), "title": fallback}) for paper in reading.papers]
    return reading.model_copy(update={"papers": papers})
