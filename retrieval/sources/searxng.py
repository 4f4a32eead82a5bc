"""The web, through a SearXNG instance."""

from collections.abc import Iterator

from retrieval.readers.values import find_year
from retrieval.sources.errors import SourceFailed
from retrieval.sources.found import Found
from retrieval.sources.pacing import Rate
from retrieval.sources.service import Service
from retrieval.sources.shapes import Prose, Shape, at

MAX_PAGES = 3  # each makes the instance ask all its engines, which soon block it

SERVICE = Service(
    name="web",
    label="Web (SearXNG)",
    url_setting="LABMAP_SEARXNG_URL",
    rate=lambda: Rate(2, 1),
    refusals={403: "refused the request, as it does unless json is among its search.formats"},
)


class _Result(Shape):
    url: str = ""
    title: Prose = ""
    content: Prose = ""
    published: str = at("publishedDate", default="")

    def found(self) -> Found:
        return Found(
            title=self.title or self.url,
            year=find_year(self.published),
            url=self.url,
            text=self.content,
            kind="page",
            sources=[SERVICE.name],
        )


class _Page(Shape):
    results: list[_Result]
    unresponsive_engines: list[object] = []


def pages(words: list[str], wanted: int) -> Iterator[list[Found]]:
    for number in range(1, MAX_PAGES + 1):
        params: dict[str, str | int] = {"q": " ".join(words), "format": "json", "pageno": number}
        # Some engines are nearly always blocked, so only on the first page does having no results show an outage.
        page = SERVICE.ask("/search", params, read=_read_first if number == 1 else _Page.read)
        yield [result.found() for result in page.results]


def _read_first(body: bytes) -> _Page:
    page = _Page.read(body)
    if page.unresponsive_engines and not page.results:
        raise SourceFailed(f"{SERVICE.label} got no answer from {len(page.unresponsive_engines)} of its engines.")
    return page
