"""Searches the lab's library and the outside services, looks up identifiers and downloads open-access PDFs."""

from retrieval.sources.caching import fresh_replies
from retrieval.sources.download import download_pdf
from retrieval.sources.errors import NotFound, SourceFailed
from retrieval.sources.found import Found
from retrieval.sources.library import LibrarySource
from retrieval.sources.lookup import look_up, parse_identifiers, retracted_among
from retrieval.sources.merging import deduplicate
from retrieval.sources.registry import SEARCH_NAMES, SOURCE_NAMES, allowed_sources, is_allowed, why_unavailable
from retrieval.sources.source import Source

__all__ = [
    "SEARCH_NAMES",
    "SOURCE_NAMES",
    "Found",
    "LibrarySource",
    "NotFound",
    "Source",
    "SourceFailed",
    "allowed_sources",
    "deduplicate",
    "download_pdf",
    "fresh_replies",
    "is_allowed",
    "look_up",
    "parse_identifiers",
    "retracted_among",
    "why_unavailable",
]
