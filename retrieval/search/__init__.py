"""Hybrid search: BM25 and vector similarity, each scaled to the range of the candidates, and mixed."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from django.conf import settings
from django.db import connection, transaction
from django.db.models import QuerySet

from retrieval.embedding import EmbedderUnavailable, embedder
from retrieval.models import Paper, Passage
from retrieval.search import dense, lexical
from retrieval.search.terms import is_mostly_unspaced

CANDIDATES = 100
DENSE_WEIGHT = 0.5
# The default embedder reads English. On Chinese its vectors are good for little more than breaking ties.
DENSE_WEIGHT_UNSPACED = 0.1


@dataclass(frozen=True)
class Hit:
    passage: Passage
    score: float
    """From 0 to 1, among the candidates for this query only."""
    cosine: float | None


@dataclass(frozen=True)
class Results:
    hits: list[Hit]
    warning: str = ""
    """Why the search went by words alone."""


def search(
    query: str, *, libraries: Collection[int], papers: QuerySet[Paper] | None = None, limit: int = 10
) -> Results:
    """The best passages in the given libraries or, with `papers`, in just those of their papers."""
    if not query.strip() or not Paper.objects.filter(library__in=libraries).exists():
        return Results([])
    within = None if papers is None else Passage.objects.filter(paper__in=papers.order_by().values("pk"))
    depth, model = max(CANDIDATES, 2 * limit), embedder()
    try:
        vector, warning = model.embed([query])[0], ""
    except EmbedderUnavailable as error:
        vector, warning = None, f"{error} These results match by words alone."

    cosines: dict[int, float] = {}
    with transaction.atomic():
        with connection.cursor() as cursor:  # compiling a query would take longer than running it
            cursor.execute("SET LOCAL jit = off; SET LOCAL work_mem = '64MB'")
        if vector is not None:
            cosines = dense.nearest(vector, model=model.name, libraries=libraries, within=within, limit=depth)
        matches = lexical.best(query, libraries=libraries, within=within, limit=depth, also=cosines)
        if vector is not None:
            cosines |= dense.cosines(vector, model=model.name, passages=matches.keys() - cosines.keys())

    is_foreign = is_mostly_unspaced(query) and model.name == settings.LABMAP_DEFAULT_EMBEDDING_MODEL
    scores = mix(matches, cosines, DENSE_WEIGHT_UNSPACED if is_foreign else DENSE_WEIGHT)
    return Results([Hit(item, scores[item.pk], cosines.get(item.pk)) for item in _top(scores, limit)], warning)


def mix(matches: Mapping[int, float], cosines: Mapping[int, float], dense_weight: float) -> dict[int, float]:
    """A passage that has no vector yet stands on its words alone."""
    by_words = _scaled({pk: matches.get(pk, 0.0) for pk in {*matches, *cosines}})
    by_meaning = _scaled(cosines)
    return {pk: (1 - dense_weight) * score + dense_weight * by_meaning.get(pk, score) for pk, score in by_words.items()}


def _scaled(scores: Mapping[int, float]) -> dict[int, float]:
    low, high = min(scores.values(), default=0), max(scores.values(), default=0)
    return {pk: (score - low) / (high - low) if high > low else float(high > 0) for pk, score in scores.items()}


def _top(scores: Mapping[int, float], limit: int) -> list[Passage]:
    """An abstract is one result, however many passages it was cut into."""
    ranked = sorted(scores, key=lambda pk: (-scores[pk], pk))
    top: dict[object, Passage] = {}
    for start in range(0, len(ranked), 2 * limit):
        batch = ranked[start : start + 2 * limit]
        passages = Passage.objects.select_related("paper").in_bulk(batch)
        for passage in (passages[pk] for pk in batch if pk in passages):
            top.setdefault(passage.paper_id if passage.section == "Abstract" else passage.pk, passage)
        if len(top) >= limit:
            break
    return list(top.values())[:limit]
