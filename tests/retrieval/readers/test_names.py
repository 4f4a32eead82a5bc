import pytest

from retrieval.readers.names import parse_name_list
from tests.retrieval.readers.exports import names


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("van der Berg, Jan Willem", [("van der Berg", "Jan Willem")]),
        ("Ada Lovelace, Jan van Berg", [("Lovelace", "Ada"), ("van Berg", "Jan")]),
        ("Roux, E., Liu, R. J., & Li, X.", [("Roux", "E."), ("Liu", "R. J."), ("Li", "X.")]),
        ("Roux EJ, De Vries A, et al.", [("Roux", "EJ"), ("De Vries", "A")]),
        ("Martin King Jr.", [("King", "Martin")]),
        ("Food and Agriculture Organization", [("Food and Agriculture Organization", "")]),
        ("张伟；李娜", [("张伟", ""), ("李娜", "")]),
        ("[No author name available]", []),
    ],
)
def test_names_are_split_however_they_are_written(text, expected):
    assert names(parse_name_list(text)) == expected
