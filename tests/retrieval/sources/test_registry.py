import pytest

from retrieval.sources import SEARCH_NAMES, allowed_sources, is_allowed, why_unavailable
from retrieval.sources.checks import check_sources


@pytest.mark.parametrize(
    ("allowed", "searchable"),
    [(None, SEARCH_NAMES[:-1]), ([], ()), (["github", "crossref", "web", "arxiv"], ("arxiv", "github"))],
)
def test_sources_are_those_allowed_and_configured(settings, allowed, searchable):
    settings.LABMAP_SOURCES = allowed

    assert tuple(allowed_sources()) == searchable
    assert is_allowed("crossref") == (allowed != [])


def test_the_web_is_tavily_before_searxng(settings):
    settings.LABMAP_SOURCES, settings.LABMAP_SEARXNG_URL = ["web"], "http://lab:secret@search.test:8080"
    assert allowed_sources()["web"].host == "search.test"

    settings.LABMAP_TAVILY_KEY = "key"
    assert allowed_sources()["web"].label == "Web (Tavily)"


@pytest.mark.parametrize(
    ("name", "cause"),
    [("bing", "no outside source"), ("arxiv", "LABMAP_SOURCES"), ("web", "LABMAP_TAVILY_KEY"), ("crossref", "DOIs")],
)
def test_an_unavailable_source_says_why(settings, name, cause):
    settings.LABMAP_SOURCES = ["web", "crossref"]

    assert cause in why_unavailable(name)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("LABMAP_SOURCES", ["arxiv", "arxive"]),
        ("LABMAP_SEARXNG_URL", "search.test"),
        ("LABMAP_CONTACT", "zoë@example.org"),
        ("LABMAP_SOURCE_TIMEOUT", 0),
        ("LABMAP_SOURCE_PACING", -1),
    ],
)
def test_a_bad_setting_fails_the_system_check(settings, name, value):
    setattr(settings, name, value)

    [error] = check_sources()

    assert name in error.msg
    assert error.hint
