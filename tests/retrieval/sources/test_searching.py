"""What every client must do, against synthetic replies."""

import pytest

from retrieval.sources import Found, SourceFailed
from tests.loopback import Response
from tests.outside import OutsidePaper, params_of
from tests.retrieval.sources.conftest import CORAL, SEARCHED

every_service = pytest.mark.parametrize("service", SEARCHED)


@every_service
def test_a_match_is_returned_and_no_match_is_an_empty_list(search, service):
    [found] = search(service)

    assert found.text == CORAL.abstract
    assert found.sources == ["web" if service in {"tavily", "searxng"} else service]
    assert found.url
    assert Found.model_validate_json(found.model_dump_json()) == found
    assert search(service, "volcano") == []


@every_service
def test_pages_are_followed_up_to_the_limit(outside, search, service):
    outside.papers = [OutsidePaper(f"Coral {n}", arxiv_id=f"2101.{n:05}") for n in range(110)]

    results = search(service, limit=105)

    assert len({found.title for found in results}) == {"tavily": 20, "searxng": 30}.get(service, 105)


@every_service
def test_a_malformed_body_is_a_failure_and_is_not_cached(outside, search, service):
    for body in [b"", b"<html><p>Maintenance", b'{"results": [', b"\xff\xfe\x00", b"[" * 5000, {}, [], {"results": 3}]:
        outside.replies[service] = Response(body)
        with pytest.raises(SourceFailed, match="cannot read"):
            search(service)

    outside.recover(service)
    assert search(service)


@every_service
def test_a_silent_service_times_out(outside, search, service, settings):
    settings.LABMAP_SOURCE_TIMEOUT, outside.latency = 0.05, 2

    with pytest.raises(SourceFailed, match=r"did not answer in time|could not be reached"):
        search(service)


@every_service
def test_a_throttling_service_is_left_alone(outside, search, service):
    outside.fail(service, 429)
    with pytest.raises(SourceFailed, match="limiting requests"):
        search(service)
    asked = len(outside.requests[service])

    with pytest.raises(SourceFailed, match="limiting requests"):
        search(service, "glaciers")

    assert len(outside.requests[service]) == asked == (1 if service in {"arxiv", "github"} else 3)


@pytest.mark.parametrize(
    ("service", "parameter", "sent"),
    [
        ("arxiv", "search_query", 'all:"IL-6" AND all:T AND all:cells AND all:珊瑚 AND all:ti AND all:reef'),
        ("openalex", "search", "IL-6 T cells 珊瑚 ti reef"),
        ("semanticscholar", "query", "IL 6 T cells 珊瑚 ti reef"),
        ("europepmc", "query", '"IL-6" T cells 珊瑚 ti reef'),
        ("wikipedia", "srsearch", "IL-6 T cells 珊瑚 ti reef"),
        ("github", "q", "IL-6 T cells 珊瑚"),
        ("searxng", "q", "IL-6 T cells 珊瑚 ti reef"),
    ],
)
def test_punctuation_and_operators_never_become_syntax(outside, search, service, parameter, sent):
    search(service, '"IL-6" in (T cells*) OR 珊瑚？ NOT -ti:reef | !\x00\ud800')

    assert params_of(outside.requests[service][0])[parameter] == sent


def test_a_query_without_words_is_a_failure_and_is_not_sent(outside, search):
    with pytest.raises(SourceFailed, match="no words"):
        search("openalex", "?*")
    assert not outside.requests


@pytest.mark.parametrize("service", ["openalex", "europepmc"])
def test_a_retracted_paper_is_marked(search, service):
    assert [found.is_retracted for found in search(service, "coral glaciers")] == [False, True]


def test_markup_and_unstorable_characters_are_removed(outside, search):
    abstract = (
        "<h4>Aim</h4>CO<sub>2</sub> &lt;i&gt;rose&lt;/i&gt; <a href='x'>if</a> a<b, <mask>\x00\ud83d<script>x</script>"
    )
    paper = {"paperId": "1", "title": "T" * 3000, "abstract": abstract, "url": "javascript:go('http://a.example')"}
    outside.replies["semanticscholar"] = Response({"total": 1, "data": [paper | {"authors": None}, None]})

    [found] = search("semanticscholar")

    assert (found.text, len(found.title), found.url) == ("Aim CO2 rose if a<b, <mask>", 2000, None)
