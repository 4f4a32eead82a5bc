"""Reads what a publisher prints about a paper: its identifiers, venue and year."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from retrieval.readers.pdf.headings import is_prose
from retrieval.readers.pdf.layout import Page, Paragraph
from retrieval.readers.pdf.venues import YEAR, find_venue

_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"|，。；]+")
_DOI_TAIL = re.compile(r"/-/.*|[.,;:]+$")
# figshare, Zenodo, Dryad, OSF, Mendeley Data and Dataverse hold a paper's data, not the paper.
_DATA_PREFIXES = ("10.6084/", "10.5281/", "10.5061/", "10.17605/", "10.17632/", "10.7910/")
_ARXIV_STAMP = re.compile(r"arXiv:\s*(?P<id>(?:[a-z-]+(?:\.[A-Z]{2})?/)?(?P<year>\d\d)\d\d\.?\d{3,5})(?:v\d+)?\s*\[\w")
_OWN_CITATION = re.compile(
    r"(?:please |to |how to )?cite (?:this|as)|citation:|ACM Reference format|\w+Rxiv preprint", re.I
)
_NOTICE = re.compile(
    r"\W*(?:(?:received|accepted|revised|published|available online)\b.{0,30}\d{4}|doi\b|https?://(?:dx\.)?doi|"
    r"copyright\b|(?:author )?for correspondence|correspond(?:ence|ing author)|(?:academic|reviewing) editor|"
    r"edited by|e-?mail\b|permission to make|downloaded from|this (?:open access )?article is (?:distributed|licensed)|"
    r"this is an open.access|收稿日期)|.{0,40}©|.*\bAll rights reserved",
    re.I,
)
_FOOTNOTE = re.compile(r"[⁰¹²³⁴-⁹*∗†‡]")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = rf"(?:\d\d?(?:st|nd|rd|th)?[ ./]+|{_MONTH},? |\d\d?, ){{0,3}}{YEAR}"
_PUBLISHED = re.compile(
    rf"\b(?:published|posted|publication date|date of publication)(?: online| on| in)?:? {_DATE}", re.I
)
_COPYRIGHT = re.compile(rf"(?:©|\(c\)|copyright)\s*(?:the author\(?s?\)?,? )?{YEAR}", re.I)
_DATELINE = re.compile(rf"^\(?(?:dated?:? )?(?=.*{_MONTH}){_DATE}\)?$", re.I)
_CITED_YEAR = re.compile(rf"[ (]{YEAR}[ ).;,]")
_MARGIN = 0.11


@dataclass(frozen=True)
class Imprint:
    doi: str | None
    arxiv_id: str | None
    venue: str | None
    year: int | None

    @property
    def url(self) -> str | None:
        if self.doi:
            return f"https://doi.org/{self.doi}"
        return f"https://arxiv.org/abs/{self.arxiv_id}" if self.arxiv_id else None


def read_imprint(pages: list[Page], paragraphs: list[Paragraph], metadata: dict[str, str]) -> Imprint:
    """`paragraphs` are those of the first page. Its prose is never searched, since that speaks of other papers."""
    first = pages[0]
    notes = [each.text for each in paragraphs if _is_note(each)]
    margins = [" ".join(line.text.split()) for page in pages[:3] for line in page.furniture]
    margins += [each.text for each in paragraphs if _is_in_margin(each, first) and each.text in notes]
    own_citations = [text for text in notes if _OWN_CITATION.match(text)]
    stated = [metadata.get("Subject", ""), metadata.get("doi", "")]

    stamp = next(filter(None, map(_ARXIV_STAMP.match, [*_from_stamp(first.sideways), *notes, *margins])), None)
    doi = _most_printed_doi([*margins, *own_citations, *notes, first.sideways, *stated])
    venue, venue_year = find_venue([*margins, *(text for text in notes if doi and doi in text.lower()), stated[0]])
    years = [
        venue_year,
        _find_year(_CITED_YEAR, own_citations),
        _find_year(_PUBLISHED, notes + margins),
        stamp and 1900 + int(stamp["year"]) + (100 if stamp["year"] < "91" else 0),
        _find_year(_COPYRIGHT, notes + margins),
        _find_year(_DATELINE, notes),
    ]
    return Imprint(doi, stamp["id"] if stamp else None, venue, next(filter(None, years), None))


def is_imprint(paragraph: Paragraph, page: Page) -> bool:
    """Whether this paragraph of the first page is the publisher's and not the authors'."""
    text = paragraph.text
    is_venue = _is_in_margin(paragraph, page) and find_venue([text])[0] is not None
    return is_venue or _is_notice(text) or _ARXIV_STAMP.match(text) is not None


def _is_notice(text: str) -> bool:
    return len(text) < 900 and bool(_NOTICE.match(text) or _OWN_CITATION.match(text))


def _is_note(paragraph: Paragraph) -> bool:
    text = paragraph.text
    if _FOOTNOTE.match(text):
        return False
    return _is_notice(text) or not is_prose(_DOI.sub("", re.sub(r"https?://\S+", "", text)), words=5)


def _is_in_margin(paragraph: Paragraph, page: Page) -> bool:
    return len(paragraph.lines) <= 4 and any(page.is_near_edge(line, _MARGIN) for line in paragraph.lines)


def _from_stamp(sideways: str) -> Iterator[str]:
    return (sideways[match.start() :] for match in re.finditer("arXiv:", sideways))


def _most_printed_doi(texts: list[str]) -> str | None:
    dois = Counter(_trim(doi) for text in texts for doi in _DOI.findall(text.lower()))
    return next(
        (
            doi
            for doi, _ in dois.most_common()
            if not doi.startswith(_DATA_PREFIXES) and "xxxx" not in doi and "nnnn" not in doi
        ),
        None,
    )


def _trim(doi: str) -> str:
    doi = _DOI_TAIL.sub("", doi)
    # Brackets are legal in a DOI, but only in pairs.
    is_bracketed = doi.count(")") > doi.count("(") or doi.count("]") > doi.count("[")
    return _DOI_TAIL.sub("", doi.rstrip(")]")) if is_bracketed else doi


def _find_year(pattern: re.Pattern[str], texts: list[str]) -> int | None:
    return next((int(match["year"]) for text in texts if (match := pattern.search(text))), None)
