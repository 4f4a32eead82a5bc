from hypothesis import given, settings
from hypothesis import strategies as st

from retrieval.passages import cut_passages, estimate_tokens
from retrieval.readers.records import Block


def cut(*paragraphs, limit, count_tokens=lambda text: len(text.split())):
    blocks = [Block(page=1, text=text) for text in paragraphs]
    return [passage.text for passage in cut_passages(blocks, count_tokens=count_tokens, limit=limit)]


def test_whole_sentences_fill_each_passage():
    assert cut("It rose. It fell. It rose once more.", limit=5) == ["It rose. It fell.", "It rose once more."]


def test_paragraphs_are_joined_by_a_line_break():
    assert cut("Methods", "We read it.", limit=10) == ["Methods\nWe read it."]


def test_passage_never_crosses_a_page_or_a_section():
    blocks = [
        Block(page=1, section="Methods", text="It rose."),
        Block(page=2, section="Methods", text="It fell."),
        Block(page=2, section="Results", text="It stayed."),
    ]
    assert cut_passages(blocks) == blocks


def test_only_an_overlong_sentence_is_split():
    assert cut("It rose. One two three four five. It fell.", limit=4) == [
        "It rose.",
        "One two three four",
        "five. It fell.",
    ]


def test_overlong_chinese_sentence_is_split_at_a_comma():
    assert cut("水位上升，然后下降了。", limit=8, count_tokens=len) == ["水位上升，", "然后下降了。"]


def test_estimate_counts_each_chinese_character_and_splits_long_words():
    assert estimate_tokens("水位上升") == 4
    assert estimate_tokens("immunohistochemistry") >= 4


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.text("aA1 .\n。潮", max_size=80), max_size=4), st.integers(1, 30))
def test_passages_fit_and_hold_the_text_exactly_once(paragraphs, limit):
    passages = cut(*paragraphs, limit=limit, count_tokens=estimate_tokens)
    assert all(0 < estimate_tokens(passage) <= limit for passage in passages)
    assert "".join("".join(passages).split()) == "".join("".join(paragraphs).split())
