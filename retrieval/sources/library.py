"""The lab's own papers, as one source among the others."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from retrieval.readers.records import Author
from retrieval.sources.found import Found

if TYPE_CHECKING:
    from retrieval.models import Passage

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
        # Not at the top, because search needs the models, and they need this package.
        from retrieval.search import search
        from retrieval.search.terms import query_terms, terms_of

        if limit < 1:
            return []
        terms = set(query_terms(query))
        best: dict[object, Passage] = {}
        for hit in search(query, libraries=self.libraries, limit=limit * PASSAGES_PER_PAPER).hits:
            passage = hit.passage
            # A search by meaning returns its nearest passages, however far away they are.
            if (hit.cosine or 0) >= MIN_COSINE or terms.intersection(terms_of(f"{passage.paper.title} {passage.text}")):
                best.setdefault(passage.paper_id, passage)
        return [self._found(passage) for passage in list(best.values())[:limit]]

    def _found(self, passage: "Passage") -> Found:
        paper = passage.paper
        return Found(
            title=paper.title,
            authors=[Author.model_validate(author) for author in paper.authors],
            year=paper.year,
            venue=paper.venue,
            doi=paper.doi,
            arxiv_id=paper.arxiv_id,
            url=paper.url,
            text=passage.text,
            is_retracted=paper.is_retracted,
            sources=[self.name],
            paper_id=str(paper.pk),
            page=passage.page,
        )
