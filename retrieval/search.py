"""Find the passages nearest in meaning to a query."""

from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from pgvector import HalfVector
from pgvector.django import CosineDistance

from retrieval import embedding
from retrieval.models import Embedding, Passage


@dataclass(frozen=True)
class Hit:
    passage: Passage
    score: float


def search(
    query: str, *, libraries: Collection[int], papers: Collection[UUID] | None = None, limit: int = 10
) -> list[Hit]:
    """The best passages in the given libraries or, with `papers`, in just those of their papers."""
    rows = Embedding.objects.filter(model=embedding.MODEL, passage__paper__library__in=libraries)
    if papers is not None:
        rows = rows.filter(passage__paper__in=papers)
    if not query.strip() or not rows.exists():
        return []
    distance = CosineDistance("vector", HalfVector(embedding.embed([query])[0]))
    nearest = rows.annotate(distance=distance).order_by("distance", "id").select_related("passage__paper")
    return [Hit(row.passage, 1 - row.distance) for row in nearest.defer("vector")[:limit]]
