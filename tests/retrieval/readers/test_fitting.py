from retrieval.readers.fitting import fit
from retrieval.readers.records import Author, PaperRecord


def test_long_words_are_cut_and_impossible_values_left_out():
    long = "a" * 3000
    authors = [Author(family=long, given=long)]
    paper = PaperRecord(title=long, venue=long, authors=authors, year=20211, doi=long, arxiv_id=long, url="file:///a")
    assert fit(paper, fallback_title="") == PaperRecord(
        title=long[:2000], venue=long[:1000], authors=[Author(family=long[:500], given=long[:500])]
    )
