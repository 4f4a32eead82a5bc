"""Groups the lines of a page into paragraphs."""

import re
from collections import Counter
from itertools import pairwise

from retrieval.readers.pdf.headings import is_prose, is_section_name
from retrieval.readers.pdf.hyphens import Joiner
from retrieval.readers.pdf.layout import Line, Page, Paragraph, Style, main_style
from retrieval.sentences import CAPTION, UNSPACED, has_ending

_BULLET = re.compile(r"[•▪●◦■‣]")
_NEIGHBOURS = 4
_SIMILAR = 0.15


def body_style(lines: list[Line]) -> Style:
    """The style of the running text, however many tables and labels outweigh it."""
    return main_style([line for line in lines if is_prose(line.text)] or lines)


def usual_leading(pages: list[Page], size: float) -> float:
    """The commonest distance between lines of this size, in ems: about 1.2 in print and twice that in a draft."""
    steps = Counter(
        round((below.baseline - above.baseline) / size, 1)
        for page in pages
        for above, below in pairwise(page.lines)
        if below.style.has_size(size) and below.baseline > above.baseline and not has_ending(above.text)
    )
    leading, count = max(steps.items(), key=lambda step: step[1], default=(0, 0))
    return min(max(leading, 1.2), 2.8) if count >= 3 else 1.2


def build_paragraphs(page: Page, joiner: Joiner, leading: float) -> list[Paragraph]:
    """The paragraphs of a page whose lines are in reading order. A new column always starts a new one."""
    groups: list[list[Line]] = []
    for index, line in enumerate(page.lines):
        nearby = page.lines[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS]
        if groups and _continues(groups[-1], line, nearby, leading):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [Paragraph(page.number, lines, joiner.join(line.text for line in lines)) for lines in groups]


def _continues(paragraph: list[Line], line: Line, nearby: list[Line], leading: float) -> bool:
    above = paragraph[-1]
    step = (line.baseline - above.baseline) / max(line.size, above.size)
    if not (above.overlaps(line) and 0 < step < 1.3 * leading + 0.1):
        return False
    if _BULLET.match(line.text) or (len(paragraph) == 1 and is_section_name(above.text)):
        return False
    is_finished = has_ending(above.text)
    is_similar = line.style.has_size(above.size, _SIMILAR)
    if (line.text[0].islower() or above.text.endswith("-")) and is_similar and not is_finished:
        return True
    # A heading run into the first line may make all of it seem larger.
    is_mid_sentence = is_similar and not is_finished and is_prose(above.text)
    if not (line.style.has_size(above.size) or is_mid_sentence) or _leaves_room(above, line, nearby):
        return False
    if line.style.bold != above.style.bold and (is_finished or line.style.bold or len(paragraph) == 1):
        return False
    is_indented = line.left > above.left + 0.7 * line.size and len(paragraph) > 1
    is_new = is_indented or step > 1.15 * leading or CAPTION.match(line.text) or is_section_name(line.text)
    return not (is_finished and is_new)


def _leaves_room(above: Line, line: Line, nearby: list[Line]) -> bool:
    """Whether the first word of `line` would easily have fitted on the line above, which must then have ended."""
    is_centred = abs(above.left + above.right - line.left - line.right) < line.size and above.left != line.left
    if is_centred and not has_ending(above.text):
        return False
    peers = [each for each in nearby if abs(each.left - above.left) < 3 * line.size and each.style.has_size(line.size)]
    margin = max(each.right for each in [above, *peers])
    letters = 1 if UNSPACED.match(line.text) else len(line.text.split()[0])
    word_width = letters * line.width / len(line.text)
    slack = line.size if has_ending(above.text) else max(2 * line.size, 0.25 * above.width)
    return margin - above.right > word_width + slack
