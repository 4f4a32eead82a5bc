"""What a survey searches through."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Protocol

from retrieval.sources.errors import SourceFailed
from retrieval.sources.found import Found
from retrieval.sources.keywords import keywords
from retrieval.sources.service import Service

MAX_PAGES = 10


class Source(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def label(self) -> str: ...

    @property
    def host(self) -> str:
        """Who receives the search terms. Empty where they stay in Labmap."""

    def search(self, query: str, *, limit: int) -> list[Found]:
        """The best matches for plain keywords, or `SourceFailed`. An empty list means that nothing matches."""


@dataclass(frozen=True)
class OutsideSource:
    service: Service
    pages: Callable[[list[str], int], Iterator[list[Found]]]
    """Given the keywords and how many results are wanted, fetches a page each time that it is advanced."""

    @property
    def name(self) -> str:
        return self.service.name

    @property
    def label(self) -> str:
        return self.service.label

    @property
    def host(self) -> str:
        return self.service.url.host

    def search(self, query: str, *, limit: int) -> list[Found]:
        if not (words := keywords(query)):
            raise SourceFailed(f"{self.label} was not asked, because the query has no words to search for.")
        if limit < 1:
            return []
        results: dict[str, Found] = {}
        for page in islice(self.pages(words, limit), MAX_PAGES):
            known = len(results)
            for found in page:
                if found.title:
                    results.setdefault(found.key, found)
            if page and not results:
                raise SourceFailed(f"{self.label} sent only results that have no title.")
            if len(results) >= limit or len(results) == known:
                break
        return list(results.values())[:limit]
