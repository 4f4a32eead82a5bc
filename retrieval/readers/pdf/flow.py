"""Rejoins the paragraphs that a column break, a caption or a footnote interrupts."""

from collections import deque
from itertools import islice, pairwise

from retrieval.readers.pdf.headings import is_prose, looks_like_heading
from retrieval.readers.pdf.hyphens import Joiner
from retrieval.readers.pdf.layout import Paragraph, Style
from retrieval.sentences import CAPTION, has_ending, has_opening

_REACH = 80


def rejoin(paragraphs: list[Paragraph], joiner: Joiner, body: Style) -> list[Paragraph]:
    """The paragraphs with each interrupted one made whole, and whatever interrupted it placed after it."""
    waiting = deque(paragraphs)
    whole = []
    while waiting:
        paragraph = waiting.popleft()
        while _is_cut_short(paragraph) and (rest := _find_rest(paragraph, [*islice(waiting, _REACH)], body)):
            if rest.page != paragraph.page:
                _mark_as_continued(rest)
                break
            waiting.remove(rest)
            paragraph = Paragraph(rest.page, paragraph.lines + rest.lines, joiner.join([paragraph.text, rest.text]))
        whole.append(paragraph)
    return whole


def _is_cut_short(paragraph: Paragraph) -> bool:
    last = paragraph.lines[-1]
    is_full = last.width > max(10 * last.size, 0.7 * max(line.width for line in paragraph.lines[-3:]))
    is_open = not has_ending(paragraph.text) or paragraph.text.endswith((" et al.", "e.g.", "i.e.", "Fig."))
    return is_full and is_open and not paragraph.text.endswith((":", "：")) and is_prose(paragraph.text, words=4)


def _find_rest(paragraph: Paragraph, later: list[Paragraph], body: Style) -> Paragraph | None:
    style = paragraph.style
    is_body = style.has_size(body.size) and not CAPTION.match(paragraph.text)
    is_interrupted = is_doubtful = False
    for before, candidate in pairwise([paragraph, *later] if is_body else [paragraph, *later[:1]]):
        is_caption = CAPTION.match(candidate.text) is not None
        is_interrupted = is_interrupted or is_caption or _starts_column(before, candidate)
        if not candidate.style.has_size(style.size):
            continue
        if is_caption:
            # Set like the text, "Table 4. We then…" may be the very rest that is sought.
            is_doubtful = True
            continue
        is_new_section = looks_like_heading(before, body) or looks_like_heading(candidate, body)
        if _reads_on(paragraph, candidate, may_be_capital=is_interrupted and not (is_doubtful or is_new_section)):
            return candidate
        # In mid-column, what follows is a formula or a list, and to leap over it would forge a sentence.
        if not is_interrupted or is_prose(candidate.text):
            break
    return None


def _starts_column(before: Paragraph, paragraph: Paragraph) -> bool:
    above, line = before.lines[-1], paragraph.lines[0]
    return paragraph.page != before.page or (line.baseline <= above.baseline and line.left > above.right)


def _reads_on(paragraph: Paragraph, candidate: Paragraph, *, may_be_capital: bool) -> bool:
    first = candidate.lines[0]
    if candidate.style.bold != paragraph.style.bold:
        return False
    if first.text[0].islower():
        return is_prose(candidate.text, words=4) or has_ending(candidate.text)
    is_indented = any(first.left > line.left + 0.7 * line.size for line in candidate.lines[1:2])
    is_text = is_prose(candidate.text) or has_ending(candidate.text)
    return may_be_capital and is_text and not is_indented and not first.style.bold


def _mark_as_continued(paragraph: Paragraph) -> None:
    """The end of a sentence from the page before must not pass for a whole one just because it starts with a name."""
    if has_opening(paragraph.text):
        paragraph.text = "… " + paragraph.text
