"""OpenAlex, which allows each caller a budget a day."""

import time
from collections.abc import Iterator
from itertools import count

from retrieval.readers.names import parse_names
from retrieval.sources.found import Found
from retrieval.sources.markup import plain_text
from retrieval.sources.pacing import Closure, Rate
from retrieval.sources.service import Service, in_path
from retrieval.sources.shapes import Prose, Shape, at
from retrieval.sources.transfer import Reply

PAGE_SIZE = 100
_DAY = 24 * 60 * 60
_FIELDS = (
    "id,doi,title,publication_year,authorships,primary_location,best_oa_location,cited_by_count,is_retracted,"
    "abstract_inverted_index"
)


def _rest_after(reply: Reply) -> Closure | None:
    is_spent = b"insufficient budget" in reply.body.lower() or reply.number("X-RateLimit-Remaining") == 0
    if reply.status != 429 or not is_spent:
        return None
    remedy = "" if SERVICE.key else ", and a free key in LABMAP_OPENALEX_KEY would raise it"
    return Closure(_DAY - time.time() % _DAY, f"says that the daily budget is spent until midnight UTC{remedy}")


SERVICE = Service(
    name="openalex",
    label="OpenAlex",
    url_setting="LABMAP_OPENALEX_URL",
    key_setting="LABMAP_OPENALEX_KEY",
    rate=lambda: Rate(10, 1),
    rest_after=_rest_after,
)


class _Authorship(Shape):
    name: str = at("author", "display_name", default="")


class _Work(Shape):
    id: str
    doi: str | None = None
    title: Prose = ""
    publication_year: int | None = None
    authorships: list[_Authorship] = []
    venue: Prose = at("primary_location", "source", "display_name", default="")
    landing_page: str | None = at("primary_location", "landing_page_url", default=None)
    pdf_url: str | None = at("best_oa_location", "pdf_url", default=None)
    cited_by_count: int | None = None
    is_retracted: bool = False
    abstract_inverted_index: dict[str, list[int]] = {}

    def found(self) -> Found:
        placed = sorted((place, word) for word, places in self.abstract_inverted_index.items() for place in places)
        doi = self.doi and self.doi.removeprefix("https://doi.org/")  # not encoded, so no link as it stands
        return Found(
            title=self.title,
            authors=parse_names([authorship.name for authorship in self.authorships]),
            year=self.publication_year,
            venue=self.venue,
            doi=doi,
            url=f"https://doi.org/{in_path(doi)}" if doi else self.landing_page or self.id,
            text=plain_text(" ".join(word for _, word in placed)),
            pdf_url=self.pdf_url,
            is_retracted=self.is_retracted,
            citations=self.cited_by_count,
            sources=[SERVICE.name],
        )


class _Page(Shape):
    total: int = at("meta", "count")
    results: list[_Work]


def pages(words: list[str], wanted: int) -> Iterator[list[Found]]:
    size = min(wanted, PAGE_SIZE)
    for number in count(1):
        params: dict[str, str | int] = {"search": " ".join(words), "per_page": size, "page": number, "select": _FIELDS}
        page = SERVICE.ask("/works", params, read=_Page.read)
        yield [work.found() for work in page.results]
        if number * size >= page.total:
            return


def look_up(doi: str) -> Found:
    return SERVICE.ask(f"/works/doi:{in_path(doi)}", {"select": _FIELDS}, read=_Work.read).found()
