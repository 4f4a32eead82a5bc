import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from retrieval.sentences import is_quotable, split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["It rose.", "Did it fall?", "Yes!"],
        ["Lovelace et al. (2020) agree, e.g. Fig. 2 and Eq. 3.", "We do not."],
        ["This was shown by Turing et al.", "The rest followed."],
        ["We thank J. R. Smith and Dr. Jones of the U.S. Navy.", "They lent a boat."],
        ["They lacked vitamin D.", "This was treated."],
        ["It rose by 3.5 m (p < 0.05).", "12 gauges agreed."],
        ["It is known [3].", "It is old.[4,5]", "It is true.¹²,¹⁴", "It holds.6,7", "We checked."],
        ["She said “it rises.”", "Nobody heard."],
        ["E. coli grew in the tank.", "mRNA was taken from it."],
        ["1. Read the gauge, as in No. 4 of Sec. 2."],
        ["We read the gauges, buoys, etc.", "Nothing had moved."],
    ],
)
def test_sentences_are_found(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_chinese_needs_no_spaces():
    sentences = ["水位上升了3.5米。", "他问：“为什么？”", "没有人知道！"]
    assert split_sentences("".join(sentences)) == sentences


def test_line_break_keeps_a_heading_apart():
    assert split_sentences("2 Methods\nWe read the gauge.\n\n") == ["2 Methods", "We read the gauge."]


@pytest.mark.parametrize("unit", [".", "A. ", " ", ".)", "et al. ", "a"])
def test_long_repetition_loses_nothing(unit):
    text = unit * 50_000
    assert "".join(split_sentences(text)).replace(" ", "") == text.replace(" ", "")


@settings(derandomize=True, deadline=None, database=None)
@given(st.text("aAl1 .?\n)”。潮²[]"))
def test_sentences_are_substrings_that_cover_the_text(text):
    sentences = split_sentences(text)
    assert all(sentence and sentence == sentence.strip() and sentence in text for sentence in sentences)
    assert "".join("".join(sentences).split()) == "".join(text.split())


@pytest.mark.parametrize(
    "sentence",
    [
        "The tide rises twice a day along the northern shore.",
        "Most of the gauges (n = 12) survived the second winter.¹²",
        "Figure 2 shows that the water rose in every harbour.",
        "我们沿着海岸设置了十二个水位计。",
    ],
)
def test_whole_prose_is_quotable(sentence):
    assert is_quotable(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "",
        "It rises.",
        "The tide rises " + "and falls " * 50 + "again.",
        "along the northern shore, where the fishermen work.",
        "The tide rises twice a day along the northern",
        "Turing, 2020) found that the tide rises twice a day.",
        "North 12.5 13.1 17.9 south 11.0 12.2 15.3 east 9.1 mean 12.0 of all.",
        "Then h = a + b holds for each of the waves in the sum.",
        "Ada Lovelace, Alan Turing, Mary Somerville and Emmy Noether.",
        "3 Measuring the Height of the Tide in Northern Harbours",
        "Figure 2: The height of the water in every harbour.",
        "The difference was below \ufffd5 metres in every harbour.",
        "水位上升了。",
    ],
)
def test_anything_else_is_not(sentence):
    assert not is_quotable(sentence)
