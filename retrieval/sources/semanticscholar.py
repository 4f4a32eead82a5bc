"""Semantic Scholar."""

from collections.abc import Iterator
from typing import Self

from pydantic import model_validator

from retrieval.readers.names import parse_names
from retrieval.sources.found import Found
from retrieval.sources.pacing import Rate
from retrieval.sources.service import Service, in_path
from retrieval.sources.shapes import Prose, Shape, at

PAGE_SIZE = 100
_FIELDS = "title,abstract,year,authors,venue,url,externalIds,citationCount,openAccessPdf"

SERVICE = Service(
    name="semanticscholar",
    label="Semantic Scholar",
    url_setting="LABMAP_SEMANTICSCHOLAR_URL",
    key_setting="LABMAP_SEMANTICSCHOLAR_KEY",
    key_header=("x-api-key", "{}"),
    rate=lambda: Rate(1, 1),
)


class _Author(Shape):
    name: str = ""


class _Paper(Shape):
    id: str = at("paperId")
    title: Prose = ""
    abstract: Prose = ""
    year: int | None = None
    authors: list[_Author] = []
    venue: Prose = ""
    url: str | None = None
    doi: str | None = at("externalIds", "DOI", default=None)
    arxiv_id: str | None = at("externalIds", "ArXiv", default=None)
    citations: int | None = at("citationCount", default=None)
    pdf_url: str | None = at("openAccessPdf", "url", default=None)

    def found(self) -> Found:
        return Found(
            title=self.title,
            authors=parse_names([author.name for author in self.authors]),
            year=self.year,
            venue=self.venue,
            doi=self.doi,
            arxiv_id=self.arxiv_id,
            url=self.url or f"https://www.semanticscholar.org/paper/{self.id}",
            text=self.abstract,
            pdf_url=self.pdf_url,
            citations=self.citations,
            sources=[SERVICE.name],
        )


class _Page(Shape):
    total: int
    next: int | None = None
    data: list[_Paper] = []

    @model_validator(mode="after")
    def _has_data_unless_empty(self) -> Self:
        if self.total and "data" not in self.model_fields_set:
            raise ValueError("results were counted but not sent")
        return self


def pages(words: list[str], wanted: int) -> Iterator[list[Found]]:
    query = " ".join(words).replace("-", " ")  # a hyphenated word matches nothing
    offset: int | None = 0
    while offset is not None:
        paging = {"limit": min(wanted, PAGE_SIZE), "offset": offset}
        page = SERVICE.ask("/paper/search", {"query": query, "fields": _FIELDS, **paging}, read=_Page.read)
        yield [paper.found() for paper in page.data]
        offset = page.next


def look_up(doi: str) -> Found:
    return SERVICE.ask(f"/paper/DOI:{in_path(doi)}", {"fields": _FIELDS}, read=_Paper.read).found()
