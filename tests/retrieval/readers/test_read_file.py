import os

import pytest

from retrieval.readers import MAX_FILE_BYTES, read_file
from retrieval.readers.records import Author, Block, PaperRecord, UnreadableFile
from tests.pdfs import column, draw, encrypted, make_pdf


@pytest.fixture
def path(tmp_path):
    return tmp_path / "upload"


def test_pdf_is_known_by_its_content(path):
    path.write_bytes(b"\r\n" + make_pdf("Tides", ["It rises.", "It falls."]))
    reading = read_file(path, name="notes.txt")
    assert (reading.format, reading.failures, reading.warnings) == ("pdf", [], [])
    assert reading.papers == [
        PaperRecord(
            title="Tides",
            authors=[Author(family="Lovelace", given="Ada"), Author(family="Turing", given="Alan")],
            year=2021,
            page_count=2,
            blocks=[Block(page=1, text="It rises."), Block(page=2, text="It falls.")],
        )
    ]


def test_file_name_is_the_title_of_last_resort(path):
    path.write_bytes(draw([column("The tide rises twice a day.")]))
    assert read_file(path, name="field\x00 notes.pdf").papers[0].title == "field notes"


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "is empty"), (b"<html>Sign in</html>", "is not a PDF"), (encrypted(make_pdf("Tides", [])), "is encrypted")],
    ids=["empty", "web page", "encrypted"],
)
def test_refusal_names_its_cause(path, content, cause):
    path.write_bytes(content)
    with pytest.raises(UnreadableFile, match=cause):
        read_file(path, name="paper.pdf")


def test_oversized_file_is_refused(path):
    path.write_bytes(b"%PDF-1.7")
    os.truncate(path, MAX_FILE_BYTES + 1)
    with pytest.raises(UnreadableFile, match="limit of 100 MB"):
        read_file(path, name="paper.pdf")


def test_records_hold_only_what_postgresql_can_store():
    paper = PaperRecord(title="Ti\x00des\ud800", doi="10.5555/AB\x00C")
    assert (paper.title, paper.doi) == ("Tides", "10.5555/abc")
