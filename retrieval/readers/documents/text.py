"""Plain text, with paragraphs set off by blank lines or each on a line of its own."""

import re
from collections.abc import Iterator

from retrieval.readers.documents.outline import UNRANKED, Paragraph, check_length, to_reading
from retrieval.readers.pdf.headings import is_section_name
from retrieval.readers.records import PaperRecord, Reading

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_NUMBERED_HEADING = re.compile(r"\d{1,2}(?:\.\d{1,2}){0,3}\.? [^\W\d_a-z][^.,;:()]{2,80}")
_LONGEST_TITLE = 200
_SENTENCE_ENDINGS = tuple(".,;:!。，；：！")
_WRAPPED_CHINESE = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef])\n(?=[\u3000-\u9fff\uff00-\uffef])")


def read_text(text: str) -> Reading:
    check_length(len(text))
    paragraphs = [paragraph for piece in _BLANK_LINE.split(text) for paragraph in _split(piece)]
    return to_reading("text", paragraphs, PaperRecord(title=_title(text)))


def unwrap(text: str) -> str:
    return " ".join(_WRAPPED_CHINESE.sub("", text).split())


def _split(piece: str) -> Iterator[Paragraph]:
    lines = [line for each in piece.split("\n") if (line := each.strip())]
    body: list[str] = []
    for line in lines:
        # In wrapped text, a line in lower case that says "references." ends a sentence.
        is_named = len(line) < 50 and not line[0].islower() and is_section_name(line)
        if is_named or (len(lines) == 1 and _NUMBERED_HEADING.fullmatch(line)):
            yield Paragraph(unwrap("\n".join(body)))
            yield Paragraph(line, UNRANKED)
            body = []
        else:
            body.append(line)
    yield Paragraph(unwrap("\n".join(body)))


def _title(text: str) -> str:
    """The first line, unless it is a sentence or runs on into the next."""
    first, _, rest = text.strip().partition("\n")
    first = " ".join(first.split())
    runs_on = not rest or rest.lstrip(" \t")[:1].islower()
    if runs_on or len(first) > _LONGEST_TITLE or first.endswith(_SENTENCE_ENDINGS) or is_section_name(first):
        return ""
    return re.sub(r"(?i)^title: ", "", first)
