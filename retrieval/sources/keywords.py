"""Reduces a model's query to words that no service can take for syntax."""

import re
import unicodedata

MAX_WORDS = 24
MAX_LENGTH = 60
_OPERATORS = {"AND", "OR", "NOT", "ANDNOT"}
_WORD = re.compile(r"[^ .-]+(?:[.-][^ .-]+)*")  # "IL-6" and "PM2.5" are one word each


def keywords(query: str) -> list[str]:
    """Stop words go too, since several services return only what holds every word."""
    from retrieval.search.terms import query_terms  # its package needs the models, which need this one

    characters = unicodedata.normalize("NFKC", query).replace("‐", "-")
    spaced = "".join(it if it in ".-" or unicodedata.category(it)[0] in "LMN" else " " for it in characters)
    words = [word[:MAX_LENGTH] for word in _WORD.findall(spaced) if word not in _OPERATORS]
    # A lone capital is a name, as in "T cell" or "vitamin A".
    telling = [word for word in words if query_terms(word) or word.isupper()]
    return list({word.casefold(): word for word in telling or words}.values())[:MAX_WORDS]


def quoted(word: str) -> str:
    """For Lucene's syntax, in which a hyphen negates."""
    return word if word.isalnum() else f'"{word}"'
