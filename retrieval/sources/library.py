"""The lab's own papers, as one source among the others."""

from collections.abc import Collection
from dataclasses import dataclass

from retrieval.readers.records import Author
from retrieval.search import Hit, search
from retrieval.search.terms import query_terms, terms_of
from retrieval.sources.found import Found

MIN_COSINE = 0.25
PASSAGES_PER_PAPER = 10  # a long paper can hold many of the best passages


@dataclass(frozen=True)
class LibrarySource:
    libraries: Collection[int]

    name = "library"
    label = "Library"
    host = ""

    def search(self, query: str, *, limit: int) -> list[Found]:
        """Each paper once, with its best passage."""
        if limit < 1:
            return []
        terms = set(query_terms(query))
        best: dict[object, Hit] = {}
        for hit in search(query, libraries=self.libraries, limit=limit * PASSAGES_PER_PAPER).hits:
            if _is_related(hit, terms):
                best.setdefault(hit.passage.paper_id, hit)
        return [self._found(hit) for hit in list(best.values())[:limit]]

    def _found(self, hit: Hit) -> Found:
        paper = hit.passage.paper
        return Found(
            title=paper.title,
            authors=[Author.model_validate(author) for author in paper.authors],
            year=paper.year,
            venue=paper.venue,
            doi=paper.doi,
            arxiv_id=paper.arxiv_id,
            url=paper.url,
            text=hit.passage.text,
            is_retracted=getattr(paper, "is_retracted", False),
            sources=[self.name],
            paper_id=str(paper.pk),
            page=hit.passage.page,
        )


def _is_related(hit: Hit, terms: set[str]) -> bool:
    """A search by meaning returns its nearest passages, however far away they are."""
    words = terms_of(f"{hit.passage.paper.title} {hit.passage.text}")
    return (hit.cosine or 0) >= MIN_COSINE or not terms.isdisjoint(words)
