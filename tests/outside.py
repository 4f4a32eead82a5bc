"""Every outside service on one loopback server, with synthetic replies built from a list of papers."""

import re
import time
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, quote, unquote, urlsplit
from xml.sax.saxutils import escape

from django.test import override_settings

from tests.loopback import Response, serve

SERVICES = ("arxiv", "openalex", "semanticscholar", "europepmc", "wikipedia", "github", "tavily", "searxng", "crossref")
MISSING = Response(b"No such record.", status=404)


@dataclass
class OutsidePaper:
    title: str
    abstract: str = ""
    doi: str | None = None
    arxiv_id: str | None = None
    retracted: bool = False
    pdf: bytes | None = None
    authors: tuple = ("Ada Lovelace",)
    year: int = 2021
    services: tuple = SERVICES
    """Those that know it. arXiv also needs an `arxiv_id`, and Crossref a `doi`."""

    @property
    def slug(self):
        return quote("-".join(re.findall(r"\w+", self.title.lower())))


def params_of(request):
    return dict(parse_qsl(urlsplit(request.path).query))


@dataclass
class Outside:
    """A search returns the papers that share a word with the query, those that share most first."""

    papers: list
    latency: float = 0
    """Seconds before each reply. A Wikipedia search is two requests."""
    latencies: dict = field(default_factory=dict)
    replies: dict = field(default_factory=dict)
    """By service, a Response or a function of the request, to answer with instead."""
    requests: dict = field(default_factory=lambda: defaultdict(list))
    """By service. Downloads are under "pdf", and the source "web" is "tavily"."""
    url: str = ""

    @property
    def environment(self):
        """The variables that point `labmap up` here."""
        return {f"LABMAP_{name.upper()}_URL": f"{self.url}/{name}" for name in SERVICES} | {
            "LABMAP_ARXIV_PDF_URL": f"{self.url}/pdf",
            "LABMAP_TAVILY_KEY": "tavily-test-key",
            "LABMAP_SOURCES": "arxiv,openalex,semanticscholar,europepmc,wikipedia,github,web,crossref",
            "LABMAP_SOURCE_PACING": "0",
        }

    def fail(self, service, status=500, *, body=b"Something went wrong.", headers=None):
        self.replies[service] = Response(body, status, headers or {})

    def recover(self, service):
        del self.replies[service]

    def respond(self, request):
        _, service, *rest = urlsplit(request.path).path.split("/")
        self.requests[service].append(request)
        time.sleep(self.latencies.get(service, self.latency))
        if reply := self.replies.get(service):
            return reply(request) if callable(reply) else reply
        params = request.json if request.method == "POST" else params_of(request)
        papers = [paper for paper in self.papers if service == "pdf" or service in paper.services]
        answer = getattr(self, f"_{service}")(papers, unquote("/".join(rest)), params)
        return answer if isinstance(answer, Response) else Response(answer)

    def _pdf_url(self, paper):
        return f"{self.url}/pdf/{paper.slug}" if paper.pdf else None

    def _pdf(self, papers, path, params):
        pdfs = [paper.pdf for paper in papers if paper.pdf and path in {paper.arxiv_id, unquote(paper.slug)}]
        return Response(pdfs[0], headers={"Content-Type": "application/pdf"}) if pdfs else MISSING

    def _arxiv(self, papers, path, params):
        papers = [paper for paper in papers if paper.arxiv_id]
        if "id_list" in params:
            matches = [paper for paper in papers if paper.arxiv_id == params["id_list"]]
        else:
            matches = _matching(papers, re.sub("all:| AND", " ", params["search_query"]))
        start = int(params.get("start", 0))
        entries = "".join(map(_atom_entry, matches[start:][: int(params["max_results"])]))
        return atom_feed(entries, total=len(matches), start=start)

    def _openalex(self, papers, path, params):
        def work(paper):
            index = defaultdict(list)
            for place, word in enumerate(paper.abstract.split()):
                index[word].append(place)
            doi = paper.doi or (paper.arxiv_id and f"10.48550/arxiv.{paper.arxiv_id}")
            return {
                "id": f"https://openalex.example/{paper.slug}",
                "doi": doi and f"https://doi.org/{doi}",
                "title": paper.title,
                "publication_year": paper.year,
                "authorships": [{"author": {"display_name": name}} for name in paper.authors],
                "primary_location": {"source": None},
                "best_oa_location": {"pdf_url": self._pdf_url(paper)},
                "is_retracted": paper.retracted,
                "abstract_inverted_index": index or None,
            }

        if path != "works":
            return _with_doi(papers, path.removeprefix("works/doi:"), work)
        matches = _matching(papers, params["search"])
        return {"meta": {"count": len(matches)}, "results": [*map(work, _numbered_page(matches, params))]}

    def _semanticscholar(self, papers, path, params):
        def record(paper):
            return {
                "paperId": paper.slug,
                "title": paper.title,
                "abstract": paper.abstract or None,
                "year": paper.year,
                "authors": [{"name": name} for name in paper.authors],
                "externalIds": {"DOI": paper.doi, "ArXiv": paper.arxiv_id},
                "openAccessPdf": {"url": self._pdf_url(paper) or ""},
            }

        if path != "paper/search":
            return _with_doi(papers, path.removeprefix("paper/DOI:"), record)
        matches, start = _matching(papers, params["query"]), int(params["offset"])
        end = start + int(params["limit"])
        data = {"data": [*map(record, matches[start:end])]} if matches else {}
        return {"total": len(matches), **data, **({"next": end} if end < len(matches) else {})}

    def _europepmc(self, papers, path, params):
        def article(paper):
            link = {"url": self._pdf_url(paper), "documentStyle": "pdf", "availabilityCode": "OA"}
            return {
                "id": paper.slug,
                "source": "MED",
                "doi": paper.doi,
                "title": f"{paper.title}.",
                "authorString": ", ".join(f"{name.split()[-1]} {name[0]}" for name in paper.authors),
                "pubYear": str(paper.year),
                "abstractText": escape(paper.abstract),
                "pubTypeList": {"pubType": ["Retracted Publication" if paper.retracted else "Journal Article"]},
                "fullTextUrlList": {"fullTextUrl": [link] if paper.pdf else []},
            }

        query, start = params["query"], int(params["cursorMark"].replace("*", "0"))
        is_look_up = query.startswith("DOI:")
        matches = (
            [paper for paper in papers if query == f'DOI:"{paper.doi}"'] if is_look_up else _matching(papers, query)
        )
        end = start + int(params["pageSize"])
        more = {"nextCursorMark": str(end)} if end < len(matches) else {}
        return {"hitCount": len(matches), "resultList": {"result": [*map(article, matches[start:end])]}, **more}

    def _crossref(self, papers, path, params):
        def work(paper):
            return {
                "DOI": paper.doi,
                "title": [paper.title],
                "author": [{"given": name.rpartition(" ")[0], "family": name.split()[-1]} for name in paper.authors],
                "issued": {"date-parts": [[paper.year]]},
                "abstract": f"<jats:p>{escape(paper.abstract)}</jats:p>",
                "updated-by": [{"type": "correction"}, *([{"type": "retraction"}] if paper.retracted else [])],
            }

        if path != "works":
            return _with_doi(papers, path.removeprefix("works/"), lambda paper: {"message": work(paper)})
        listed = params["filter"].split(",")
        return {"message": {"items": [work(paper) for paper in papers if f"doi:{paper.doi}" in listed]}}

    def _wikipedia(self, papers, path, params):
        if "titles" in params:
            asked = [paper for paper in papers if paper.title in params["titles"].split("|")]
            return {"query": {"pages": {it.slug: {"title": it.title, "extract": it.abstract} for it in asked}}}
        matches, start = _matching(papers, params["srsearch"]), int(params.get("sroffset", 0))
        end = start + int(params["srlimit"])
        more = {"continue": {"sroffset": end, "continue": "-||"}} if end < len(matches) else {}
        return {"query": {"search": [{"title": paper.title} for paper in matches[start:end]]}, **more}

    def _github(self, papers, path, params):
        matches = _matching(papers, params["q"])
        items = [
            {"full_name": f"lab/{it.slug}", "html_url": f"https://code.example/{it.slug}", "description": it.abstract}
            for it in _numbered_page(matches, params)
        ]
        return {"total_count": len(matches), "items": items}

    def _tavily(self, papers, path, params):
        return {"results": [*map(_web_page, _matching(papers, params["query"])[: params["max_results"]])]}

    def _searxng(self, papers, path, params):
        page = _numbered_page(_matching(papers, params["q"]), {"page": params["pageno"], "per_page": 10})
        return {"results": [*map(_web_page, page)], "unresponsive_engines": []}


def atom_feed(entries="", *, total, start=0):
    return (
        '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:os="http://a9.com/-/spec/opensearch/1.1/"'
        f' xmlns:arxiv="http://arxiv.org/schemas/atom"><os:totalResults>{total}</os:totalResults>'
        f"<os:startIndex>{start}</os:startIndex>{entries}</feed>"
    ).encode()


def _atom_entry(paper):
    authors = "".join(f"<author><name>{escape(name)}</name></author>" for name in paper.authors)
    doi = f"<arxiv:doi>{escape(paper.doi)}</arxiv:doi>" if paper.doi else ""
    return (
        f"<entry><id>http://arxiv.org/abs/{paper.arxiv_id}v1</id><title>{escape(paper.title)}</title>"
        f"<summary>{escape(paper.abstract)}</summary><published>{paper.year}-01-02</published>{authors}{doi}</entry>"
    )


def _web_page(paper):
    return {"title": paper.title, "url": f"https://web.example/{paper.slug}", "content": paper.abstract}


def _matching(papers, query):
    def shared(paper):
        return len(words & set(re.findall(r"\w+", f"{paper.title} {paper.abstract}".lower())))

    words = set(re.findall(r"\w+", query.lower()))
    return sorted(filter(shared, papers), key=shared, reverse=True)


def _numbered_page(matches, params):
    size = int(params["per_page"])
    return matches[(int(params["page"]) - 1) * size :][:size]


def _with_doi(papers, doi, describe):
    return next((describe(paper) for paper in papers if paper.doi == doi), MISSING)


@contextmanager
def outside_services(settings=None, papers=(), *, latency=0, pacing=0):
    """Yields the Outside, with all sources allowed and pointed at it. `pacing=1` keeps the real rate limits.

    `settings` is pytest-django's fixture. Without it, the settings are overridden for the length of the block.
    """
    outside = Outside(list(papers), latency)
    with serve(outside.respond) as outside.url:
        values = outside.environment | {"LABMAP_SOURCES": None, "LABMAP_SOURCE_PACING": pacing}
        if settings is None:
            with override_settings(**values):
                yield outside
        else:
            for name, value in values.items():
                setattr(settings, name, value)
            yield outside
