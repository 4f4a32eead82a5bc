"""Recognises text that does not decode to language, as when a PDF's font lacks its character map."""

import re
import unicodedata
from collections.abc import Iterable

_SAMPLE = 20_000
_FEWEST_CHARACTERS = 100
_FEWEST_WORDS = 40
FILLER = re.compile(r"[\s._·…-]+")
_LATIN_WORD = re.compile(r"[a-zà-öø-ÿ]{2,}")


def is_gibberish(texts: Iterable[str]) -> bool:
    """Whether a whole document decodes to the wrong characters. One page could be a table of genes."""
    text = "\n".join(texts)[:_SAMPLE].lower()
    characters = FILLER.sub("", text)
    if len(characters) < _FEWEST_CHARACTERS:
        return False
    # Marks count, since Indic scripts write their vowels with them.
    if sum(unicodedata.category(each)[0] in "LMN" for each in characters) < 0.55 * len(characters):
        return True
    words = _LATIN_WORD.findall(text)
    letters = "".join(words)
    if len(letters) < 0.4 * len(characters):
        return False
    if sum(not letter.isascii() for letter in letters) > 0.6 * len(letters):
        return True
    # Languages in Latin script are some 35 to 50% vowels, and random or shifted letters under 28%.
    vowels = sum(unicodedata.normalize("NFD", letter)[0] in "aeiouy" for letter in letters)
    return len(set(words)) >= _FEWEST_WORDS and vowels < 0.29 * len(letters)
