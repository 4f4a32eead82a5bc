"""Search quality on SciFact, then speed on a library of 100,000 passages made from it."""

import random

import numpy as np
import pytest
from django.db import connection, transaction

from retrieval.embedding import embedder
from retrieval.indexing import lock_library, store_passages
from retrieval.models import Embedding, Library, Paper, Passage
from retrieval.readers.records import Block
from retrieval.search import dense, lexical, search
from tests.benchmarks.figures import latencies, p95, show, timed
from tests.benchmarks.scifact import as_csl, mean_ndcg, read_lines
from tests.conftest import api_as, import_file

SIZE = 100_000

BASELINE_TABLES = """
CREATE TABLE baseline_vectors AS SELECT passage_id, vector FROM retrieval_embedding WHERE library_id = %s;
CREATE TABLE baseline_words AS SELECT id, to_tsvector('english', text) AS words FROM retrieval_passage
    WHERE paper_id IN (SELECT id FROM retrieval_paper WHERE library_id = %s);
CREATE INDEX ON baseline_words USING gin (words)
"""
BASELINE = """
(SELECT passage_id FROM baseline_vectors ORDER BY vector <=> %(vector)s::halfvec LIMIT 100)
UNION ALL
(SELECT id FROM baseline_words,
 CAST(replace(plainto_tsquery('english', %(text)s)::text, '&', '|') AS tsquery) query
 WHERE words @@ query ORDER BY ts_rank(words, query) DESC LIMIT 100)
"""


@pytest.mark.django_db(transaction=True)
def bench_search(lab, owner, monkeypatch):
    documents = read_lines("corpus.jsonl")
    job = import_file(lab.library, as_csl(documents))
    assert job.stored == len(documents)
    quality(lab, api_as(owner))

    small = Library.objects.create(name="Small")
    import_file(small, as_csl(documents[:50]))
    queries = [query["text"] for query in read_lines("queries.jsonl")]
    alone = [top(query, small) for query in queries]
    grow(lab.library)
    speed(lab.library, queries, monkeypatch)
    kept = np.mean([top(query, small) == before for query, before in zip(queries, alone, strict=True)])
    show("50 papers beside it: queries with an unchanged top 10", f"{kept:.0%}", target="100%", is_met=kept == 1)


def top(query, library):
    return [hit.passage.pk for hit in search(query, libraries=[library.pk]).hits]


def quality(lab, client):
    urls, scope = dict(Passage.objects.values_list("pk", "paper__url")), {"libraries": [lab.library_id], "within": None}

    def ranked(scores):
        return [urls[pk] for pk in sorted(scores, key=scores.get, reverse=True)]

    @transaction.atomic
    def by_meaning(query):
        return ranked(dense.nearest(embedder().embed([query])[0], model=embedder().name, limit=50, **scope))

    def hybrid(query):
        return [
            hit["paper"]["url"] for hit in client.get(f"/api/v1/labs/{lab.pk}/search/", {"q": query}).data["results"]
        ]

    show(
        "SciFact nDCG@10, BM25 alone",
        f"{mean_ndcg(lambda it: ranked(lexical.best(it, limit=50, also=[], **scope))):.3f}",
    )
    show("SciFact nDCG@10, vectors alone", f"{mean_ndcg(by_meaning):.3f}")
    score = mean_ndcg(hybrid)
    show("SciFact nDCG@10, Labmap's search over REST", f"{score:.3f}", target="0.72", is_met=score >= 0.72)


def grow(library):
    """Each new passage joins halves of two real ones, and its vector is their sum: embedding would take 20 minutes."""
    real = list(Embedding.objects.filter(library=library).order_by("pk").values_list("passage__text", "vector"))
    chance = random.Random(0)
    for start in range(len(real), SIZE, 1000):
        pairs = [chance.sample(real, 2) for _ in range(min(1000, SIZE - start))]
        blocks = [Block(page=1, text=a[: len(a) // 2] + " " + b[len(b) // 2 :]) for (a, _), (b, _) in pairs]
        sums = [np.add(a, b) for (_, a), (_, b) in pairs]
        with transaction.atomic():
            lock_library(library.pk)
            paper = Paper.objects.create(library=library, title=f"Volume{start}")
            store_passages(library.pk, {paper: blocks})
            Embedding.objects.bulk_create(
                Embedding(
                    passage=passage,
                    library=library,
                    model=embedder().name,
                    dimensions=len(it),
                    vector=it / np.linalg.norm(it),
                )
                for passage, it in zip(paper.passages.order_by("position"), sums, strict=True)
            )
    show(
        "Building the HNSW index of 100,000 vectors",
        f"{timed(lambda: dense.tend_index(library.pk, embedder().name))[0]:.0f} s",
    )


def speed(library, queries, monkeypatch):
    with connection.cursor() as cursor:
        cursor.execute(BASELINE_TABLES, [library.pk, library.pk])
        cursor.execute("VACUUM ANALYZE")

        def baseline(query):
            cursor.execute(BASELINE, {"vector": str(embedder().embed([query])[0].tolist()), "text": query})
            return cursor.fetchall()

        rounds = [(timed(lambda it=it: baseline(it)), timed(lambda it=it: top(it, library))) for it in queries]
        cursor.execute("DROP TABLE baseline_vectors, baseline_words")
    theirs, ours = ([seconds for seconds, _ in column] for column in zip(*rounds, strict=True))
    show("100,000 passages, exact scan plus ORed ts_rank", latencies(theirs))
    show("100,000 passages, Labmap's search", latencies(ours))
    ratio = p95(ours) / p95(theirs)
    show("Ratio of p95", f"{ratio:.2f}", target="0.5", is_met=ratio <= 0.5)

    monkeypatch.setattr(dense, "INDEX_FROM", 10 * SIZE)
    dense.tend_index(library.pk, embedder().name)  # drops the index, so that the same search is exact
    recall = np.mean(
        [len({*found} & {*top(it, library)}) / 10 for it, (_, (_, found)) in zip(queries, rounds, strict=True)]
    )
    show("Share of the exact top 10 that it found", f"{recall:.3f}", target="0.95", is_met=recall >= 0.95)
