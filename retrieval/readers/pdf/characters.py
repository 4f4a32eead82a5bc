"""Turns what a typesetter drew back into the characters that the author wrote."""

import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from retrieval.readers.pdf.glyphs import Glyph

# Stands for a symbol that the file does not identify. A sentence that holds one is never quoted.
UNKNOWN = "\ufffd"

_SPELLINGS = {
    **{chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
    **dict.fromkeys("\xad\u2010\u2011", "-"),
    "\uf0b7": "•",
}
# Where TeX's fonts keep their ligatures. Old files give these slots and no Unicode.
_TEX_LIGATURES = dict(zip("\x0b\x0c\r\x0e\x0f\x1b\x1c\x1d\x1e\x1f", ["ff", "fi", "fl", "ffi", "ffl"] * 2, strict=True))
# The mathematics fonts of Advent 3B2, which sets many journals, pass their operators off as Latin letters.
_ADVENT_FONTS = ("AdvP4C4E", "AdvMacMth", "AdvMT_SY", "AdvMTSY", "TeX_CM_Maths")
_ADVENT_OPERATORS = {"¼": "=", "þ": "+", "ð": "(", "Þ": ")"}
# "€" is how the same system draws a diaeresis. Like the others, it counts only where it stands over a letter.
_ACCENTS = {
    **{accent: unicodedata.normalize("NFKD", accent)[-1] for accent in "¨´¯¸˘˙˚˛˜˝"},
    **{"`": "\u0300", "^": "\u0302", "ˆ": "\u0302", "~": "\u0303", "ˇ": "\u030c", "€": "\u0308", UNKNOWN: ""},
}
# An accent may be drawn as late as the end of its line.
_ACCENT_REACH = 120


def mend_characters(glyphs: list[Glyph]) -> list[Glyph]:
    glyphs = list(_pair_surrogates(glyphs))
    for index, glyph in enumerate(glyphs):
        if not (glyph.text.isascii() and glyph.text.isprintable()):
            glyph.text = _spell(glyph, glyphs[index + 1 : index + 2])
    for index, glyph in enumerate(glyphs):
        if glyph.text in _ACCENTS:
            _place_accent(glyphs, index)
    for glyph, following in pairwise(glyphs):
        if glyph.style.size > 1.8 * following.style.size:
            _lift_drop_cap(glyph, following)
    return [glyph for glyph in glyphs if glyph.text]


def _pair_surrogates(glyphs: list[Glyph]) -> Iterator[Glyph]:
    """pdfium gives a character beyond the basic plane, such as a mathematical letter, in two halves."""
    previous = None
    for glyph in glyphs:
        if "\udc00" <= glyph.text <= "\udfff" and previous and "\ud800" <= previous.text <= "\udbff":
            previous.text = (previous.text + glyph.text).encode("utf-16", "surrogatepass").decode("utf-16")
        else:
            previous = glyph
            yield glyph


def _spell(glyph: Glyph, following: list[Glyph]) -> str:
    text = glyph.text
    if text in _SPELLINGS:
        return _SPELLINGS[text]
    if text in _ADVENT_OPERATORS and glyph.style.font.startswith(_ADVENT_FONTS):
        return _ADVENT_OPERATORS[text]
    if text in _TEX_LIGATURES and any(each.text.islower() and each.style == glyph.style for each in following):
        return _TEX_LIGATURES[text]
    category = unicodedata.category(text)
    if category == "Cf":
        return ""
    return UNKNOWN if category.startswith("C") else text


def _place_accent(glyphs: list[Glyph], index: int) -> None:
    accent, following = glyphs[index], glyphs[index + 1 : index + 2]
    nearby = [*following, *reversed(glyphs[max(index - _ACCENT_REACH, 0) : index])]
    if letter := next((glyph for glyph in nearby if _bears(glyph, accent)), None):
        letter.text = unicodedata.normalize("NFC", letter.text.replace("ı", "i") + _ACCENTS[accent.text])
        accent.text = ""
        # The pen's trip to the accent and back looks like a space to pdfium. The gap, if any, is measured later.
        for glyph in following:
            glyph.after_space = False


def _bears(glyph: Glyph, accent: Glyph) -> bool:
    is_level = abs(glyph.baseline - accent.baseline) < glyph.style.size / 2
    is_beneath = glyph.left < (accent.left + accent.right) / 2 < glyph.right
    return is_level and is_beneath and glyph.text.isalpha() and glyph.text not in _ACCENTS


def _lift_drop_cap(capital: Glyph, following: Glyph) -> None:
    is_beside = abs(following.left - capital.right) < following.style.size
    hangs_below = following.style.size / 2 < capital.baseline - following.baseline < capital.style.size
    if capital.text.isupper() and following.text.isalpha() and is_beside and hangs_below:
        capital.baseline, capital.style, capital.right = following.baseline, following.style, following.left
        following.after_space = False
