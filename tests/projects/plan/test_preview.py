from hypothesis import given
from hypothesis import strategies as st

from projects.plan.diff import diff_words
from projects.plan.operations import parse_patch
from projects.plan.preview import preview
from tests.samples import add, edit, sample_plan, step

TEXT = st.text("ab 珊瑚.\n", max_size=30)


@given(TEXT, TEXT)
def test_a_diff_holds_both_texts_whole(old, new):
    spans = diff_words(old, new)
    assert "".join(span.text for span in spans if span.change != "inserted") == old
    assert "".join(span.text for span in spans if span.change != "deleted") == new


def test_a_rewritten_phrase_is_one_change():
    assert diff_words("Count the young corals daily", "Count all settled larvae daily") == [
        ("same", "Count "),
        ("deleted", "the young corals"),
        ("inserted", "all settled larvae"),
        ("same", " daily"),
    ]


def test_a_preview_shows_everything_that_accepting_would_do():
    ops = [
        edit("e1", fields={"controls": "Cool water"}),
        add(step("x", "b", fields={"weeks": 2})),
        {"op": "move", "id": "a3", "after": None},
        {"op": "remove", "id": "a1"},
    ]
    changes = {change.heading: change.lines for change in preview(sample_plan(), parse_patch(ops))}
    assert set(changes) == {
        "Change E1",
        "Add step 2.1",
        "Move 1.3 to the start of “Step a”",
        "Remove 1.1",
        "Change 1.2",
    }
    assert changes["Change E1"][0].spans == [("deleted", "Still"), ("inserted", "Cool"), ("same", " water")]
    assert changes["Change 1.2"][0].spans == [("deleted", "Step a1")]


def test_a_long_rewrite_is_shown_whole_between_its_common_ends():
    spans = diff_words("Start " + "甲乙丙" * 3000 + " end", "Start " + "丙甲乙" * 3000 + " end")
    assert [span.change for span in spans] == ["same", "deleted", "inserted", "same"]
