from dataclasses import replace

import pytest

from retrieval.sentences import is_quotable, split_sentences
from tests.pdfs import HEIGHT, Text, column, front_matter
from tests.retrieval.readers.pdf.prose import GAUGES, TIDES, WINDS, texts

OPENING = "The oldest of the gauges stands at the mouth of the river, where it has measured the height of the water for"


def left(text, y=100, **options):
    return column(text, y=y, characters=46, **options)


def right(text, y=100, **options):
    return column(text, x=310, y=y, characters=46, **options)


def lines(*printed, y=100):
    return [Text(text, y=y + 12 * row) for row, text in enumerate(printed)]


def test_each_paragraph_is_a_block_on_its_page(read_pages):
    paper = read_pages([*front_matter(), *column(f"{TIDES}\n{GAUGES}", y=200)], column(WINDS))
    assert [(block.page, block.text) for block in paper.blocks] == [(1, TIDES), (1, GAUGES), (2, WINDS)]


@pytest.mark.parametrize(
    "drawing_order", [lambda line: line.x, lambda line: -line.x, lambda line: line.y], ids=["left", "right", "rows"]
)
def test_columns_are_read_from_the_left_however_they_are_drawn(read_pages, drawing_order):
    assert texts(read_pages(sorted([*left(TIDES), *right(GAUGES)], key=drawing_order))) == [TIDES, GAUGES]


def test_column_under_a_picture_comes_before_its_taller_neighbour(read_pages):
    page = [*column(WINDS), *right(GAUGES, y=200), *left(TIDES, y=236)]
    assert texts(read_pages(page)) == [WINDS, TIDES, GAUGES]


def test_centred_line_does_not_take_the_top_of_a_column_with_it(read_pages):
    page = [Text("In memory of a pilot", x=250, y=75), Text("Background", y=104), *left(TIDES, y=124), *right(GAUGES)]
    assert texts(read_pages(page)) == ["In memory of a pilot", "Background", TIDES, GAUGES]


def test_columns_that_start_afresh_lower_down_are_read_last(read_pages):
    page = [*left(TIDES), *right(GAUGES), *left(WINDS, y=300), *right(TIDES, y=300)]
    assert texts(read_pages(page)) == [TIDES, GAUGES, WINDS, TIDES]


@pytest.mark.parametrize(
    "rest", ["more than ninety years without a single fault.", "Trinity House ever since it was built."]
)
def test_sentence_survives_a_footnote_a_column_break_and_a_caption(read_pages, rest):
    footnote, caption = "The keepers were paid by the town.", "Figure 1: The gauges and the river."
    page = [
        *left(f"{TIDES}\n{OPENING} the engineers and pilots of"),
        *left(footnote, y=400, size=8),
        *right(caption, size=9),
        *right(f"{rest} {WINDS}", y=130),
    ]
    whole = f"{OPENING} the engineers and pilots of {rest} {WINDS}"
    assert texts(read_pages(page)) == [TIDES, whole, footnote, caption]


def test_text_is_not_joined_across_a_formula(read_pages):
    before, after = f"{TIDES} Its height at any hour of the day is given by the sum", "where each term is one wave."
    page = [*column(before), Text("h = a + b + c", x=250, y=150), *column(after, y=175)]
    assert texts(read_pages(page)) == [before, after]


def test_end_of_a_sentence_from_the_page_before_is_not_quotable(read_pages):
    paper = read_pages(
        column(f"{OPENING} the pilots, who were told in a letter sent from the capital that the engineers of"),
        column(f"Trinity House would soon replace it with a better one. {WINDS}"),
    )
    assert [is_quotable(sentence) for sentence in split_sentences(texts(paper)[1])] == [False, True, True]


def test_hyphenation_is_mended(read_pages):
    page = lines("The height of the water was mea-", "sured each day with a state-of-", "the-art gauge in the harbour.")
    assert texts(read_pages(page)) == [
        "The height of the water was measured each day with a state-of-the-art gauge in the harbour."
    ]


def test_running_heads_and_page_numbers_are_dropped(read_pages):
    pages = [
        [Text(f"Lovelace and Turing, page {number}", y=40), *column(text), Text(str(number), x=290, y=720)]
        for number, text in enumerate([TIDES, GAUGES, WINDS], 1)
    ]
    assert texts(read_pages(*pages)) == [TIDES, GAUGES, WINDS]


def test_double_spaced_manuscript_loses_its_line_numbers(read_pages):
    prose = [replace(line, y=100 + 24 * row) for row, line in enumerate(column(f"{TIDES} {GAUGES} {WINDS}"))]
    page = [each for number, line in enumerate(prose, 98) for each in (Text(str(number), x=25, y=line.y), line)]
    assert texts(read_pages(page)) == [f"{TIDES} {GAUGES} {WINDS}"]


def test_numbers_in_a_table_are_kept(read_pages):
    rows = [(Text(str(row), y=200 + 12 * row), Text("metres", x=150, y=200 + 12 * row)) for row in range(1, 7)]
    paper = read_pages([*column(TIDES), *(cell for row in rows for cell in row)])
    assert "5 metres 6 metres" in " ".join(texts(paper))


def test_watermark_is_dropped(read_pages):
    assert texts(read_pages([*column(TIDES), Text("DRAFT COPY", x=150, y=300, size=60, degrees=45)])) == [TIDES]


def test_page_set_sideways_is_read(read_pages):
    page = [replace(line, x=line.y, y=HEIGHT - line.x, degrees=90) for line in column(f"{TIDES}\n{GAUGES}")]
    assert texts(read_pages(page)) == [TIDES, GAUGES]


def test_raised_citation_does_not_become_part_of_a_word(read_pages):
    page = [Text("The tide rises", size=10), Text("12", x=120.5, y=96, size=7), Text("twice a day.", x=132)]
    assert texts(read_pages(page)) == ["The tide rises¹² twice a day."]


def test_accent_drawn_apart_joins_its_letter(read_pages):
    page = [Text("Muller kept the records."), Text("¨", x=69.5)]
    assert texts(read_pages(page)) == ["Müller kept the records."]


def test_drop_capital_joins_its_word(read_pages):
    page = [Text("T", y=124, size=36), *column(TIDES[1:], x=83, characters=80)]
    assert texts(read_pages(page)) == [TIDES]


def test_blocks_know_their_section(read_pages):
    paper = read_pages(
        [Text("1 Introduction"), *column(TIDES, y=120), Text("2 Our gauges", y=200, bold=True), *column(GAUGES, y=220)],
        column(WINDS),
    )
    sections = {block.text: block.section for block in paper.blocks}
    assert [sections[text] for text in (TIDES, GAUGES, WINDS)] == ["1 Introduction", "2 Our gauges", "2 Our gauges"]


def test_chinese_is_joined_without_spaces(read_pages):
    page = [
        Text("内海潮汐的长期变化研究", size=18),
        Text("欧阳明，李华", y=130, size=12),
        *lines(
            "我们沿着海岸设置了十二个水位计，并且连续三年每小时",
            "记录一次读数。第二年冬天有两个水位计被风暴摧毁。",
            y=180,
        ),
    ]
    paper = read_pages(page)
    assert paper.title == "内海潮汐的长期变化研究"
    assert [(author.family, author.given) for author in paper.authors] == [("欧阳", "明"), ("李", "华")]
    assert texts(paper) == [
        "我们沿着海岸设置了十二个水位计，并且连续三年每小时记录一次读数。第二年冬天有两个水位计被风暴摧毁。"
    ]
