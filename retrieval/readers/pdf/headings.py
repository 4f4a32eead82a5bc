"""Tells headings from prose."""

import re

from retrieval.readers.pdf.layout import GAP, Paragraph, Style
from retrieval.sentences import CAPTION, UNSPACED, has_ending

_NUMBER = r"(?:\d{1,2}(?:\.\d{1,2})*\.?|[A-Z](?:\.\d{1,2})*\.|[A-Z](?:\.\d{1,2})+|[IVX]{1,4}\.)\s+(?:\|\s*)?"
_NUMBERED = re.compile(_NUMBER + r"[^\W\d_a-z]")
_LEADING_NUMBER = re.compile(f"^{_NUMBER}")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_WORD = re.compile(r"\b[^\W\d_]{2,}\b")

# Without spaces, since headings are often letter-spaced.
_REFERENCES = re.compile(
    r"references?(?:andnotes|cited|list)?|(?:selected)?bibliography|(?:literature|works)cited|notesandreferences|"
    r"(?:supplementa(?:ry|l)|additional|methods)references|literatur(?:verzeichnis)?|références|bibliographie|"
    r"refer[eê]ncias|bibliograf[ií]a|参考文献|參考文獻"
)
_SECTIONS = re.compile(
    r"abstract|introduction|background|relatedwork|(?:online|materialsand)?methods|results(?:anddiscussion)?|"
    r"discussion|conclusions?|acknowledge?ments?|appendix[a-z]?|appendices|supplementary(?:materials?|information)|"
    r"摘要|引言|结论|致谢|附录[a-z]?"
)


def is_references_heading(text: str) -> bool:
    return _names(_REFERENCES, text)


def is_section_name(text: str) -> bool:
    """Whether the text is one of the headings that most papers share, and so needs no styling to be known."""
    return _names(_SECTIONS, text) or is_references_heading(text)


def is_numbered(text: str) -> bool:
    return _NUMBERED.match(text) is not None


def is_prose(text: str, *, words: int = 8) -> bool:
    """Whether the text reads as running words, at least so many of them, and not as labels, names or numbers."""
    if len(UNSPACED.findall(text)) >= max(1.5 * words, len(text) / 3):
        return True
    running = [word for word in _WORD.findall(text) if not word[0].isupper()]
    return len(running) >= words * 0.6 and sum(map(len, running)) > 0.35 * len(text)


def looks_like_heading(paragraph: Paragraph, body: Style) -> bool:
    text, style = paragraph.text, paragraph.style
    if is_section_name(text):
        return True
    if len(paragraph.lines) > 3 or len(text) > 160 or text[0].islower() or text.endswith((",", ";", "-")):
        return False
    if CAPTION.match(text) or "=" in text or sum(map(str.isalpha, text)) < max(2, len(text) / 3):
        return False
    if paragraph.lines[0].text.count(GAP) > 2 or style.size < 0.85 * body.size:
        return False
    is_styled = style.size > 1.1 * body.size or (style.bold and not body.bold)
    if is_numbered(text):
        return is_styled or (not has_ending(text) and (style.font != body.font or text.isupper()))
    is_label = text[0].isalpha() and (is_styled or (text.isupper() and len(text) > 8))
    return is_label and (not has_ending(text) or text.endswith("?"))


def _names(names: re.Pattern[str], text: str) -> bool:
    if len(text) > 50 or text[0].islower() or text.endswith((".", ",")) or sum(map(str.isdigit, text)) > 3:
        return False
    return names.fullmatch(_NOT_LETTERS.sub("", _LEADING_NUMBER.sub("", text)).lower()) is not None
