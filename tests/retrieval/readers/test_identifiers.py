import pytest

from retrieval.readers.identifiers import clean_arxiv_id, clean_doi


@pytest.mark.parametrize(
    ("text", "doi"),
    [
        ("DOI: 10.5555/AbC.", "10.5555/abc"),
        ("https://dx.doi.org/10.5555%2Fabc?via=mail", "10.5555/abc"),
        ("(10.5555/s01(21)3)", "10.5555/s01(21)3"),
        ("10.5555/1:2<3::aid>3.0.co;2-#", "10.5555/1:2<3::aid>3.0.co;2-#"),
        ("10.5555/a;10.5555/b", "10.5555/a"),
        ("10.5555/" + "a" * 300, None),
        ("10.5555/.", None),
        ("pending", None),
    ],
)
def test_clean_doi(text, doi):
    assert clean_doi(text) == doi


@pytest.mark.parametrize(
    ("text", "arxiv_id"),
    [
        ("2101.00001v3", "2101.00001"),
        ("arXiv preprint arXiv:0704.0001", "0704.0001"),
        ("https://arxiv.org/pdf/2101.00001v2.pdf", "2101.00001"),
        ("10.48550/arXiv.2101.00001", "2101.00001"),
        ("arXiv:math.GT/0309136v1", "math/0309136"),
        ("hep-th/9901001", "hep-th/9901001"),
        ("10.1145/2101.00001", None),
        ("2113.00001", None),
    ],
)
def test_clean_arxiv_id(text, arxiv_id):
    assert clean_arxiv_id(text) == arxiv_id
