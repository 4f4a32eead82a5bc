"""Reads people's names from a byline."""

import re

from retrieval.readers.pdf.layout import GAP
from retrieval.readers.records import Author

_SEPARATOR = re.compile(rf"[{GAP},;，；、·•|&]|\b(?:and|AND|und)\b|^[Bb]y\b")
_MARKS = re.compile(r"\([^)]*\)|[^\w\s.'’,;&-]|[\d_⁰¹²³⁴-⁹]")
_TITLES = re.compile(
    r"\b(?:(?:Ph|Pharm|Sc|Psy)\.? ?D|D\.?Phil|Dr\.?PH|[BM]\.?Sc|MPH|MBBS|MBA|FRC[A-Z]+|Prof|Dr|Jr|I{2,3})\b\.?"
    r"|(?<=, )(?:M\.?D|M\.?S|M\.?A|B\.?S|B\.?A|R\.?N|DO)\.?(?=\s*(?:[,;]|$))"
    r"|(?:(?:Senior|Student|Graduate|Life) )*(?:Member|Fellow), IEEE|\bet al\b\.?"
)
_PARTICLE = re.compile(r"a[lf]|bin|d[aeiou]|d[ao]s|de[lnr]|della|el|l[aeo]|los|te[nr]?|v[ao]n|y|zur?")
_NAME_WORD = re.compile(r"(?:d['’]|al-|el-)?(?P<first>[^\W\d_])(?:[^\W\d_]|[.'’-])*")
_NOT_A_NAME = re.compile(
    r"\b(?:univ\w*|institut\w*|dep(?:artment|t)|school|college|faculty|cent(?:er|re)|lab(?:s|orator\w+)?|hospital|"
    r"academy|research|sciences?|technolog\w+|engineering|medic\w+|health|group|team|consortium|society|foundation|"
    r"division|national|inc|ltd|llc|corp\w*|gmbh|google|deepmind|microsoft|facebook|usa|united|journal|article|"
    r"review|abstract|introduction|keywords|authors?|anonymous|submission|received|published|editor|access|report|"
    r"study|analysis|approach|version|edition|january|february|september|october|november|december|the|of|for|in|"
    r"with|from|via|using|towards?|through|between|what|why)\b|(?-i:\w AI\b)|大学|学院|研究|医院|中心|摘要|公司",
    re.I,
)
_CHINESE_NAME = re.compile(r"(欧阳|司马|上官|诸葛|东方|皇甫|夏侯|司徒|令狐|慕容|[\u4e00-\u9fff])([\u4e00-\u9fff]{1,2})")
_CHINESE_WORD = re.compile(r"(?<!\S)[\u4e00-\u9fff]\s+[\u4e00-\u9fff](?!\S)|[\u4e00-\u9fff]+")
_BARE_INITIALS = re.compile(r"[A-Z]{1,2}|(?:[A-Z]\.)+")


def split_byline(text: str) -> list[str]:
    """The pieces of a byline that should each be a name, freed of marks and degrees."""
    if _is_chinese(text):
        return ["".join(word.split()) for word in _CHINESE_WORD.findall(_MARKS.sub(" ; ", text))]
    pieces = _SEPARATOR.split(_MARKS.sub(GAP, _TITLES.sub(GAP, text)))
    return [name for piece in pieces if (name := " ".join(piece.split()).lstrip(".- "))]


def is_name(text: str) -> bool:
    if _NOT_A_NAME.search(text):
        return False
    if _is_chinese(text):
        return _CHINESE_NAME.fullmatch(text) is not None
    words = [word for word in text.split() if not _PARTICLE.fullmatch(word)]
    matches = [_NAME_WORD.fullmatch(word) for word in words]
    return 2 <= len(words) <= 5 and all(match and match["first"].isupper() for match in matches)


def to_author(name: str, page_text: str) -> Author:
    """The name in its two parts. Only the page's own "cite as" line can show that a family name has two words."""
    if chinese := _CHINESE_NAME.fullmatch(name):
        return Author(family=chinese[1], given=chinese[2])
    words = re.sub(r"\.(?=\w\w)", ". ", name.title() if name.isupper() else name).split()
    if _BARE_INITIALS.fullmatch(words[-1]):
        return Author(family=" ".join(words[:-1]), given=words[-1])
    for start in range(1, len(words)):
        family = " ".join(words[start:])
        is_cited = re.search(
            rf"{re.escape(family)},? {re.escape(name[0])}[A-Z]{{0,2}}\b(?!\.? ?[A-Z][a-z]+[,*])", page_text
        )
        if _PARTICLE.fullmatch(words[start]) or (is_cited and len(words[start].rstrip(".")) > 1):
            break
    return Author(family=family.rstrip("."), given=" ".join(words[:start]))


def _is_chinese(text: str) -> bool:
    return _CHINESE_WORD.search(text) is not None
