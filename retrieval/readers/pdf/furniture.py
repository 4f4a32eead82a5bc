"""Takes running heads, feet and page numbers out of the text."""

import re
from collections import defaultdict
from collections.abc import Iterator

from retrieval.readers.pdf.layout import Line, Page
from retrieval.sentences import has_ending

_PAGE_NUMBER = re.compile(r"\W*(?:page\s*|第\s*)?(?:\d{1,5}|[ivx]{1,5})(?:\s*(?:of|/)\s*\d+)?\s*页?\W*", re.I)
_NOT_LETTERS = re.compile(r"[\W\d_]+")

# As shares of the page's height.
_MARGIN = 0.08
_WIDE_MARGIN = 0.2
_DRIFT = 0.01


def remove_furniture(pages: list[Page]) -> None:
    """Move each page's furniture from its `lines` to its `furniture`."""
    candidates = [(page, line) for page in pages for line in _outlying_lines(page)]
    places = defaultdict(list)
    for page, line in candidates:
        places[_wording(line)].append((page.number, line.baseline))
    # Left and right pages may carry different heads, and a short paper has few of each.
    needed = 2 if len(pages) < 8 else 3
    for page, line in candidates:
        repeats = {number for number, y in places[_wording(line)] if abs(y - line.baseline) < _DRIFT * page.height}
        if len(repeats) >= needed or _PAGE_NUMBER.fullmatch(line.text):
            page.lines.remove(line)
            page.furniture.append(line)


def _wording(line: Line) -> str:
    return _NOT_LETTERS.sub("", line.text).lower()


def _outlying_lines(page: Page) -> Iterator[Line]:
    top, bottom = min(line.baseline for line in page.lines), max(line.baseline for line in page.lines)
    for line in page.lines:
        is_outermost = min(line.baseline - top, bottom - line.baseline) < line.size / 2
        if page.is_near_edge(line, _MARGIN) or (is_outermost and _is_set_apart(line, page)):
            yield line


def _is_set_apart(line: Line, page: Page) -> bool:
    distances = (abs(other.baseline - line.baseline) / line.size for other in page.lines)
    to_text = min((distance for distance in distances if distance > 0.5), default=0)
    return to_text > 1.7 and page.is_near_edge(line, _WIDE_MARGIN) and not has_ending(line.text)
