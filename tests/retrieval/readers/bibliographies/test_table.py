import pytest

from retrieval.readers.records import UnreadableFile
from tests.retrieval.readers.exports import failures, names, titles


@pytest.mark.parametrize(
    "text",
    [
        'Author full names,Title,Year,Source title,Source\n"Roux, E. (123); Liu, R. (45)",Tides,2021,Sea,Scopus\n',
        "PT\tAU\tTI\tSO\tPY\nJ\tRoux, E.; Liu, R.\tTides\tSea\t2021\t\n",
        'PMID,Title,Authors,Journal/Book,Publication Year\n1,Tides,"Roux E., Liu R.",Sea,2021\n',
        "Document Title,Authors,Publication Title,Publication Year\nTides,E. Roux; R. Liu,Sea,2021\n",
        '"About the data: a search"\nRank,Title,Source title,PubYear,Authors\n1,Tides,Sea,2021,"Roux, E.; Liu, R."\n',
        'Title,Author Names,Source\nTides,"Roux E., Liu R.",Sea (2021) 3:3 (1-9)\n',
        "My list\n\n;;;\n TITLE ;author(s);year;journal\n;;;\nTides;E. Roux and R. Liu;2021,0;Sea\n\n",
    ],
    ids=["Scopus", "Web of Science", "PubMed", "IEEE", "Dimensions", "Embase", "own sheet"],
)
def test_columns_are_known_by_their_many_names(read, text):
    reading = read(text)
    [paper] = reading.papers
    assert (paper.title, paper.year, paper.venue, reading.failures) == ("Tides", 2021, "Sea", [])
    assert names(paper.authors) == [("Roux", "E."), ("Liu", "R.")]


@pytest.mark.parametrize(("row", "cause"), [('"B,open', "unclosed or stray quote"), ("B,x,y", "this row has 3")])
def test_bad_row_fails_alone(read, row, cause):
    reading = read(f'title,abstract\nA,"one\ntwo"\n{row}\nC,"three"\n')
    [failure] = failures(reading)
    assert titles(reading) == ["A", "C"]
    assert failure.startswith("line 4: ")
    assert cause in failure


def test_repeated_header_is_no_paper_and_placeholder_no_abstract(read):
    reading = read("Title,Abstract\nA,[No abstract available]\n\ufeffTitle,Abstract\nB,Text.\n")
    assert [(paper.title, len(paper.blocks)) for paper in reading.papers] == [("A", 0), ("B", 1)]


def test_quotes_between_tabs_are_text(read):
    assert titles(read('TI\tPY\n"Tides" again\t2021\n')) == ['"Tides" again']


def test_single_column_of_titles_is_read(read):
    assert titles(read("Title\nTides, again\nIce\n")) == ["Tides, again", "Ice"]


def test_table_without_titles_is_refused(read):
    with pytest.raises(UnreadableFile, match="no column of titles"):
        read("site,depth\nnorth,3\nsouth,5\n")


def test_latex_from_arxiv_is_resolved_in_other_formats_too(read):
    assert titles(read("Title,Year\nPoincar\\'e maps,2021\n")) == ["Poincaré maps"]
