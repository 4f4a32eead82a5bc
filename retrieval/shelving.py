"""Put papers into a library: add the new ones, merge the rest, and index whatever text that changes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from retrieval.indexing import blocks_of, cut, lock_library, store_passages
from retrieval.merging import Shelf, fingerprint_of
from retrieval.models import Paper
from retrieval.readers.records import Block, PaperRecord

MOST_TAGS = 12
FILE_COLUMNS = ("file", "file_format", "checksum", "page_count", "read_at")


@dataclass(frozen=True)
class Arrival:
    """A paper that is not stored yet, with its passages. Making one is slow, so it is done outside any lock."""

    paper: Paper
    passages: list[Block]

    @classmethod
    def of(cls, record: PaperRecord, *, library_id: int, **file: str) -> "Arrival":
        """`file` holds the file's columns, where the file is the paper itself and not a list of papers."""
        paper = Paper(
            library_id=library_id,
            title=record.title,
            authors=[author.model_dump() for author in record.authors],
            year=record.year,
            abstract=record.abstract,
            tags=list(dict.fromkeys(filter(None, map(as_tag, record.keywords))))[:MOST_TAGS],
            page_count=record.page_count if file else None,
            authority=Paper.Authority.FILE if file else Paper.Authority.BIBLIOGRAPHY,
            **{name: getattr(record, name) or "" for name in ("venue", "doi", "arxiv_id", "url")},
            **file,
        )
        paper.fingerprint = fingerprint_of(paper)
        return cls(paper, cut(record.title, record.blocks))


@dataclass
class Shelved:
    papers: list[Paper] = field(default_factory=list)
    """For each arrival, the paper that it became or joined."""
    added: int = 0
    warnings: list[str] = field(default_factory=list)


def as_tag(text: str) -> str:
    return " ".join(text.replace(",", " ").lower().split())[:60]


def shelve(library_id: int, arrivals: Sequence[Arrival]) -> Shelved:
    """Call this inside a transaction."""
    lock_library(library_id)
    shelf, result = Shelf(library_id, [arrival.paper for arrival in arrivals]), Shelved()
    new: list[Paper] = []
    changed: set[Paper] = set()
    texts: dict[Paper, Sequence[Block]] = {}
    for arrival in arrivals:
        paper = shelf.twin_of(arrival.paper)
        if paper is None:
            shelf.add(paper := arrival.paper)
            new.append(paper)
            texts[paper] = arrival.passages
        else:
            title, had_text = paper.title, bool(paper.file or paper.abstract)
            if shelf.merge(paper, arrival.paper):
                changed.add(paper)
            if arrival.paper.file and not paper.file:
                for name in FILE_COLUMNS:
                    setattr(paper, name, getattr(arrival.paper, name))
                changed.add(paper)
                texts[paper] = arrival.passages or blocks_of(paper)
            elif arrival.paper.file and arrival.paper.checksum != paper.checksum:
                result.warnings.append(f"“{paper.title}” already has a file, which was kept instead of this one.")
            elif arrival.passages and not had_text:
                texts[paper] = arrival.passages
            elif paper.title != title:
                texts[paper] = texts.get(paper) or blocks_of(paper)
        result.papers.append(paper)
    for paper in changed.difference(new):
        paper.save()
    Paper.objects.bulk_create(new)
    store_passages(library_id, texts)
    result.added = len(new)
    return result
