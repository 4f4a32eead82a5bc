import pytest

from tests.pdfs import Text, column, front_matter
from tests.retrieval.readers.pdf.prose import GAUGES, TIDES, WINDS

BODY = column(f"{TIDES}\n{GAUGES}\n{WINDS}", y=400)
TITLE = Text("Tides of the Inner Sea", size=16, bold=True)


def names(paper):
    return [(author.given, author.family) for author in paper.authors]


@pytest.mark.parametrize("stated", ["", "Microsoft Word - final3.docx", "A Template for Conference Papers"])
def test_printed_title_and_authors_outrank_the_metadata(read_pages, stated):
    title = "Tides of the Inner Sea and What They Tell Us About the Shape of Its Floor"
    paper = read_pages([*front_matter(title), *BODY], info={"Title": stated, "Author": "Office Computer"})
    assert paper.title == title
    assert names(paper) == [("Ada", "Lovelace"), ("Alan", "Turing")]


def test_larger_name_of_the_journal_is_not_the_title(read_pages):
    masthead = [Text("Coastal Water Letters", y=40, size=22), Text("Original Article", y=75, size=16, bold=True)]
    paper = read_pages([*masthead, TITLE, Text("Ada Lovelace", y=130, size=12), *BODY])
    assert paper.title == TITLE.text


def test_metadata_restores_the_case_of_a_title_in_capitals(read_pages):
    paper = read_pages([*front_matter("TIDES MEASURED BY GPS"), *BODY], info={"Title": "Tides measured by GPS"})
    assert paper.title == "Tides measured by GPS"


def test_metadata_title_serves_where_none_is_printed(read_pages):
    paper = read_pages(BODY, info={"Title": "Notes on tides", "Author": "Office Computer"})
    assert (paper.title, paper.authors) == ("Notes on tides", [])


@pytest.mark.parametrize(
    ("byline", "expected"),
    [
        ("Ada Lovelace1,2*, and Alan M. Turing3†", [("Ada", "Lovelace"), ("Alan M.", "Turing")]),
        ("Ada Lovelace, MD, PhD; Alan Turing, MSc", [("Ada", "Lovelace"), ("Alan", "Turing")]),
        ("Ada Lovelace, Senior Member, IEEE, and Alan Turing", [("Ada", "Lovelace"), ("Alan", "Turing")]),
        ("ADA LOVELACE AND ALAN TURING", [("Ada", "Lovelace"), ("Alan", "Turing")]),
        ("A.K. Lovelace · J. van der Waals", [("A.K.", "Lovelace"), ("J.", "van der Waals")]),
        ("Lovelace AK, Turing A", [("AK", "Lovelace"), ("A", "Turing")]),
        ("Émilie du Châtelet & Jean-Luc O’Neill", [("Émilie", "du Châtelet"), ("Jean-Luc", "O’Neill")]),
        ("ADA LOVELACE, University of London, United Kingdom", [("Ada", "Lovelace")]),
        (
            "Ada Lovelace, Alan\nTuring and Mary Somerville",
            [("Ada", "Lovelace"), ("Alan", "Turing"), ("Mary", "Somerville")],
        ),
        ("Ada Lovelace\nDepartment of Mathematics\nNew York", [("Ada", "Lovelace")]),
        ("Anonymous Authors", []),
    ],
)
def test_forms_of_byline(read_pages, byline, expected):
    printed = [Text(line, y=130 + 14 * row, size=12) for row, line in enumerate(byline.split("\n"))]
    assert names(read_pages([TITLE, *printed, *BODY])) == expected


def test_authors_in_a_grid_are_told_from_their_affiliations(read_pages):
    cells = [("Ada Lovelace", 80, 140), ("Alan Turing", 300, 140), ("Mary Somerville", 190, 200)]
    grid = [
        line
        for name, x, y in cells
        for line in (Text(name, x, y, bold=True), Text("Blue Harbour", x, y + 12), Text("a@example.org", x, y + 24))
    ]
    assert [family for _, family in names(read_pages([TITLE, *grid, *BODY]))] == ["Lovelace", "Turing", "Somerville"]


def test_subtitle_is_not_an_author(read_pages):
    page = [
        TITLE,
        Text("Lessons From Northern Harbours", y=122, size=13),
        Text("Ada Lovelace, Alan Turing", y=150),
        *BODY,
    ]
    assert [family for _, family in names(read_pages(page))] == ["Lovelace", "Turing"]


def test_citation_on_the_page_shows_a_family_name_of_two_words(read_pages):
    citation = Text("Cite this article: Ruiz Soto AM. 2020 Tides of the Inner Sea.", y=700, size=8)
    assert names(read_pages([*front_matter(authors="Ana Maria Ruiz Soto"), *BODY, citation])) == [
        ("Ana Maria", "Ruiz Soto")
    ]


@pytest.mark.parametrize("abstract", [f"Abstract\n{WINDS}", f"Abstract—{WINDS}", f"ABSTRACT: {WINDS}\nKeywords: tides"])
def test_abstract_ends_where_the_paper_begins(read_pages, abstract):
    paper = read_pages([*front_matter(), *column(f"{abstract}\n1 Introduction\n{TIDES}", y=200)])
    assert paper.abstract == WINDS
