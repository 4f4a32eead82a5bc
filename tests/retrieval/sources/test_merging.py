import pytest

from retrieval.readers.records import Author, Block
from retrieval.sources import Found, deduplicate

TITLE = "Warm water and coral settlement"


def test_results_are_joined_through_one_another():
    results = deduplicate(
        [
            Found(title="First", doi="10.1234/A", text="Short.", sources=["openalex"]),
            Found(title="Another work", sources=["openalex"]),
            Found(title=TITLE, url="https://arxiv.org/pdf/2101.00001v2", kind="page", sources=["web"]),
            Found(title=f"{TITLE.upper()}.", year=2021, text="The longer text.", is_retracted=True, sources=["arxiv"]),
            Found(title="Bridge", doi="10.1234/a", arxiv_id="2101.00001", citations=0, sources=["openalex"]),
        ]
    )

    merged = results[0]
    assert [found.title for found in results] == ["First", "Another work"]
    assert (merged.year, merged.text, merged.is_retracted, merged.citations) == (2021, "The longer text.", True, 0)
    assert (merged.kind, merged.sources) == ("paper", ["openalex", "web", "arxiv"])


def test_different_dois_are_never_joined():
    results = deduplicate(Found(title=TITLE, doi=doi) for doi in [None, "10.1234/a", "10.1234/b", None, "10.1234/b"])

    assert [found.doi for found in results] == ["10.1234/a", "10.1234/b"]


@pytest.mark.parametrize(
    ("one", "other", "count"),
    [
        ({"url": "http://www.a.example/x/?utm_source=y#top"}, {"title": "B", "url": "https://a.example/x"}, 1),
        ({"url": "https://a.example/?id=1"}, {"title": "B", "url": "https://a.example/?id=2"}, 2),
        ({"doi": "10.48550/arXiv.2101.00001"}, {"title": "B", "doi": "10.1234/a", "arxiv_id": "2101.00001"}, 1),
        ({"title": TITLE, "arxiv_id": "2101.00001"}, {"title": TITLE, "arxiv_id": "2101.00002"}, 2),
        ({"authors": [Author(family="Curie")]}, {"authors": [Author(family="Noether")]}, 2),
        ({"title": "Coral reefs", "kind": "page"}, {"title": "Coral reefs"}, 2),
        ({"title": "珊瑚幼虫的附着研究", "kind": "page"}, {"title": "珊瑚幼虫的附着研究。"}, 1),
    ],
)
def test_what_counts_as_one_work(one, other, count):
    assert len(deduplicate(Found(**{"title": "A"} | values) for values in (one, other))) == count


def test_a_library_hit_keeps_its_passage():
    held = Found(title=TITLE, text="Passage.", paper_id="p", page=3)

    [merged] = deduplicate([Found(title=TITLE, text="A much longer abstract."), held])

    assert (merged.text, merged.paper_id, merged.page) == ("Passage.", "p", 3)


def test_the_key_is_the_surest_identifier():
    values = {"doi": "10.1234/A", "arxiv_id": "2101.00001v1", "paper_id": "p", "url": "https://www.a.example/x/"}

    keys = [Found(title="T", **dict(list(values.items())[start:])).key for start in range(5)]

    assert keys == ["doi:10.1234/a", "arxiv:2101.00001", "paper:p", "url:a.example/x", "title:t"]


def test_a_record_holds_the_text_as_abstract_and_block():
    record = Found(title=TITLE, year=99999, text="A sentence here. " * 1000).record()

    assert record.year is None
    assert len(record.abstract) <= 6000
    assert record.abstract.endswith("here.")
    assert record.blocks == [Block(page=None, section="Abstract", text=record.abstract)]
