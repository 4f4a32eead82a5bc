"""arXiv, which answers in Atom."""

from collections.abc import Iterator
from io import BytesIO
from xml.etree.ElementTree import Element, ParseError

from django.conf import settings

from retrieval.readers.identifiers import clean_arxiv_id
from retrieval.readers.names import parse_names
from retrieval.readers.records import UnreadableFile
from retrieval.readers.safe_xml import stream_elements
from retrieval.readers.values import find_year
from retrieval.sources.errors import NotFound
from retrieval.sources.found import Found
from retrieval.sources.keywords import quoted
from retrieval.sources.markup import plain_text
from retrieval.sources.pacing import Closure, Rate
from retrieval.sources.service import COOL_DOWN, Glitch, Service, retry_after, throttled
from retrieval.sources.transfer import Reply

PAGE_SIZE = 100
MAX_WORDS = 6  # each must be in the title or the abstract, so more would match nothing


def _rest_after(reply: Reply) -> Closure | None:
    """arXiv throttles polite clients too, and is slow to say so: trying again soon only wastes the run's time."""
    return throttled(COOL_DOWN) if reply.status == 429 and retry_after(reply) is None else None


SERVICE = Service(
    name="arxiv",
    label="arXiv",
    url_setting="LABMAP_ARXIV_URL",
    accept="application/atom+xml",
    rate=lambda: Rate(1, 3, one_at_a_time=True),
    rest_after=_rest_after,
)


def pages(words: list[str], wanted: int) -> Iterator[list[Found]]:
    query = " AND ".join(f"all:{quoted(word)}" for word in words[:MAX_WORDS])  # bare words would be ORed
    params = {"search_query": query, "sortBy": "relevance", "sortOrder": "descending"}
    start, total = 0, 1
    while start < total:
        paging = {"start": start, "max_results": min(wanted, PAGE_SIZE)}
        page, total = SERVICE.ask("/api/query", {**params, **paging}, read=_read)
        yield page
        start += len(page)


def look_up(arxiv_id: str) -> Found:
    page, _ = SERVICE.ask("/api/query", {"id_list": arxiv_id, "max_results": 1}, read=_read)
    for found in page:
        if found.arxiv_id == arxiv_id:
            return found
    raise NotFound(f"arXiv has no paper {arxiv_id}.")


def _read(body: bytes) -> tuple[list[Found], int]:
    try:
        [feed] = stream_elements(BytesIO(body), "feed")
    except (ParseError, UnreadableFile, LookupError) as error:
        raise ValueError("not an Atom feed") from error
    total, entries = int(feed.findtext("totalResults", "")), feed.findall("entry")
    if not entries and int(feed.findtext("startIndex", "0")) < total:
        raise Glitch("sent an empty page although it counted results")
    return [_found(entry) for entry in entries], total


def _found(entry: Element) -> Found:
    arxiv_id = clean_arxiv_id(entry.findtext("id", "").partition("/abs/")[2])
    if not arxiv_id:
        raise ValueError("an error in the guise of an entry")
    return Found(
        title=plain_text(entry.findtext("title", "")),
        authors=parse_names([name.text or "" for name in entry.iterfind("author/name")]),
        year=find_year(entry.findtext("published", "")),
        venue="arXiv",
        doi=entry.findtext("doi"),
        arxiv_id=arxiv_id,
        url=f"https://arxiv.org/abs/{arxiv_id}",
        text=plain_text(entry.findtext("summary", "")),
        pdf_url=f"{settings.LABMAP_ARXIV_PDF_URL.rstrip('/')}/{arxiv_id}",
        sources=[SERVICE.name],
    )
