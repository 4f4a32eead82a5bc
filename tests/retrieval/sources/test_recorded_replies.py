"""Each client against bodies that the real services sent."""

import json

import pytest

from retrieval.sources import SOURCE_NAMES, NotFound, SourceFailed, look_up, retracted_among
from tests.loopback import Response
from tests.outside import params_of
from tests.samples import shared_data

RETRACTED = "10.1016/s0140-6736(97)11096-0"


def recorded(name, status=200):
    return Response(shared_data(f"replies/{name}").read_bytes(), status)


@pytest.fixture
def replay(outside):
    def replay(name, status=200):
        service = name.partition("/")[0]
        outside.replies[service] = recorded(name, status)
        return service

    return replay


@pytest.mark.parametrize(
    ("name", "count", "filled"),
    [
        ("arxiv/search.xml", 10, "authors year arxiv_id url text pdf_url"),
        ("arxiv/search_words_become_or.xml", 3, "authors year arxiv_id url text pdf_url"),
        ("openalex/search.json", 3, "authors year doi url citations"),
        ("openalex/filter_doi_retracted.json", 1, "doi is_retracted"),
        ("semanticscholar/search_titles.json", 20, "url"),
        ("europepmc/search_core.json", 3, "authors year venue url"),
        ("europepmc/lookup_lite.json", 1, "authors year doi citations"),
        ("github/search_2014.json", 20, "authors year url"),
        ("tavily/search.json", 3, "url text"),
        ("tavily/search_domains.json", 3, "url text"),
        ("searxng/search_some_engines_blocked.json", 3, "url text"),
    ],
)
def test_a_search_reply_is_read(replay, search, name, count, filled):
    results = search(replay(name), limit=count)

    assert len(results) == count
    assert [field for field in filled.split() for found in results if not getattr(found, field)] == []
    assert not any(mark in found.text for found in results for mark in ("</", "**", "## ", "\n"))


@pytest.mark.parametrize(
    "name", ["arxiv/empty.xml", "openalex/empty_authors.json", "semanticscholar/empty.json", "github/empty.json"]
)
def test_an_empty_reply_is_no_results(replay, search, name):
    assert search(replay(name)) == []


@pytest.mark.parametrize(
    ("name", "status", "cause"),
    [
        ("arxiv/error_bad_id.xml", 400, "arXiv refused the request"),
        ("arxiv/error_bad_id.xml", 200, "cannot read"),
        ("openalex/error_404.html", 404, "HTTP 404"),
        ("semanticscholar/error_400.json", 400, "HTTP 400"),
        ("semanticscholar/search_last_page.json", 200, "no title"),
        ("wikipedia/error_with_200.json", 200, "search-title-disabled"),
        ("github/error_401.json", 401, "HTTP 401"),
        ("github/error_403_secondary_limit.json", 403, "limiting requests"),
    ],
)
def test_an_error_reply_is_a_failure(replay, search, name, status, cause):
    with pytest.raises(SourceFailed, match=cause):
        search(replay(name, status))


def test_arxiv_is_paged(outside, search):
    pages = {"0": recorded("arxiv/search.xml"), "10": recorded("arxiv/search_page2.xml")}
    outside.replies["arxiv"] = lambda request: pages[params_of(request)["start"]]

    assert len({found.arxiv_id for found in search("arxiv", limit=20)}) == 20


@pytest.mark.parametrize(("second", "has_extract"), [("extract.json", True), ("missing_page.json", False)])
def test_wikipedia_gives_the_extract_or_else_the_snippet(outside, search, second, has_extract):
    matches, extracts = recorded("wikipedia/search.json"), recorded(f"wikipedia/{second}")
    outside.replies["wikipedia"] = lambda request: extracts if "titles" in params_of(request) else matches

    results = search("wikipedia", limit=10)

    assert len(results) == 10
    assert (3000 < len(results[0].text) <= 6000) == has_extract
    assert all(found.text and "<span" not in found.text for found in results)


@pytest.mark.parametrize(
    ("name", "identifier", "filled"),
    [
        ("arxiv/lookup_new_id.xml", "arxiv:1605.08386", "authors year text pdf_url"),
        ("arxiv/lookup_old_id.xml", "arxiv:astro-ph/0601001", "authors year text pdf_url"),
        ("arxiv/lookup_one_of_two_missing.xml", "arxiv:1707.08567", "authors year text"),
        ("crossref/lookup_doi.json", "doi:10.1371/journal.pone.0033693", "authors year venue citations"),
        ("crossref/lookup_jats_and_correction.json", "doi:10.1073/pnas.1414271111", "authors text"),
        ("crossref/lookup_retracted.json", f"doi:{RETRACTED}", "is_retracted"),
        ("openalex/lookup_doi.json", "doi:10.7554/elife.01567", "authors year venue text"),
        ("semanticscholar/lookup_doi.json", "doi:10.1023/a:1007154515475", "authors year venue citations"),
        ("europepmc/lookup_lite.json", "doi:10.1016/s0006-3223(03)00634-6", "authors year"),
    ],
)
def test_a_look_up_reply_is_read(replay, name, identifier, filled):
    found = look_up(identifier, allowed=[replay(name)])

    assert identifier in {f"doi:{found.doi}", f"arxiv:{found.arxiv_id}"}
    assert [field for field in filled.split() if not getattr(found, field)] == []
    assert found.is_retracted == ("is_retracted" in filled)
    assert "jats" not in found.text


def test_recorded_misses_are_not_found(replay):
    replay("arxiv/lookup_one_of_two_missing.xml")
    for name in ("crossref/error_404_arxiv_doi.txt", "openalex/error_404.html", "semanticscholar/error_404.json"):
        replay(name, 404)

    for identifier in ("arxiv:0808.05394", "doi:10.1234/none"):
        with pytest.raises(NotFound):
            look_up(identifier, allowed=SOURCE_NAMES)


def test_a_retraction_is_told_from_a_correction(outside):
    listing = json.loads(recorded("crossref/search.json").body)
    for name in ("lookup_retracted", "lookup_jats_and_correction"):
        listing["message"]["items"].append(json.loads(recorded(f"crossref/{name}.json").body)["message"])
    outside.replies["crossref"] = Response(listing)

    assert retracted_among([RETRACTED, "10.1073/pnas.1414271111"]) == {RETRACTED}


def test_a_refusal_by_crossref_never_clears_a_paper(replay):
    replay("crossref/error_400.json", 400)

    with pytest.raises(SourceFailed, match="Crossref refused"):
        retracted_among([RETRACTED])
