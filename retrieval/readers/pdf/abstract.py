"""Finds the abstract on a paper's first page."""

import re
from collections.abc import Iterator

from retrieval.readers.pdf.headings import is_prose, is_section_name, looks_like_heading
from retrieval.readers.pdf.layout import Paragraph, Style

ABSTRACT_LABEL = re.compile(
    r"(?:A ?[Bb] ?[Ss] ?[Tt] ?[Rr] ?[Aa] ?[Cc] ?[Tt]|S(?:ummary|UMMARY)|摘\s*要)(?:\s*[:：.—–]\s*|\s+(?![a-z])|$)"
)
_KEYWORDS = re.compile(r"key ?words|index terms|ccs concepts|关键词", re.I)
_MAIN_TEXT = re.compile(r"(?:\d|I\.|Introduction|INTRODUCTION|引言)")
_LONGEST_ABSTRACT = 4000


def find_abstract(paragraphs: list[Paragraph], body: Style) -> str:
    """The text labelled as the abstract among a paper's first paragraphs, or else a long one set apart at its head."""
    for index, paragraph in enumerate(paragraphs):
        if label := ABSTRACT_LABEL.match(paragraph.text):
            return " ".join(_abstract_from(paragraph.text[label.end() :], paragraphs[index:], body))
    long = (each for each in paragraphs if len(each.text) > 400 and is_prose(each.text))
    if (first := next(long, None)) is None:
        return ""
    openings = [index for index, each in enumerate(paragraphs) if _opens_main_text(each, body)]
    is_set_apart = paragraphs.index(first) < openings[0] if openings else first.style != body
    return first.text if is_set_apart else ""


def _opens_main_text(paragraph: Paragraph, body: Style) -> bool:
    return _MAIN_TEXT.match(paragraph.text) is not None and looks_like_heading(paragraph, body)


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
