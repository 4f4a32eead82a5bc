import pytest

from retrieval.sources import SOURCE_NAMES, NotFound, SourceFailed, look_up, parse_identifiers, retracted_among
from tests.loopback import Response
from tests.outside import OutsidePaper, params_of
from tests.retrieval.sources.conftest import CORAL


def test_pasted_text_is_split_into_identifiers_and_the_rest():
    text = """1. DOI: 10.1234/ABC, https://doi.org/10.1234/abc;10.1234/a,b(1)
        arXiv: 2004.07180v2,2101.00001 https://arxiv.org/pdf/hep-th/9901001v3.pdf
        10.48550/arXiv.2312.07559，(2102.00002)
        https://www.biorxiv.org/content/10.1101/2020.01.02.123456v2.full.pdf https://press.example/10.1234/x/full

        my notes https://example.org/page"""

    identifiers, others = parse_identifiers(text)

    assert identifiers == [
        "doi:10.1234/abc",
        "doi:10.1234/a,b(1)",
        "arxiv:2004.07180",
        "arxiv:2101.00001",
        "arxiv:hep-th/9901001",
        "arxiv:2312.07559",
        "arxiv:2102.00002",
        "doi:10.1101/2020.01.02.123456",
        "doi:10.1234/x",
    ]
    assert others == ["my notes https://example.org/page"]


@pytest.mark.parametrize("identifier", ["arxiv:2101.00001", "doi:10.48550/arxiv.2101.00001"])
def test_arxiv_answers_for_its_ids_and_dois(outside, identifier):
    found = look_up(identifier, allowed=SOURCE_NAMES)

    assert (found.title, found.pdf_url) == (CORAL.title, f"{outside.url}/pdf/2101.00001")
    assert list(outside.requests) == ["arxiv"]


def test_services_are_asked_until_there_is_an_abstract_and_a_pdf(outside):
    outside.replies["crossref"] = Response({"message": {"DOI": CORAL.doi, "title": ["As the publisher has it"]}})
    outside.fail("openalex")

    found = look_up(f"doi:{CORAL.doi}", allowed=SOURCE_NAMES)

    assert (found.title, found.text) == ("As the publisher has it", CORAL.abstract)
    assert found.pdf_url
    assert found.sources == ["crossref", "semanticscholar"]
    assert "europepmc" not in outside.requests


@pytest.mark.parametrize("doi", ["10.1234/(sici)1<2::a>3;2-#", "10.1234/../up?x"])
@pytest.mark.parametrize("service", ["crossref", "openalex", "semanticscholar", "europepmc"])
def test_an_awkward_doi_arrives_whole(outside, service, doi):
    outside.papers = [OutsidePaper("Awkward", doi=doi)]

    assert look_up(f"doi:{doi}", allowed=[service]).doi == doi


def test_not_found_is_told_from_could_not_ask(outside):
    with pytest.raises(NotFound, match="was not found in Crossref or OpenAlex"):
        look_up("doi:10.1234/none", allowed=SOURCE_NAMES)

    outside.fail("openalex")
    with pytest.raises(SourceFailed, match="could not be looked up: OpenAlex is out of order") as failure:
        look_up("doi:10.1234/none", allowed=SOURCE_NAMES)
    assert not isinstance(failure.value, NotFound)


def test_a_service_must_be_allowed_by_the_caller_and_the_settings(outside, settings):
    settings.LABMAP_SOURCES = ["openalex"]

    with pytest.raises(SourceFailed, match="to be allowed"):
        look_up(f"doi:{CORAL.doi}", allowed=["crossref"])
    with pytest.raises(SourceFailed, match="LABMAP_SOURCES"):
        retracted_among([CORAL.doi])
    assert not outside.requests


def test_retractions_are_asked_for_in_batches(outside, settings):
    settings.LABMAP_CONTACT = "lab@example.org"
    outside.papers.append(OutsidePaper("With a comma", doi="10.1234/a,b", retracted=True))
    dois = [CORAL.doi, "10.1234/ICE", "10.1234/a,b", *(f"10.1234/{number}" for number in range(100))]

    assert retracted_among(dois) == {"10.1234/ICE", "10.1234/a,b"}
    assert [params_of(request)["mailto"] for request in outside.requests["crossref"]] == ["lab@example.org"] * 3


def test_the_limit_that_crossref_states_is_obeyed(outside, settings):
    settings.LABMAP_SOURCE_PACING, settings.LABMAP_SOURCE_WAIT = 1, 5
    outside.fail("crossref", 404, headers={"X-Rate-Limit-Limit": 1, "X-Rate-Limit-Interval": "60s"})

    for cause in ("was not found", "no turn free"):
        with pytest.raises(SourceFailed, match=cause):
            look_up("doi:10.1234/none", allowed=["crossref"])
