"""GitHub's search of repositories."""

import time
from collections.abc import Iterator
from itertools import count

from retrieval.readers.records import Author
from retrieval.readers.values import find_year
from retrieval.sources.found import Found
from retrieval.sources.pacing import Closure, Rate
from retrieval.sources.service import COOL_DOWN, Glitch, Service, retry_after, throttled
from retrieval.sources.shapes import Prose, Shape
from retrieval.sources.transfer import Reply

PAGE_SIZE = 100
MAX_WORDS = 4  # each must be in a name or a one-line description; four also stay within the 256 characters allowed


def _rest_after(reply: Reply) -> Closure | None:
    """GitHub throttles with 403 as well as 429."""
    is_refused = reply.status in {403, 429}
    if is_refused and (seconds := retry_after(reply)):
        return throttled(seconds)
    if reply.number("X-RateLimit-Remaining") == 0:
        reset = reply.number("X-RateLimit-Reset")
        return throttled(reset - time.time() if reset else COOL_DOWN)
    return throttled(COOL_DOWN) if is_refused and (reply.status == 429 or b"rate" in reply.body.lower()) else None


def _rate() -> Rate:
    return Rate(30 if SERVICE.key else 10, 60)


SERVICE: Service = Service(
    name="github",
    label="GitHub",
    url_setting="LABMAP_GITHUB_URL",
    key_setting="LABMAP_GITHUB_KEY",
    accept="application/vnd.github+json",
    rate=_rate,
    rest_after=_rest_after,
)


class _Repository(Shape):
    full_name: str
    html_url: str
    description: Prose = ""
    pushed_at: str = ""
    archived: bool = False

    def found(self) -> Found:
        return Found(
            title=self.full_name,
            authors=[Author(family=self.full_name.partition("/")[0])],
            year=find_year(self.pushed_at),
            venue="GitHub (archived)" if self.archived else "GitHub",
            url=self.html_url,
            text=self.description,
            kind="code",
            sources=[SERVICE.name],
        )


class _Page(Shape):
    total_count: int
    incomplete_results: bool = False
    items: list[_Repository]


def pages(words: list[str], wanted: int) -> Iterator[list[Found]]:
    size = min(wanted, PAGE_SIZE)
    for number in count(1):
        params: dict[str, str | int] = {"q": " ".join(words[:MAX_WORDS]), "per_page": size, "page": number}
        page = SERVICE.ask("/search/repositories", params, read=_read)
        yield [repository.found() for repository in page.items]
        if number * size >= page.total_count:
            return


def _read(body: bytes) -> _Page:
    page = _Page.read(body)
    if page.incomplete_results and not page.items:
        raise Glitch("gave up on the search before it found anything")
    return page
