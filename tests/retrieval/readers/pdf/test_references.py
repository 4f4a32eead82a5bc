import pytest

from tests.pdfs import Text, column, front_matter
from tests.retrieval.readers.pdf.prose import GAUGES, TIDES, WINDS, texts

NAMES = ["Noether", "Hopper", "Franklin", "Meitner", "Curie"]


def entries(form, y):
    rest = "Waves in shallow basins. Ocean Notes 4, 1-9 (1999). doi:10.5555/other"
    return column("\n".join(f"{form.format(number=n, name=name)} {rest}" for n, name in enumerate(NAMES, 1)), y=y)


@pytest.mark.parametrize("heading", ["References", "7. REFERENCES", "Literature Cited", "Bibliography", "参考文献"])
def test_reference_list_lends_the_paper_neither_text_nor_doi(read_pages, heading):
    paper = read_pages([*front_matter(), *column(TIDES, y=200), Text(heading, y=260), *entries("Emmy {name}.", 280)])
    assert texts(paper) == [TIDES]
    assert paper.doi is None


@pytest.mark.parametrize("form", ["{number}. E. {name}, A. Other,", "[{number}] {name} E, Other A.", "{name}, E. A.,"])
def test_list_without_a_heading_is_found(read_pages, form):
    assert texts(read_pages([*column(TIDES), *entries(form, 200)])) == [TIDES]


@pytest.mark.parametrize("heading", [Text("Methods"), Text("A Details of the gauges", size=12, bold=True)])
def test_what_follows_the_list_is_kept(read_pages, heading):
    paper = read_pages(
        [*column(TIDES), Text("References", y=200), *entries("Emmy {name}.", 220)],
        entries("Grace {name}.", 100),
        [heading, *column(GAUGES, y=125)],
    )
    assert texts(paper) == [TIDES, heading.text, GAUGES]


def test_word_references_alone_does_not_swallow_the_paper(read_pages):
    paper = read_pages([Text("References"), *column(f"{TIDES}\n{WINDS}", y=130)])
    assert texts(paper)[-2:] == [TIDES, WINDS]
