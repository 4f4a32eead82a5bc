import pytest

from retrieval.readers.documents import docx as reader
from retrieval.readers.records import UnreadableFile
from tests.retrieval.readers.exports import names
from tests.retrieval.readers.packages import docx, paragraph


def test_document_is_read_as_it_shows_without_contents_or_references(read):
    reading = read(
        docx(
            paragraph("On Tides", "Titel"),
            paragraph("Neaps 2", "Verzeichnis1"),
            paragraph("Neaps", "berschrift1"),
            "<w:p><w:del><w:r><w:t>It falls.</w:t></w:r></w:del><w:ins><w:r><w:t>It rises.</w:t></w:r></w:ins></w:p>",
            f"<w:tbl><w:tr><w:tc>{paragraph('High')}</w:tc><w:tc>{paragraph('3 m')}</w:tc></w:tr></w:tbl>",
            paragraph("References"),
            paragraph("Roux 2020."),
        )
    )
    [paper] = reading.papers
    assert (reading.format, reading.is_document, paper.title) == ("docx", True, "On Tides")
    assert [block.text for block in paper.blocks] == ["On Tides", "Neaps", "It rises.", "High | 3 m"]
    assert paper.blocks[-1].section == "Neaps"


def test_bold_line_is_a_heading(read):
    bold = "<w:p><w:r><w:rPr><w:b/></w:rPr><w:t>On Tides</w:t></w:r></w:p>"
    assert read(docx(bold, paragraph("It rises."))).papers[0].title == "On Tides"


def test_properties_give_the_title_where_no_heading_does(read):
    properties = "<dc:title>On Tides</dc:title><dc:creator>Ada Lovelace</dc:creator>"
    [paper] = read(docx(paragraph("It rises."), properties=properties)).papers
    assert (paper.title, names(paper.authors)) == ("On Tides", [("Lovelace", "Ada")])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (docx(), "has no text"),
        (docx(paragraph("It rises."))[:-40], "damaged or cut off"),
        (docx("<w:p>"), "damaged or cut off"),
        (docx(paragraph("&a;"), prolog='<!DOCTYPE d [<!ENTITY a "b">]>'), "entities or a DTD"),
        (docx("<w:sdt>" * 200, "</w:sdt>" * 200), "nested more than"),
        (docx(" " * 2 * 1024**2), "unpacks to more than the limit of 1 MB"),
    ],
    ids=["empty", "cut off", "invalid", "entity", "deep", "bomb"],
)
def test_refusal_names_its_cause(read, monkeypatch, content, cause):
    monkeypatch.setattr(reader, "MAX_UNPACKED_BYTES", 1024**2)
    with pytest.raises(UnreadableFile, match=cause):
        read(content)
