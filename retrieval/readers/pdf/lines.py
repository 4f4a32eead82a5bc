"""Gathers glyphs into lines that never cross from one column to the next."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from retrieval.readers.pdf.glyphs import Glyph
from retrieval.readers.pdf.headings import is_prose
from retrieval.readers.pdf.layout import GAP, Line
from retrieval.readers.pdf.line_numbers import drop_line_numbers

_SUPERSCRIPTS = str.maketrans("0123456789+−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")
_DOTTED_RULE = re.compile(r"[._·… ]{8,}")

# In ems.
_WIDE_GAP = 0.8
_SPACE = 0.12
_COLUMN_WIDTH = 11


def build_lines(glyphs: list[Glyph]) -> list[Line]:
    pieces = [_as_line(piece, drawn) for drawn, piece in enumerate(_split_at_gaps(glyphs))]
    pieces = drop_line_numbers([piece for piece in pieces if not _DOTTED_RULE.fullmatch(piece.text)])
    edges = _column_edges(pieces)
    lines: list[Line] = []
    for piece in pieces:
        if lines and _continues(lines[-1], piece, edges):
            lines[-1] = _join(lines[-1], piece)
        else:
            lines.append(piece)
    return lines


def _split_at_gaps(glyphs: list[Glyph]) -> Iterator[list[Glyph]]:
    piece: list[Glyph] = []
    for glyph in glyphs:
        if piece:
            last = piece[-1]
            em = max(glyph.style.size, last.style.size)
            is_level = abs(glyph.baseline - last.baseline) < 0.7 * em
            if not (is_level and -1.5 * em < glyph.left - last.right < _WIDE_GAP * em):
                yield piece
                piece = []
        piece.append(glyph)
    if piece:
        yield piece


def _as_line(glyphs: list[Glyph], drawn: int) -> Line:
    sizes = Counter(glyph.style.size for glyph in glyphs)
    # A short name may have more affiliation marks than letters.
    size = max(size for size, count in sizes.items() if count >= min(len(glyphs) / 4, max(sizes.values())))
    full_size = [glyph for glyph in glyphs if glyph.style.size == size]
    baseline = full_size[len(full_size) // 2].baseline
    styles = Counter(glyph.style for glyph in full_size)
    # A line that only starts with a bold heading belongs to the paragraph that the rest of it begins.
    style = max(styles, key=lambda style: styles[style] * (1 if style.bold else 4))

    def is_raised(index: int) -> bool:
        return glyphs[index].style.size < 0.9 * size and baseline - glyphs[index].baseline > 0.15 * size

    spaces = _spaces(glyphs, size)
    text = unmarked = ""
    for raised, indexes in groupby(range(len(glyphs)), key=is_raised):
        part = "".join(spaces[index] + glyphs[index].text for index in indexes)
        text += part.translate(_SUPERSCRIPTS) if raised else part
        unmarked += GAP if raised else part
    return Line(text, unmarked, glyphs[0].left, glyphs[-1].right, baseline, style, drawn)


def _spaces(glyphs: list[Glyph], size: float) -> list[str]:
    """What goes before each glyph. pdfium misses the narrow spaces of a tight line."""
    gaps = [glyph.left - before.right for before, glyph in pairwise(glyphs)]
    letter_spacing = max(sorted(gaps)[len(gaps) // 4], 0) if gaps else 0
    threshold = letter_spacing + _SPACE * size
    return [
        "",
        *(" " if glyph.after_space or gap > threshold else "" for glyph, gap in zip(glyphs[1:], gaps, strict=True)),
    ]


def _column_edges(pieces: list[Line]) -> list[int]:
    """Where columns begin: several long lines start there, level with others that have ended just before."""
    long = [piece for piece in pieces if piece.width > _COLUMN_WIDTH * piece.size]
    starts = Counter(round(piece.left) for piece in long if _follows_gutter(piece, long))
    return [edge for edge in starts if starts[edge - 1] + starts[edge] + starts[edge + 1] >= 2]


def _follows_gutter(piece: Line, long: list[Line]) -> bool:
    nearby = [other for other in long if abs(other.baseline - piece.baseline) < 2 * piece.size]
    is_indented = any(other.left + 2 < piece.left < other.right for other in nearby)
    return not is_indented and any(other.right < piece.left for other in nearby)


def _continues(line: Line, piece: Line, edges: list[int]) -> bool:
    em = max(line.size, piece.size)
    if abs(piece.baseline - line.baseline) > 0.5 * em or piece.left < line.right - em:
        return False
    is_label = piece.left - line.left < 4 * em
    return is_label or not any(line.right < edge <= piece.left + 1 for edge in edges)


def _join(line: Line, piece: Line) -> Line:
    longer = max(line, piece, key=lambda each: len(each.text))
    is_run_in_heading = line.style.bold and not piece.style.bold and is_prose(piece.text, words=1)
    return replace(
        line,
        text=line.text + GAP + piece.text,
        unmarked=line.unmarked + GAP + piece.unmarked,
        right=piece.right,
        baseline=longer.baseline,
        style=piece.style if is_run_in_heading else longer.style,
    )
