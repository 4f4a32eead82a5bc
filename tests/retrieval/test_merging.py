import pytest

from retrieval.corrections import correct_paper
from retrieval.search import search
from tests.conftest import import_file
from tests.pdfs import make_pdf
from tests.samples import LIMITATION, bibtex, coral_pdf, entry

TITLE = "Warm Water and Coral Settlement"


@pytest.mark.parametrize("in_one_file", [True, False])
@pytest.mark.parametrize(
    ("one", "other", "papers"),
    [
        (entry(1, doi="10.1000/A"), entry(2, doi="https://doi.org/10.1000/a"), 1),
        (entry(1, url="https://arxiv.org/abs/2004.07180v1"), entry(2, url="https://arxiv.org/abs/2004.07180v3"), 1),
        (entry(1), entry(1, title="STUDY number 1.", author="A. Lovelace and B. Other", doi="10.1000/a"), 1),
        (entry(1, doi="10.48550/arXiv.2004.07180"), entry(1, doi="10.1000/a"), 1),
        (entry(1, title=TITLE), entry(1, title=TITLE, year=None), 1),
        (entry(1, author=None, abstract="Same."), entry(1, author=None, abstract="Same."), 1),
        (entry(1, doi="10.1000/a"), entry(1, doi="10.1000/b"), 2),
        (entry(1), entry(1, year=2022), 2),
        (entry(1), entry(1, author="Turing, Alan"), 2),
        (entry(1, title="Editorial"), entry(1, title="Editorial", year=None), 2),
        (entry(1, author=None, abstract="One."), entry(1, author=None, abstract="Another."), 2),
    ],
)
def test_what_counts_as_the_same_paper(library, one, other, papers, in_one_file):
    jobs = [
        import_file(library, text) for text in ([bibtex(one, other)] if in_one_file else [bibtex(one), bibtex(other)])
    ]
    assert library.papers.count() == sum(job.added for job in jobs) == papers
    assert sum(job.merged for job in jobs) == 2 - papers


@pytest.mark.parametrize("order", [1, -1])
def test_a_pdf_and_its_entry_become_one_paper_with_the_best_of_both(library, order):
    listed = entry(1, title=TITLE.lower(), doi="10.1000/coral", journal="Reefs", abstract="Short.", keywords="Coral")
    for content in [coral_pdf(), bibtex(listed)][::order]:
        import_file(library, content)
    paper = library.papers.get()
    assert (paper.title, paper.doi, paper.venue, paper.tags) == (TITLE.lower(), "10.1000/coral", "Reefs", ["coral"])
    assert (paper.is_pdf, paper.page_count) == (True, 2)
    hit = search("flowing water", libraries=[library.pk]).hits[0]
    assert (hit.passage.text, hit.passage.page, hit.cosine is None) == (LIMITATION, 2, False)
    assert library.totals.passages == paper.passages.count()


def test_a_second_file_for_a_paper_is_not_dropped_silently(library):
    first = import_file(library, coral_pdf())
    second = import_file(library, make_pdf(TITLE, ["A later version of the same paper says something else."]))
    assert (second.merged, library.papers.get().checksum) == (1, first.checksum)
    assert "already has a file" in second.warnings[0]


def test_an_import_never_overwrites_a_persons_correction(library):
    paper = import_file(library, bibtex(entry(1, doi="10.1000/a"))).papers.get()
    paper.title = "Corrected by hand"
    correct_paper(paper)
    import_file(library, bibtex(entry(1, doi="10.1000/a", journal="Reefs")))
    assert list(library.papers.values_list("title", "venue")) == [("Corrected by hand", "Reefs")]


def test_an_entry_that_links_two_papers_takes_neither_ones_identifier(library):
    preprint = {"url": "https://arxiv.org/abs/2004.07180"}
    import_file(library, bibtex(entry(1, doi="10.1000/a"), entry(2, **preprint)))
    assert import_file(library, bibtex(entry(3, doi="10.1000/a", **preprint))).status == "done"
    assert set(library.papers.values_list("doi", "arxiv_id")) == {("10.1000/a", ""), ("", "2004.07180")}
