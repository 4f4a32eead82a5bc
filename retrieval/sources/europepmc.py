"""Europe PMC, which covers PubMed and the preprints of the life sciences."""

from collections.abc import Iterator

from retrieval.readers.names import parse_names
from retrieval.readers.values import find_year
from retrieval.sources.errors import NotFound
from retrieval.sources.found import Found
from retrieval.sources.keywords import quoted
from retrieval.sources.pacing import Rate
from retrieval.sources.service import Service
from retrieval.sources.shapes import Prose, Shape, at

PAGE_SIZE = 100

SERVICE = Service(name="europepmc", label="Europe PMC", url_setting="LABMAP_EUROPEPMC_URL", rate=lambda: Rate(8, 1))


class _Link(Shape):
    url: str = ""
    style: str = at("documentStyle", default="")
    availability: str = at("availabilityCode", default="")


class _Article(Shape):
    id: str
    source: str
    doi: str | None = None
    title: Prose = ""
    authors: str = at("authorString", default="")
    year: str | int = at("pubYear", default="")
    first_published: str = at("firstPublicationDate", default="")
    abstract: Prose = at("abstractText", default="")
    journal: Prose = at("journalInfo", "journal", "title", default="")
    publisher: Prose = at("bookOrReportDetails", "publisher", default="")
    types: list[str] = at("pubTypeList", "pubType", default=[])
    links: list[_Link] = at("fullTextUrlList", "fullTextUrl", default=[])
    citations: int | None = at("citedByCount", default=None)

    def found(self) -> Found:
        open_pdfs = (link.url for link in self.links if link.style == "pdf" and link.availability in {"OA", "F"})
        return Found(
            title=self.title.removesuffix("."),
            authors=parse_names(self.authors.removesuffix(".").split(",")),
            year=find_year(str(self.year)) or find_year(self.first_published),
            venue=self.journal or self.publisher,
            doi=self.doi,
            url=f"https://europepmc.org/article/{self.source}/{self.id}",
            text=self.abstract,
            pdf_url=next(open_pdfs, None),
            is_retracted="retracted publication" in map(str.lower, self.types),
            citations=self.citations,
            sources=[SERVICE.name],
        )


class _Page(Shape):
    total: int = at("hitCount")
    articles: list[_Article] = at("resultList", "result")
    next_cursor: str | None = at("nextCursorMark", default=None)


def pages(words: list[str], wanted: int) -> Iterator[list[Found]]:
    cursor = "*"
    while True:
        page = _search(" ".join(map(quoted, words)), size=min(wanted, PAGE_SIZE), cursor=cursor)
        yield [article.found() for article in page.articles]
        if not page.next_cursor or page.next_cursor == cursor:
            return
        cursor = page.next_cursor


def look_up(doi: str) -> Found:
    escaped = doi.replace("\\", "\\\\")
    for article in _search(f'DOI:"{escaped}"', size=5, cursor="*").articles:
        if (found := article.found()).doi == doi:
            return found
    raise NotFound(f"Europe PMC has no paper {doi}.")


def _search(query: str, *, size: int, cursor: str) -> _Page:
    params = {"query": query, "format": "json", "resultType": "core", "cursorMark": cursor}
    return SERVICE.ask("/search", {**params, "pageSize": size}, read=_Page.read)
