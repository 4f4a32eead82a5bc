"""Finds the authors printed under a title."""

import re

from retrieval.readers.pdf.headings import is_prose, is_section_name
from retrieval.readers.pdf.layout import Line, Page, Style
from retrieval.readers.pdf.names import is_name, split_byline

# A subtitle may come between the title and the names.
_LINES_BEFORE = 3
_LINES_BETWEEN = 12
_MAIL = re.compile(r"(?:\{[^{}]*\}|\S+)@\S+")


def names_under(title: list[Line], page: Page) -> dict[Line, list[str]]:
    """The lines of the byline, each with its names."""
    below = _lines_under(title, page)
    for start, line in enumerate(below[: _LINES_BEFORE + 1]):
        if is_section_name(line.text):
            break
        if _read_names(line.unmarked)[0]:
            larger = [each for each in below[:start] if each.size > 1.1 * line.size]
            return _read_byline(below[start:]) if _is_subtitle(larger, title[-1]) else {}
    return {}


def _is_subtitle(lines: list[Line], title: Line) -> bool:
    """A subtitle is close to its title and no bolder. Otherwise these lines are the title, and that was a masthead."""
    is_close = not lines or lines[0].baseline - title.baseline < 2.2 * title.size
    return is_close and all(title.style.bold or not line.style.bold for line in lines)


def _read_byline(lines: list[Line]) -> dict[Line, list[str]]:
    first = lines[0].style
    found: dict[Line, list[str]] = {}
    other_styles: set[Style] = set()
    skipped, unfinished = 0, ""
    for line in lines:
        names, unfinished = _read_names(f"{unfinished} {line.unmarked}")
        # Where names stand in a grid between their affiliations, only their style tells them from a town.
        is_alike = line.style.has_size(first.size) and line.style.bold == first.bold and line.style not in other_styles
        if names and is_alike:
            found[line], skipped = names, 0
            continue
        skipped, unfinished = skipped + 1, ""
        other_styles.add(line.style)
        if skipped > _LINES_BETWEEN or is_section_name(line.text) or is_prose(line.text, words=12):
            break
    return found


def _read_names(text: str) -> tuple[list[str], str]:
    """The names in a line that is mostly names, and the start of one that wraps to the next line."""
    pieces = split_byline(_MAIL.sub("", text))
    unfinished = pieces.pop() if len(pieces) > 1 and _is_unfinished(pieces[-1]) else ""
    names = [piece for piece in pieces if is_name(piece)]
    if names and names[0] == pieces[0] and names[0].isupper() and not all(map(str.isupper, pieces)):
        # Names in capitals may share their line with an address.
        return [name for name in names if name.isupper()], ""
    return names if len(names) > len(pieces) / 2 else [], unfinished


def _lines_under(title: list[Line], page: Page) -> list[Line]:
    """Row by row, leaving out a sidebar to the left of a title that is set flush left."""
    left, bottom = min(line.left for line in title), title[-1].baseline
    below = [line for line in page.lines if line.baseline > bottom and any(map(str.isalpha, line.text))]
    is_flush = any(abs(line.left - left) < 2 for line in below)
    beneath = [line for line in below if line.right > left or not is_flush]
    return sorted(beneath, key=lambda line: (round(line.baseline / 4), line.left))


def _is_unfinished(name: str) -> bool:
    ends_in_initial = name.endswith(".") and name[-2:-1].isupper()
    return ends_in_initial or (" " not in name and not is_name(name))
