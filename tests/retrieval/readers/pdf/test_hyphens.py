import pytest

from retrieval.readers.pdf.hyphens import Joiner


@pytest.mark.parametrize(
    ("broken", "mended"),
    [
        ("a hetero-\ngeneous sample", "a heterogeneous sample"),
        ("state-of-the-\nart", "state-of-the-art"),
        ("state-\nof-the-art", "state-of-the-art"),
        ("infor-\nmation-rich", "information-rich"),
        ("a fine-\ngrained view", "a fine-grained view"),
        ("gauge-\nbased", "gauge-based"),
        ("COVID-\n19", "COVID-19"),
        ("non-\nEuropean", "non-European"),
        ("short-\nand long-term", "short- and long-term"),
        ("pages 3–\n9", "pages 3–9"),
        ("a dash –\nthen more", "a dash – then more"),
        ("https://example.org/tide-\ntables", "https://example.org/tide-tables"),
        ("at https://example.org.\nThe rest", "at https://example.org. The rest"),
    ],
)
def test_line_ends(broken, mended):
    assert Joiner([broken]).join(broken.split("\n")) == mended


@pytest.mark.parametrize("spelling", ["pre-training", "pretraining"])
def test_word_is_spelled_as_elsewhere_in_the_document(spelling):
    assert Joiner([f"We use {spelling}."]).join(["pre-", "training"]) == spelling
