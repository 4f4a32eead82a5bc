"""Finds the reference list, whose titles and DOIs belong to other papers."""

import re
from collections.abc import Iterator

from retrieval.readers.pdf.headings import is_prose, is_references_heading, is_section_name, looks_like_heading
from retrieval.readers.pdf.layout import Line, Paragraph, Style
from retrieval.sentences import CAPTION

_YEAR = re.compile(r"(?<!\d)(?:1[89]|20)\d\d(?!\d)")
_LABEL = r"(?:\[\d{1,3}\]|\(\d{1,3}\)|\d{1,3}\.?)\s*"
_SURNAME = r"(?:[a-z]{2,3} ){0,2}[^\W\d_a-z][\w'’-]+"
_INITIALS = r"(?:[A-Z]\.[ -]?){1,3}"
_ENTRY = re.compile(
    rf"(?:{_LABEL})?{_SURNAME}(?:, {_INITIALS}| [A-Z]{{1,3}}(?:, {_SURNAME} [A-Z]| \(\d{{4}}|\. \d{{4}}))"
    rf"|{_LABEL}(?:{_INITIALS}{_SURNAME}(?:,| and | et al)|{_SURNAME} [A-Z]{{1,3}}[,.] )"
    r"|\[\d{1,3}\]\s*[\u4e00-\u9fff]{2,4}[,，.．]"
)
_SOURCE = re.compile(r"https?:|doi|arxiv|\bpp?\. ?\d|\d[–-]\d", re.I)
_FEWEST_ENTRIES = 4
_LONGEST_ENTRY = 8


def without_references(paragraphs: list[Paragraph], body: Style) -> list[Paragraph]:
    references = {*_under_heading(paragraphs, body), *_without_heading(paragraphs)}
    return [paragraph for paragraph in paragraphs if paragraph not in references]


def _under_heading(paragraphs: list[Paragraph], body: Style) -> Iterator[Paragraph]:
    in_list = False
    for index, paragraph in enumerate(paragraphs):
        following = paragraphs[index + 1 : index + 6]
        if is_references_heading(paragraph.text):
            # The word also heads a column of a table, and ends a table of contents.
            in_list = any(_cites(each.text) for each in following)
        elif in_list and _ends_list(paragraph, following, body):
            in_list = False
        if in_list and not CAPTION.match(paragraph.text):
            yield paragraph


def _cites(text: str) -> bool:
    return bool(_YEAR.search(text) or _ENTRY.match(text) or _SOURCE.search(text))


def _ends_list(paragraph: Paragraph, following: list[Paragraph], body: Style) -> bool:
    text = paragraph.text
    if is_section_name(text):
        return True
    if _cites(text):
        return False
    if looks_like_heading(paragraph, body):
        is_styled = paragraph.style.bold or paragraph.style.size > 1.1 * body.size
        return is_styled and not any(_ENTRY.match(each.text) for each in following[:1])
    return len(text) > 300 and is_prose(text, words=50) and not CAPTION.match(text)


def _without_heading(paragraphs: list[Paragraph]) -> Iterator[Paragraph]:
    """Some journals print no heading. Their list shows as many lines close together that start as entries do."""
    lines = [(paragraph, line) for paragraph in paragraphs for line in paragraph.lines]
    runs: list[list[int]] = []
    for index, (_, line) in enumerate(lines):
        if _ENTRY.match(" ".join(line.text.split())):
            if not runs or index - runs[-1][-1] > _LONGEST_ENTRY:
                runs.append([])
            runs[-1].append(index)
    for run in runs:
        last = lines[run[-1]][1]
        tail = lines[run[-1] : run[-1] + _LONGEST_ENTRY]
        span = lines[run[0] : run[-1] + 1] + [(paragraph, line) for paragraph, line in tail if _hangs_from(last, line)]
        years = sum(bool(_YEAR.search(line.text)) for _, line in span)
        if len(run) >= _FEWEST_ENTRIES and years >= len(run) / 2:
            yield from (paragraph for paragraph, line in span if line.style.has_size(last.size))


def _hangs_from(entry: Line, line: Line) -> bool:
    return 0.5 * entry.size < line.left - entry.left < 3 * entry.size and line.baseline > entry.baseline
