"""Turns paragraphs into blocks that know their section, leaving out what is not the paper's own text."""

import re
from collections.abc import Iterator

from retrieval.readers.pdf.headings import is_prose, is_section_name, looks_like_heading
from retrieval.readers.pdf.layout import Paragraph, Style
from retrieval.readers.records import Block
from retrieval.sentences import has_ending

_ABSTRACT = re.compile(
    r"(?:A ?[Bb] ?[Ss] ?[Tt] ?[Rr] ?[Aa] ?[Cc] ?[Tt]|S(?:ummary|UMMARY)|摘\s*要)(?:\s*[:：.—–]\s*|\s+(?![a-z])|$)"
)
_KEYWORDS = re.compile(r"key ?words|index terms|ccs concepts|关键词", re.I)
_MAIN_TEXT = re.compile(r"(?:\d|I\.|Introduction|INTRODUCTION|引言)")
_WORD = re.compile(r"[^\W\d_]{2}")
_LONGEST_ABSTRACT = 4000


def to_blocks(paragraphs: list[Paragraph], body: Style) -> list[Block]:
    text = [paragraph for paragraph in paragraphs if not _is_debris(paragraph, body)]
    return [
        Block(page=paragraph.page, section=section, text=paragraph.text)
        for paragraph, section in zip(text, _sections(text, body), strict=True)
    ]


def find_abstract(paragraphs: list[Paragraph], body: Style) -> str:
    """The text labelled as the abstract among a paper's first paragraphs, or else a long one set apart at its head."""
    for index, paragraph in enumerate(paragraphs):
        if label := _ABSTRACT.match(paragraph.text):
            return " ".join(_abstract_from(paragraph.text[label.end() :], paragraphs[index:], body))
    for paragraph in paragraphs:
        if _MAIN_TEXT.match(paragraph.text) and looks_like_heading(paragraph, body):
            break
        if len(paragraph.text) > 500 and is_prose(paragraph.text):
            return paragraph.text if paragraph.style != body else ""
    return ""


def _abstract_from(opening: str, paragraphs: list[Paragraph], body: Style) -> Iterator[str]:
    label, *later = paragraphs
    first = label if opening else None
    length = len(opening)
    if opening:
        yield opening
    for paragraph in later:
        text = paragraph.text
        length += len(text)
        if (
            _KEYWORDS.match(text)
            or length > _LONGEST_ABSTRACT
            or (first and not paragraph.style.has_size(first.style.size))
        ):
            return
        if looks_like_heading(paragraph, body):
            if _MAIN_TEXT.match(text) or not is_section_name(text):
                return
        elif is_prose(text, words=4):
            first = first or paragraph
            yield text


def _is_debris(paragraph: Paragraph, body: Style) -> bool:
    """Whether this is a scrap of a figure or a formula, which means nothing out of its place."""
    is_tiny = paragraph.style.size < 0.7 * body.size
    return not _WORD.search(paragraph.text) or (is_tiny and not is_prose(paragraph.text))


def _sections(paragraphs: list[Paragraph], body: Style) -> Iterator[str]:
    section = ""
    headings: list[Paragraph] = []
    for paragraph in paragraphs:
        if looks_like_heading(paragraph, body):
            headings.append(paragraph)
            continue
        # A bold label in a table or a figure has no prose after it.
        if is_prose(paragraph.text) or has_ending(paragraph.text):
            section = headings[-1].text if headings else "Abstract" if _is_abstract(paragraph) else section
        else:
            section = next((each.text for each in headings if is_section_name(each.text)), section)
        # A heading followed at once by a subheading goes with it, lest it make a passage on its own.
        yield from [section] * (len(headings) + 1)
        headings = []
    yield from [section] * len(headings)


def _is_abstract(paragraph: Paragraph) -> bool:
    return paragraph.page == 1 and _ABSTRACT.match(paragraph.text) is not None
