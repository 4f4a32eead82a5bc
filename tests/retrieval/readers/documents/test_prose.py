import pytest

from retrieval.readers.documents import outline
from retrieval.readers.records import UnreadableFile
from tests.retrieval.readers.exports import bibtex, names


def sections(paper):
    return [(block.section, block.text) for block in paper.blocks]


def test_markdown_has_sections_and_no_reference_list(read):
    reading = read(
        "# On *Tides*\n\n## Abstract\n\nIt [rises](https://example.org)\ndaily.\n\n## References\n\n### Books\n\n"
        "doi:10.5555/other\n\n## Tables\n\n| Title | Year |\n| --- | --- |\n| Neap | 2020 |\n"
    )
    [paper] = reading.papers
    assert (reading.format, reading.is_document) == ("markdown", True)
    assert (paper.title, paper.abstract, paper.doi) == ("On Tides", "It rises daily.", None)
    assert {block.page for block in paper.blocks} == {None}
    assert sections(paper)[2:] == [
        ("Abstract", "It rises daily."),
        ("Tables", "Tables"),
        ("Tables", "Title | Year"),
        ("Tables", "Neap | 2020"),
    ]


def test_front_matter_describes_the_paper(read):
    text = "---\ntitle: No\nauthor:\n- name: Ada Lovelace\ndate: 2021-13-45\ntags: [sea]\n---\n# Part\n\nIt rises."
    [paper] = read(text).papers
    assert (paper.title, paper.year, paper.keywords) == ("No", 2021, ["sea"])
    assert names(paper.authors) == [("Lovelace", "Ada")]


def test_document_that_shows_its_citation_is_no_bibliography(read):
    assert read(f"# Tides\n\nCite it so:\n\n```\n{bibtex(['Tides'])}```\n").format == "markdown"


def test_plain_text_has_a_title_sections_and_no_reference_list(read):
    reading = read("On Tides\n\ndoi:10.5555/own\n\n2 Neap Tides\n\nIt rises\ndaily.\n\nREFERENCES\nRoux 2020.\n")
    [paper] = reading.papers
    assert (reading.format, paper.title, paper.doi) == ("text", "On Tides", "10.5555/own")
    assert sections(paper)[-1] == ("2 Neap Tides", "It rises daily.")


def test_text_that_opens_with_a_sentence_is_named_after_its_file(read):
    [paper] = read("Title, abstract, and keywords were screened.\nTen papers remained.\n").papers
    assert paper.title == "field notes"


def test_wrapped_chinese_is_joined_without_spaces(read):
    assert sections(read("潮汐\n\n海水每天\n上涨两次。").papers[0])[-1] == ("", "海水每天上涨两次。")


def test_deep_markdown_is_refused(read):
    with pytest.raises(UnreadableFile, match="nested more than"):
        read("# Tides\n\n" + ">" * 500 + " It rises.")


def test_overlong_document_is_refused(read, monkeypatch):
    monkeypatch.setattr(outline, "MAX_CHARACTERS", 10)
    with pytest.raises(UnreadableFile, match="limit of 10 characters"):
        read("The tide rises twice a day.")
