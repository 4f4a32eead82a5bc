"""The YAML at the top of a Markdown file, as Pandoc, Quarto, Jekyll and Obsidian write it."""

import re

import yaml

from retrieval.readers.identifiers import clean_arxiv_id, clean_doi
from retrieval.readers.names import parse_name_list
from retrieval.readers.records import PaperRecord
from retrieval.readers.values import find_year, split_keywords, tidy

FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?P<yaml>.{0,20000}?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.S)


def split_front_matter(text: str) -> tuple[PaperRecord, str]:
    """What the front matter states, and the rest. Where it is not a YAML mapping it stays, as text."""
    match = FRONT_MATTER.match(text)
    try:
        # This loader makes only strings, lists and mappings, so that "title: No" and odd dates stay as written.
        data = yaml.load(match["yaml"], Loader=yaml.BaseLoader) if match else None
    except (yaml.YAMLError, RecursionError):
        data = None
    if not match or not isinstance(data, dict):
        return PaperRecord(title=""), text
    values = {str(name).lower(): value for name, value in data.items()}

    def texts(*names: str) -> list[str]:
        return [text for name in names for text in _texts(values.get(name))]

    def first(*names: str) -> str:
        return next(iter(texts(*names)), "")

    stated = PaperRecord(
        title=first("title"),
        authors=[author for names in texts("author", "authors") for author in parse_name_list(names)],
        year=find_year(first("year", "date")),
        doi=clean_doi(first("doi")),
        arxiv_id=clean_arxiv_id(first("arxiv", "url", "doi")),
        venue=first("journal", "venue") or None,
        url=first("url") or None,
        abstract=first("abstract"),
        keywords=[word for each in split_keywords(texts("keywords", "tags")) if (word := each.strip())],
    )
    return stated, text[match.end() :]


def _texts(value: object) -> list[str]:
    # Only one level is followed, since YAML's aliases can make a tree of any size, or a cycle.
    items = value if isinstance(value, list) else [value]
    names = (item.get("name") if isinstance(item, dict) else item for item in items)
    return [tidy(name) for name in names if isinstance(name, str) and name]
