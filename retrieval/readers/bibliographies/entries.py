"""What the formats have in common: an entry, the limit on their number, and how one becomes a paper."""

import gc
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import TypeVar

from retrieval.readers.bibliographies.latex import to_text
from retrieval.readers.identifiers import clean_arxiv_id, clean_doi, clean_url
from retrieval.readers.records import Author, Block, Failure, PaperRecord, Reading, UnreadableFile
from retrieval.readers.values import find_year, tidy

MAX_ENTRIES = 50_000
MAX_ENTRY_CHARACTERS = 2_000_000
TOO_LONG = f"The entry is longer than the limit of {MAX_ENTRY_CHARACTERS:,} characters."
CUT_OFF = "The file ends in the middle of this entry, so it was probably cut off."

_PLACEHOLDER = re.compile(r"\[?(?:no abstract(?: available)?|n/?a|nan|null|none|-+)\.?\]?", re.I)
_LATEX = re.compile(r"\\(?:[\"'`^~]\{?[a-zA-Z]|%|(?:text\w\w|emph)\{)")
_DOI_LINK = re.compile(r"https?://(?:dx\.|www\.)?doi\.org/", re.I)

Item = TypeVar("Item")


@dataclass(frozen=True, kw_only=True)
class Entry:
    """An entry's values as the file writes them. Where there are several candidates, the best comes first."""

    where: str
    title: str
    authors: list[Author]
    dates: Sequence[str]
    venue: str
    abstract: str
    keywords: Sequence[str]
    dois: Sequence[str]
    urls: Sequence[str]
    eprints: Sequence[str] = ()


def within_limit(items: Iterable[Item]) -> list[Item]:
    """Stops at the first item too many, so that an oversized file is refused before its entries are parsed."""
    found = list(islice(items, MAX_ENTRIES + 1))
    if len(found) > MAX_ENTRIES:
        raise UnreadableFile(
            f"The bibliography has more than the limit of {MAX_ENTRIES:,} entries. Export it in several parts."
        )
    return found


def cut_at(text: str, starts: list[int]) -> Iterator[tuple[int, str]]:
    """The line number and text of each entry. None reaches past the next start, whatever it leaves unclosed."""
    line, counted = 1, 0
    for start, end in pairwise([*starts, len(text)]):
        line += text.count("\n", counted, start)
        counted = start
        yield line, text[start:end]


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Papers hold no cycles, and Python's repeated searches for them make a large file slower by the entry."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def collect(format_name: str, entries: Iterable[Entry | Failure]) -> Reading:
    papers, failures = [], []
    for entry in entries:
        if isinstance(entry, Failure):
            failures.append(entry)
        elif title := _plain(entry.title):
            papers.append(_to_paper(entry, title))
        else:
            failures.append(Failure(where=entry.where, cause="The entry has no title."))
    if papers:
        return Reading(format=format_name, papers=papers, failures=failures)
    if failures:
        first = failures[0]
        raise UnreadableFile(f"No entry could be read, of {len(failures):,} found. At {first.where}: {first.cause}")
    raise UnreadableFile("The bibliography has no entries. Select some and export it again.")


def _to_paper(entry: Entry, title: str) -> PaperRecord:
    abstract, venue = _stated(entry.abstract), _stated(entry.venue)
    # A publisher's address may hold a DOI too, but with no telling where it ends.
    dois = [*entry.dois, *(url for url in entry.urls if _DOI_LINK.match(url))]
    keywords = (tidy(keyword).lstrip("*") for keyword in entry.keywords)
    return PaperRecord(
        title=title,
        authors=entry.authors,
        year=next(filter(None, map(find_year, entry.dates)), None),
        doi=next(filter(None, map(clean_doi, dois)), None),
        arxiv_id=next(filter(None, map(clean_arxiv_id, [*entry.eprints, *dois, *entry.urls, venue])), None),
        venue=venue or None,
        url=next(filter(None, map(clean_url, entry.urls)), None),
        abstract=abstract,
        keywords=list(dict.fromkeys(filter(None, keywords))),
        blocks=[Block(page=None, section="Abstract", text=abstract)] if abstract else [],
    )


def _plain(text: str) -> str:
    """Records from arXiv bring their LaTeX with them into every format."""
    return tidy(to_text(text) if _LATEX.search(text) else text)


def _stated(text: str) -> str:
    text = _plain(text)
    return "" if _PLACEHOLDER.fullmatch(text) else text
