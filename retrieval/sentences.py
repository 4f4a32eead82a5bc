"""Finds the sentences of a text, and tells which of them are fit to quote."""

import re
from collections.abc import Iterator

# Scripts written without spaces between words: Han and kana.
UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff]")
CAPTION = re.compile(
    r"(?i:(?:(?:supplementary|extended data|appendix) )?(?:fig(?:ure|\.)?|table|algorithm|scheme|box))"
    r"\s*(?:[A-Z]?\d+|[IVX]+)(?:\s*[.:|—](?!\d)|\s+[A-Z]|$)|[图表]\s*\d+[\s.:：]"
)

_OPENERS = "\"'“‘([（「『《"
_CLOSERS = "\"'”’)]）」』》"
_CLOSER = f"[{re.escape(_CLOSERS)}]"
# A citation set after the full stop, as medical journals do: "… is known.[3,4] We …" or "… is known.3,4 We …".
_TRAILING_CITATION = (
    r"(?:\[\d[\d,–\- ]{0,30}\]|(?<=[^\W\d]{2}[.])\d{1,3}(?:[,–-]\d{1,3}){0,8}| ?[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹,–⁻-]{0,30}(?!\S))"
)
_BOUNDARY = re.compile(
    rf"\n|[。！？]++{_CLOSER}*+|(?<![.!?])(?P<stop>[.!?]++){_CLOSER}*+{_TRAILING_CITATION}?(?=\s++(?P<next>\S{{1,20}}))"
)
_ENDING = re.compile(rf"[.!?。！？]{_CLOSER}*{_TRAILING_CITATION}?$")
_LAST_WORD = re.compile(r"[^\s(\[“‘\"]*$")
_LOOK_BACK = 24

_NEVER_FINAL = re.compile(
    r"e\.g|i\.e|cf|vs|viz|approx|ca|incl|resp|w\.r\.t|a\.k\.a|dr|prof|mrs?|st|figs?|eqs?|eqn|refs?|suppl?", re.I
)
_BEFORE_NUMBER = re.compile(r"al|nos?|vol|pp?|sect?|tab|ch|chap|app|appx|exp|ver|cat|def|thm|alg|inc|ltd|etc", re.I)
_INITIALS = re.compile(r"(?:[^\W\d_]\.-?)*[^\W\d_]")
_LIST_NUMBER = re.compile(r"\s*\d{1,2}(?:\.\d{1,2})*")
# After one of these words, "vitamin D." ended a sentence; after any other, "J." is taken for an initial.
_STARTER = re.compile(
    r"(?:The|This|That|These|Those|There|Then|Thus|Therefore|However|Hence|Here|We|Our|It|Its|They|In|On|For|To|As|"
    r"At|By|An?|If|When|While|With|Each|All|Both|Note|Since|Although|After|Finally|Moreover|Furthermore),?"
)

_NOT_PROSE = re.compile(r"https?://|www\.|\S@\S|[©\ufffd=∑∏∫∈∀∂{}|]")
# Such as "(n = 16)", which does not make a formula of its sentence.
_STATISTIC = re.compile(r"\([^()\ufffd]*=[^()\ufffd]*\)")
_WORD = re.compile(r"[^\W\d_]{2,}")


def split_sentences(text: str) -> list[str]:
    """The sentences of `text` in order, each an exact substring of it. A line break always ends one."""
    return [text[start:end] for start, end in sentence_spans(text)]


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each sentence starts and ends, without the white space around it."""
    start = 0
    for boundary in _BOUNDARY.finditer(text):
        if boundary["stop"] is None or _ends_sentence(text, start, boundary):
            yield from _trimmed(text, start, boundary.end())
            start = boundary.end()
    yield from _trimmed(text, start, len(text))


def has_opening(text: str) -> bool:
    """Whether `text` starts as a sentence may: with a capital, a number, or a name such as "mRNA" or "p53"."""
    word = text.lstrip(_OPENERS).partition(" ")[0]
    if not (word[:1].isalpha() or word[:1].isdecimal()):
        return False
    return not word[0].islower() or any(letter.isupper() or letter.isdigit() for letter in word[1:3])


def has_ending(text: str) -> bool:
    """Whether `text` stops as a sentence does."""
    return _ENDING.search(text[-2 * _LOOK_BACK :]) is not None


def is_quotable(sentence: str) -> bool:
    """Whether this is a whole sentence of prose, of a length that can stand alone as a quotation."""
    unspaced = len(UNSPACED.findall(sentence))
    # A Chinese character says about as much as three letters.
    if not 40 <= len(sentence) + 2 * unspaced <= 400 or "\n" in sentence:
        return False
    if not (has_opening(sentence) and has_ending(sentence) and _has_paired_brackets(sentence)):
        return False
    if _NOT_PROSE.search(_STATISTIC.sub("", sentence)) or CAPTION.match(sentence):
        return False
    if unspaced > len(sentence) / 2:
        return True
    words = _WORD.findall(sentence)
    in_lower_case = sum(not word[0].isupper() for word in words)
    is_mostly_words = sum(map(len, words)) >= 0.6 * len(sentence.replace(" ", ""))
    return is_mostly_words and in_lower_case >= max(4, 0.4 * len(words))


def _trimmed(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    piece = text[start:end]
    if piece.strip():
        yield end - len(piece.lstrip()), start + len(piece.rstrip())


def _ends_sentence(text: str, start: int, boundary: re.Match[str]) -> bool:
    following = boundary["next"]
    if not has_opening(following) and following[0] != "•":
        return False
    if boundary[0] != ".":
        return not following.startswith(("(", "["))
    before = text[max(start, boundary.start() - _LOOK_BACK) : boundary.start()]
    word = match[0] if (match := _LAST_WORD.search(before)) else ""
    if _NEVER_FINAL.fullmatch(word) or _LIST_NUMBER.fullmatch(before):
        return False
    if word == "al" or (_INITIALS.fullmatch(word) and (word.isupper() or "." in word)):
        return _STARTER.fullmatch(following) is not None
    if _BEFORE_NUMBER.fullmatch(word):
        return following[0].isalpha() and not any(map(str.isdigit, following))
    return True


def _has_paired_brackets(sentence: str) -> bool:
    opened = sum(map(sentence.count, "([（"))
    return opened == sum(map(sentence.count, ")]）"))
