"""The web, through Tavily."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from retrieval.sources.found import Found
from retrieval.sources.markup import plain_text
from retrieval.sources.pacing import Closure, Rate
from retrieval.sources.service import Service
from retrieval.sources.shapes import Prose, Shape
from retrieval.sources.transfer import Reply

MAX_RESULTS = 20
MAX_QUERY = 400
# Fragments of Markdown are cut and run together, which strands the marks of headings and bold text.
_STRANDED_MARK = re.compile(r"(?<!\S)#{1,6} |\*\*")


def _rest_after(reply: Reply) -> Closure | None:
    """It does not say when the limit lifts, and the operator may raise it at any time."""
    return (
        Closure(15 * 60, "says that the plan's or the spending limit is reached")
        if reply.status in {432, 433}
        else None
    )


SERVICE = Service(
    name="web",
    label="Web (Tavily)",
    url_setting="LABMAP_TAVILY_URL",
    key_setting="LABMAP_TAVILY_KEY",
    rate=lambda: Rate(100, 60),
    rest_after=_rest_after,
)


class _Result(Shape):
    url: str
    title: Prose = ""
    content: str = ""

    def found(self) -> Found:
        text = plain_text(MarkdownIt().render(_STRANDED_MARK.sub("", self.content)))
        return Found(title=self.title or self.url, url=self.url, text=text, kind="page", sources=[SERVICE.name])


class _Page(Shape):
    results: list[_Result]


def pages(words: list[str], wanted: int) -> Iterator[list[Found]]:
    search = {"query": " ".join(words)[:MAX_QUERY], "max_results": min(wanted, MAX_RESULTS), "search_depth": "basic"}
    yield [result.found() for result in SERVICE.ask("/search", json=search, read=_Page.read).results]
