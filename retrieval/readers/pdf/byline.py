"""Finds the authors printed under a title."""

from retrieval.readers.pdf.headings import is_prose, is_section_name
from retrieval.readers.pdf.layout import Line, Page, Style
from retrieval.readers.pdf.names import is_name, split_byline

# A subtitle may come between the title and the names.
_LINES_BEFORE = 3
_LINES_BETWEEN = 12


def names_under(title: list[Line], page: Page) -> dict[Line, list[str]]:
    """The lines of the byline, each with its names."""
    found: dict[Line, list[str]] = {}
    other_styles: set[Style] = set()
    skipped = 0
    unfinished = ""
    for line in _lines_under(title, page):
        pieces = split_byline(f"{unfinished} {line.unmarked}")
        # A name may wrap, leaving too little on this line to be one.
        rest = pieces.pop() if len(pieces) > 1 and _is_unfinished(pieces[-1]) else ""
        names = [piece for piece in pieces if is_name(piece)]
        first = next(iter(found), line)
        # Where names stand in a grid between their affiliations, only their style tells them from a town.
        fits = (
            line.style.has_size(first.size) and line.style.bold == first.style.bold and line.style not in other_styles
        )
        if fits and len(names) > len(pieces) / 2 and "@" not in line.text:
            found[line] = names
            skipped, unfinished = 0, rest
            continue
        skipped += 1
        if is_section_name(line.text) or skipped > (_LINES_BETWEEN if found else _LINES_BEFORE):
            break
        if found:
            other_styles.add(line.style)
            if is_prose(line.text, words=12):
                break
    return found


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
