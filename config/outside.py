"""The settings of the outside services that a survey may search. docs/sources.md lists the variables."""

import os


def _read(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


LABMAP_SOURCES = _read("LABMAP_SOURCES").replace(",", " ").split() if "LABMAP_SOURCES" in os.environ else None
LABMAP_CONTACT = _read("LABMAP_CONTACT")

LABMAP_ARXIV_URL = _read("LABMAP_ARXIV_URL", "https://export.arxiv.org")
LABMAP_ARXIV_PDF_URL = _read("LABMAP_ARXIV_PDF_URL", "https://arxiv.org/pdf")
LABMAP_CROSSREF_URL = _read("LABMAP_CROSSREF_URL", "https://api.crossref.org")
LABMAP_EUROPEPMC_URL = _read("LABMAP_EUROPEPMC_URL", "https://www.ebi.ac.uk/europepmc/webservices/rest")
LABMAP_GITHUB_URL = _read("LABMAP_GITHUB_URL", "https://api.github.com")
LABMAP_OPENALEX_URL = _read("LABMAP_OPENALEX_URL", "https://api.openalex.org")
LABMAP_SEARXNG_URL = _read("LABMAP_SEARXNG_URL")
LABMAP_SEMANTICSCHOLAR_URL = _read("LABMAP_SEMANTICSCHOLAR_URL", "https://api.semanticscholar.org/graph/v1")
LABMAP_TAVILY_URL = _read("LABMAP_TAVILY_URL", "https://api.tavily.com")
LABMAP_WIKIPEDIA_URL = _read("LABMAP_WIKIPEDIA_URL", "https://en.wikipedia.org")

LABMAP_GITHUB_KEY = _read("LABMAP_GITHUB_KEY")
LABMAP_OPENALEX_KEY = _read("LABMAP_OPENALEX_KEY")
LABMAP_SEMANTICSCHOLAR_KEY = _read("LABMAP_SEMANTICSCHOLAR_KEY")
LABMAP_TAVILY_KEY = _read("LABMAP_TAVILY_KEY")

LABMAP_SOURCE_TIMEOUT = float(_read("LABMAP_SOURCE_TIMEOUT", "30"))
LABMAP_SOURCE_WAIT = float(_read("LABMAP_SOURCE_WAIT", "75"))  # outlasts a limit that is counted by the minute
LABMAP_SOURCE_PACING = float(_read("LABMAP_SOURCE_PACING", "1"))
