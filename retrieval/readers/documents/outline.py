"""Makes a paper of a document's paragraphs: finds its title and sections, and leaves out its reference list."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from retrieval.readers.identifiers import clean_doi
from retrieval.readers.legibility import is_gibberish
from retrieval.readers.pdf.headings import is_references_heading, is_section_name
from retrieval.readers.records import Block, PaperRecord, Reading, UnreadableFile

MAX_CHARACTERS = 10_000_000
# The level of a heading known only by its words or its type. Any other heading ends its section.
UNRANKED = 10

_LONGEST_HEADING = 200
_ABSTRACT = re.compile(r"(?:abstract|摘\s?要)\s*(?:[:：.—]\s*|$)", re.I)
_OWN_DOI = re.compile(r"(?:doi:?\s*|https?://(?:dx\.)?doi\.org/)+\S+", re.I)
_FRONT_PARAGRAPHS = 10


class Paragraph(NamedTuple):
    """`level` is a heading's rank, from 1, and 0 for the body."""

    text: str
    level: int = 0


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise UnreadableFile(f"The document is longer than the limit of {MAX_CHARACTERS:,} characters. Split it.")


def to_reading(format_name: str, paragraphs: list[Paragraph], stated: PaperRecord, *, spare_title: str = "") -> Reading:
    """`stated` is what the document says of itself. Failing its title, the first heading serves, then the spare."""
    paragraphs = [_promote(each) for each in paragraphs if each.text]
    title = stated.title or _opening_heading(paragraphs) or spare_title
    blocks = list(_to_blocks(_without_references(paragraphs), title))
    if not any(character.isalnum() for block in blocks for character in block.text):
        raise UnreadableFile("The document has no text. If it holds scanned pages, save it as a PDF.")
    if is_gibberish(block.text for block in blocks):
        raise UnreadableFile("The file's text is gibberish, so it is probably damaged or encoded. Get another copy.")
    dois = (clean_doi(block.text) for block in blocks[:_FRONT_PARAGRAPHS] if _OWN_DOI.fullmatch(block.text))
    abstract = stated.abstract or _abstract([block for block in blocks if block.text != title])
    found = {"title": title, "doi": stated.doi or next(dois, None), "abstract": abstract}
    paper = PaperRecord.model_validate(dict(stated) | found | {"blocks": blocks})
    return Reading(format=format_name, is_document=True, papers=[paper])


def _promote(paragraph: Paragraph) -> Paragraph:
    """Many authors type "References" with no style at all."""
    is_heading = not paragraph.level and len(paragraph.text) < 50 and is_section_name(paragraph.text)
    return paragraph._replace(level=UNRANKED) if is_heading else paragraph


def _opening_heading(paragraphs: list[Paragraph]) -> str:
    first = next((each.text for each in paragraphs[:_FRONT_PARAGRAPHS] if each.level), "")
    return first if first and not is_section_name(first) else ""


def _without_references(paragraphs: list[Paragraph]) -> Iterator[Paragraph]:
    list_level = 0
    for paragraph in paragraphs:
        if paragraph.level and is_references_heading(paragraph.text):
            list_level = paragraph.level
        elif paragraph.level and (paragraph.level <= list_level or is_section_name(paragraph.text)):
            list_level = 0
        if not list_level:
            yield paragraph


def _to_blocks(paragraphs: Iterator[Paragraph], title: str) -> Iterator[Block]:
    section = ""
    headings: list[str] = []
    for text, level in paragraphs:
        if level and len(text) <= _LONGEST_HEADING:
            section = "" if text == title else text
            headings.append(text)
            continue
        # A heading goes with the text beneath it, lest it make a passage on its own.
        yield from (Block(page=None, section=section, text=each) for each in [*headings, text])
        headings = []
    yield from (Block(page=None, section=section, text=each) for each in headings)


def _abstract(blocks: list[Block]) -> str:
    under_heading = [each.text for each in blocks if _ABSTRACT.fullmatch(each.section)]
    labelled = (
        each.text[label.end() :] for each in blocks[:_FRONT_PARAGRAPHS] if (label := _ABSTRACT.match(each.text))
    )
    return " ".join(text for text in under_heading if not _ABSTRACT.fullmatch(text)) or next(labelled, "")
