"""Recognises a page whose font lacks its character map."""

from retrieval.readers.legibility import FILLER
from retrieval.readers.pdf.characters import UNKNOWN


def is_undecoded(text: str) -> bool:
    """Whether much of a page is symbols that the file does not identify."""
    return text.count(UNKNOWN) > 0.3 * len(FILLER.sub("", text))
