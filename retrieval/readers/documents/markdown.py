"""Markdown: CommonMark with tables and front matter."""

import html
import re
from collections.abc import Iterator

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token

from retrieval.readers.documents.front_matter import FRONT_MATTER, split_front_matter
from retrieval.readers.documents.outline import Paragraph, check_length, to_reading
from retrieval.readers.documents.text import unwrap
from retrieval.readers.records import Reading, UnreadableFile

_MAX_DEPTH = 40
_PARSER = MarkdownIt("commonmark", {"maxNesting": _MAX_DEPTH}).enable(["table", "strikethrough"])
_MARKUP = re.compile(r"^#{1,6} +\S|^```|\S\n(?:={3,}|-{3,}) *$|^\| ?:?-{3}|\]\(https?:|\*\*\w[^*\n]{0,200}\*\*", re.M)


def is_markdown(text: str) -> bool:
    return bool(FRONT_MATTER.match(text) or _MARKUP.search(text))


def read_markdown(text: str) -> Reading:
    check_length(len(text))
    stated, body = split_front_matter(text)
    abstract = [Paragraph(stated.abstract)]
    return to_reading("markdown", abstract + list(_paragraphs(_PARSER.parse(body))), stated)


def _paragraphs(tokens: list[Token]) -> Iterator[Paragraph]:
    level = 0
    cells: list[str] | None = None
    for token in tokens:
        # The parser skips what lies deeper without a word.
        if token.level >= _MAX_DEPTH - 1:
            raise UnreadableFile(f"The Markdown is nested more than the limit of {_MAX_DEPTH} levels deep.")
        match token.type:
            case "heading_open":
                level = int(token.tag[1])
            case "tr_open":
                cells = []
            case "tr_close":
                yield Paragraph(" | ".join(filter(None, cells or [])))
                cells = None
            case "inline" if cells is not None:
                cells.append(_plain(token))
            case "inline":
                yield Paragraph(_plain(token), level)
                level = 0
            case "fence" | "code_block":
                yield Paragraph(unwrap(token.content))
            case "html_block":
                yield Paragraph(unwrap(html.unescape(nh3.clean(token.content, tags=set()))))


def _plain(inline: Token) -> str:
    words = (child for child in inline.children or [] if child.type != "html_inline")
    return unwrap("".join("\n" if child.type.endswith("break") else child.content for child in words))
