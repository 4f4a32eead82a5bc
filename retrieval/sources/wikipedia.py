"""Wikipedia: one request finds articles, and a second fetches their introductions."""

import re
from collections.abc import Iterator, Mapping
from urllib.parse import quote

from django.conf import settings

from retrieval.sources.errors import SourceFailed
from retrieval.sources.found import Found
from retrieval.sources.pacing import Rate
from retrieval.sources.service import Service
from retrieval.sources.shapes import Prose, Shape, at

PAGE_SIZE = 20  # the most introductions that one request returns

SERVICE = Service(
    name="wikipedia",
    label="Wikipedia",
    url_setting="LABMAP_WIKIPEDIA_URL",
    rate=lambda: Rate(200 if settings.LABMAP_CONTACT else 10, 60),
    refusals={403: "refused the request, and may want your address in LABMAP_CONTACT"},
)


class _Envelope(Shape):
    error: str = at("error", "code", default="")


class _Match(Shape):
    title: str
    snippet: Prose = ""


class _Matches(Shape):
    matches: list[_Match] = at("query", "search")
    continuation: dict[str, str | int] = at("continue", default={})


class _Article(Shape):
    title: str = ""
    extract: Prose = ""


class _Articles(Shape):
    by_id: dict[str, _Article] = at("query", "pages")


def pages(words: list[str], wanted: int) -> Iterator[list[Found]]:
    search: dict[str, str | int] = {
        "list": "search",
        "srsearch": " ".join(words)[:300],
        "srlimit": min(wanted, PAGE_SIZE),
    }
    continuation: Mapping[str, str | int] = {}
    while True:
        params = {**continuation, "action": "query", "format": "json", **search}
        page = SERVICE.ask("/w/api.php", params, read=lambda body: _Matches.read(_unless_error(body)))
        introductions = _introductions([match.title for match in page.matches]) if page.matches else {}
        yield [_found(match.title, introductions.get(match.title) or match.snippet) for match in page.matches]
        if not (continuation := page.continuation):
            return


def _introductions(titles: list[str]) -> dict[str, str]:
    extracts = {"prop": "extracts", "explaintext": "1", "exintro": "1", "exlimit": "max", "redirects": "1"}
    params = {"action": "query", "format": "json", "titles": "|".join(titles), **extracts}
    articles = SERVICE.ask("/w/api.php", params, read=lambda body: _Articles.read(_unless_error(body)))
    return {article.title: article.extract for article in articles.by_id.values()}


def _unless_error(body: bytes) -> bytes:
    """Errors arrive with status 200."""
    if code := _Envelope.read(body).error:
        raise SourceFailed(f"Wikipedia reported the error “{re.sub(r'[^a-z_-]', '', code.lower())[:60]}”.")
    return body


def _found(title: str, text: str) -> Found:
    site = str(SERVICE.url.copy_with(userinfo=b"")).rstrip("/")
    url = f"{site}/wiki/{quote(title.replace(' ', '_'), safe='/:()')}"
    return Found(title=title, venue="Wikipedia", url=url, text=text, kind="page", sources=[SERVICE.name])
