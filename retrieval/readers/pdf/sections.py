"""Turns paragraphs into blocks that know their section, leaving out what is not the paper's own text."""

import re
from collections.abc import Iterator

from retrieval.readers.pdf.abstract import ABSTRACT_LABEL
from retrieval.readers.pdf.headings import is_numbered, is_prose, is_section_name, looks_like_heading
from retrieval.readers.pdf.layout import GAP, Paragraph, Style
from retrieval.readers.records import Block
from retrieval.sentences import CAPTION, has_ending

_WORD = re.compile(r"[^\W\d_]{2}")


def to_blocks(paragraphs: list[Paragraph], body: Style) -> list[Block]:
    text = [paragraph for paragraph in paragraphs if not _is_debris(paragraph, body)]
    return [
        Block(page=paragraph.page, section=section, text=paragraph.text)
        for paragraph, section in zip(text, _sections(text, body), strict=True)
    ]


def _is_debris(paragraph: Paragraph, body: Style) -> bool:
    """Whether this is a scrap of a figure or a formula, which means nothing out of its place."""
    is_tiny = paragraph.style.size < 0.7 * min(body.size, 11)
    return not _WORD.search(paragraph.text) or (
        is_tiny and not is_prose(paragraph.text) and not has_ending(paragraph.text)
    )


def _sections(paragraphs: list[Paragraph], body: Style) -> Iterator[str]:
    section = ""
    headings: list[Paragraph] = []
    for paragraph in paragraphs:
        if looks_like_heading(paragraph, body):
            headings.append(paragraph)
            continue
        section = next((each.text for each in reversed(headings) if _heads(each, paragraph, body)), section)
        if paragraph.page == 1 and ABSTRACT_LABEL.match(paragraph.text):
            section = "Abstract"
        # A heading followed at once by a subheading goes with it, lest it make a passage on its own.
        yield from [section] * (len(headings) + 1)
        headings = []
    yield from [section] * len(headings)


def _heads(heading: Paragraph, paragraph: Paragraph, body: Style) -> bool:
    """Whether this opens a section. A bold label in a table or a figure has no body text beneath it."""
    if is_section_name(heading.text):
        return True
    if is_numbered(heading.text) and heading.style.size >= (0.95 if heading.style.bold else 1.05) * body.size:
        return True
    is_text = (is_prose(paragraph.text) or has_ending(paragraph.text)) and not CAPTION.match(paragraph.text)
    first = paragraph.lines[0]
    is_beneath = heading.lines[-1].overlaps(first) and first.width > 0.8 * heading.lines[0].width
    return is_text and is_beneath and first.size >= 0.8 * body.size and GAP not in heading.lines[-1].text[8:]
