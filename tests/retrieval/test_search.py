import math
import random
from collections import Counter

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from retrieval.corrections import correct_paper
from retrieval.models import Library, Passage, Postings
from retrieval.search import dense, lexical, search
from retrieval.search.terms import highlight, query_terms, terms_of
from retrieval.tasks import tend_index
from tests.conftest import import_file, work
from tests.samples import GLACIER, SETTLEMENT, bibtex, entry


def shelf(library, *abstracts):
    import_file(library, bibtex(*(entry(number, abstract=text) for number, text in enumerate(abstracts))))


def found(library, query, **options):
    return [hit.passage.text for hit in search(query, libraries=[library.pk], **options).hits]


def textbook_bm25(query, passages):
    documents = {it.pk: Counter(terms_of(f"{it.text} {it.paper.title}")) for it in passages}
    mean = sum(counts.total() for counts in documents.values()) / len(documents)
    scores = Counter()
    for term in query_terms(query):
        holders = [pk for pk, counts in documents.items() if term in counts]
        rarity = math.log(1 + (len(documents) - len(holders) + 0.5) / (len(holders) + 0.5))
        for pk in holders:
            count, length = documents[pk][term], documents[pk].total()
            scores[pk] += rarity * count * 1.9 / (count + 0.9 * (0.6 + 0.4 * length / mean))
    return dict(scores)


def test_the_index_scores_as_the_textbook_does_across_blocks_libraries_and_deletions(library, monkeypatch):
    monkeypatch.setattr(lexical, "BLOCK", 8)
    chance, words = random.Random(1), ["coral", "larvae", "settles", "warm", "water", "flume", "algae", "珊瑚礁"]
    corpus, stranger = Library.objects.create(name="Corpus"), Library.objects.create(name="Stranger")
    for target in (library, corpus, stranger):
        shelf(target, *(" ".join(chance.choices(words, range(1, 9), k=chance.randint(1, 12))) for _ in range(20)))
    for paper in chance.sample(list(library.papers.order_by("title")), 7):
        paper.delete()
    ours = [library.pk, corpus.pk]
    for query in ("coral", "settled larvae in the warm flume", "珊瑚"):
        scores = lexical.best(query, libraries=ours, within=None, limit=100, also=[])
        assert scores == pytest.approx(textbook_bm25(query, Passage.objects.filter(paper__library__in=ours)))
    library.papers.all().delete()
    assert not Postings.objects.filter(library=library).exists()


def test_a_rare_word_and_a_paraphrase_are_both_found(library):
    shelf(library, SETTLEMENT, GLACIER, "The strain XJ-4471 grew slowly.", "The strain KB-2210 grew slowly.")
    assert found(library, "kb-2210")[0] == "The strain KB-2210 grew slowly."
    assert found(library, "shrinking ice fields")[0] == GLACIER


@pytest.mark.parametrize("query", ["糖尿病", "如何对糖尿病问题分类？", "糖"])
def test_chinese_is_findable(library, query):
    shelf(
        library,
        "冰川在两个夏季中迅速消退。",
        "本文构建了中文糖尿病问题的分类体系。",
        "珊瑚幼虫在温水中较少附着。",
        SETTLEMENT,
    )
    assert "糖尿病" in found(library, query)[0]


@pytest.mark.parametrize("query", ["the of and", "'); DROP TABLE x; -- %s {allowed} \\", "?!", "x" * 4000])
def test_any_query_gets_an_answer(library, query):
    shelf(library, SETTLEMENT)
    assert found(library, query) == [SETTLEMENT]


def test_an_abstract_is_one_result_and_a_bare_title_is_found(library):
    shelf(library, " ".join(f"Coral colony {number} grew." for number in range(150)), None)
    assert library.totals.passages > 3
    assert len(found(library, "coral colony")) == 2
    assert found(library, "study number 1")[0] == "Study number 1"


def test_a_corrected_title_is_searchable_and_the_old_one_is_not(library):
    shelf(library, SETTLEMENT)
    paper = library.papers.get()
    paper.title = "Zooxanthellae"
    correct_paper(paper)
    work()
    matches = [
        lexical.best(word, libraries=[library.pk], within=None, limit=5, also=[]) for word in ("zooxanthellae", "study")
    ]
    assert list(map(len, matches)) == [1, 0]
    assert paper.passages.get().embedding.model


def hnsw_indexes():
    with connection.cursor() as cursor:
        cursor.execute("SELECT indexname FROM pg_indexes WHERE indexname LIKE 'retrieval_hnsw_%'")
        return [name for (name,) in cursor.fetchall()]


@pytest.mark.django_db(transaction=True)
def test_a_large_library_gets_an_index_that_costs_its_neighbours_and_filters_nothing(library, monkeypatch):
    monkeypatch.setattr(dense, "INDEX_FROM", 30)
    monkeypatch.setattr("retrieval.search.CANDIDATES", 5)
    small = Library.objects.create(name="Small")
    shelf(library, *(f"Coral larvae settled on tile {number}." for number in range(40)), GLACIER)
    shelf(small, GLACIER)
    tend_index(library.pk)
    tend_index(small.pk)
    [index] = hnsw_indexes()
    with CaptureQueriesContext(connection) as queries:
        assert len(found(library, "coral larvae", limit=2)) == 2
    [nearest] = [query["sql"] for query in queries if "halfvec(384)" in query["sql"]]
    with connection.cursor() as cursor:
        cursor.execute(f"SET enable_sort = off; EXPLAIN {nearest}")
        cursor.nextset()
        assert index in str(cursor.fetchall())
        cursor.execute("RESET enable_sort")
    assert found(small, "coral larvae", limit=2) == [GLACIER]
    assert found(library, "coral larvae", limit=2, papers=library.papers.filter(abstract=GLACIER)) == [GLACIER]
    library.papers.exclude(abstract=GLACIER).delete()
    tend_index(library.pk)
    assert hnsw_indexes() == []


@pytest.mark.parametrize(
    ("text", "query", "marked"),
    [
        ("Larvae settled, and settling is known¹².", "settle known", ["settled", "settling", "known"]),
        ("中文糖尿病问题", "糖尿病", ["糖尿病"]),
        ("The ﬁeld at Cellès, by the WHO", "the field celles WHO", ["ﬁeld", "Cellès", "WHO"]),
    ],
)
def test_highlights_follow_the_index_and_keep_the_text_whole(text, query, marked):
    pieces = highlight(text, query)
    assert [piece for piece, is_match in pieces if is_match] == marked
    assert "".join(piece for piece, _ in pieces) == text
