"""Which outside sources there are, and which of them this installation may use."""

from django.conf import settings

from retrieval.sources import arxiv, crossref, europepmc, github, openalex, searxng, semanticscholar, tavily, wikipedia
from retrieval.sources.source import OutsideSource, Source

_READY = (
    OutsideSource(arxiv.SERVICE, arxiv.pages),
    OutsideSource(openalex.SERVICE, openalex.pages),
    OutsideSource(semanticscholar.SERVICE, semanticscholar.pages),
    OutsideSource(europepmc.SERVICE, europepmc.pages),
    OutsideSource(wikipedia.SERVICE, wikipedia.pages),
    OutsideSource(github.SERVICE, github.pages),
)

SERVICES = (*(source.service for source in _READY), tavily.SERVICE, searxng.SERVICE, crossref.SERVICE)
SEARCH_NAMES = (*(source.name for source in _READY), "web")
SOURCE_NAMES = (*SEARCH_NAMES, crossref.SERVICE.name)
"""Every name that LABMAP_SOURCES takes."""


def is_allowed(name: str) -> bool:
    return name in SOURCE_NAMES and (settings.LABMAP_SOURCES is None or name in settings.LABMAP_SOURCES)


def allowed_sources() -> dict[str, Source]:
    """The outside sources that can be searched now, in display order."""
    return {source.name: source for source in (*_READY, _web()) if source and is_allowed(source.name)}


def why_unavailable(name: str) -> str:
    """Why `allowed_sources` lacks this name. Empty if it does not."""
    if name not in SOURCE_NAMES:
        return f"There is no outside source called “{name}”: choose from {', '.join(SEARCH_NAMES)}."
    if not is_allowed(name):
        return f"The source {name} is not allowed on this server: add it to LABMAP_SOURCES."
    if name not in SEARCH_NAMES:
        return f"The source {name} looks up DOIs and retractions, and cannot be searched."
    if name not in allowed_sources():
        return f"The source {name} is not configured: set LABMAP_TAVILY_KEY or LABMAP_SEARXNG_URL."
    return ""


def _web() -> OutsideSource | None:
    if settings.LABMAP_TAVILY_KEY:
        return OutsideSource(tavily.SERVICE, tavily.pages)
    return OutsideSource(searxng.SERVICE, searxng.pages) if settings.LABMAP_SEARXNG_URL else None
