import pytest

from retrieval.readers.pdf.characters import UNKNOWN, mend_characters
from retrieval.readers.pdf.glyphs import Glyph
from retrieval.readers.pdf.layout import Style


@pytest.mark.parametrize(
    ("drawn", "font", "written"),
    [
        ("eﬃcient ﬂow", "Times", "efficient flow"),
        ("\x0crst", "CMR10", "first"),
        ("a\u200bb", "Times", "ab"),
        ("\ud835\udf0c", "Math", "𝜌"),
        ("p\x00\ue123\ud835", "Symbol", "p" + 3 * UNKNOWN),
        ("n¼3", "AdvP4C4E74", "n=3"),
        ("¼ of €5^2", "Times", "¼ of €5^2"),
    ],
)
def test_glyphs_become_the_characters_meant(drawn, font, written):
    glyphs = [Glyph(text, 5 * at, 5 * at + 5, 100, Style(10, font), False) for at, text in enumerate(drawn)]
    assert "".join(glyph.text for glyph in mend_characters(glyphs)) == written
