import pytest

from projects.plan.errors import InvalidPlan
from projects.plan.nodes import Plan
from tests.samples import sample_plan, step


def parse(*nodes, **more):
    return Plan.parse({"question": "Why?", "nodes": list(nodes), **more})


def test_only_id_kind_and_title_are_needed():
    assert parse({"id": "g", "kind": "gap", "title": "A gap"}).dump() == {
        "format": 1,
        "question": "Why?",
        "brief": {"background": "", "constraints": "", "start": None, "end": None},
        "nodes": [
            {
                **{"id": "g", "kind": "gap", "parent": None, "title": "A gap", "body": "", "fields": {}},
                **{"addresses": [], "depends_on": [], "locked": False, "origin": {}, "evidence": []},
            }
        ],
    }


def test_labels_follow_the_tree_and_count_past_nine():
    plan = parse(*(step(f"c{n}", "p") for n in range(1, 12)), step("p"), step("leaf", "c10"))
    assert (plan.labels["p"], plan.labels["c11"], plan.labels["leaf"]) == ("1", "1.11", "1.10.1")
    assert list(sample_plan().labels.values()) == ["G1", "H1", "E1", "1", "1.1", "1.2", "1.3", "2"]


@pytest.mark.parametrize(
    ("nodes", "cause"),
    [
        ([step("a"), step("a")], "2 nodes have the id 'a'"),
        ([step("a", "nowhere")], "'nowhere' in parent"),
        ([step("a", depends_on=["nowhere"])], "'nowhere' in depends_on"),
        ([step("a", "b"), step("b", "a")], "inside itself"),
        ([step("a"), {"id": "g", "kind": "gap", "title": "Gap", "parent": "a"}], "only steps nest"),
        ([step("a", addresses=["g"]), {"id": "g", "kind": "gap", "title": "Gap"}], "cannot address the gap"),
        ([step("s0"), *(step(f"s{n + 1}", f"s{n}") for n in range(12))], "more than 12 levels"),
        ([step("a", title=" ")], "title: must not be empty"),
        ([step("a", title="a\x00b")], "U\\+0000"),
        ([step("a", body="\ud800")], "nodes.0.body"),
        ([step("a b")], "nodes.0.id"),
        ([step("a", colour="red")], "nodes.0.colour"),
        ([step("a", fields={"method": "x"})], "a step has no field 'method'"),
        ([step("a", fields={"weeks": "two"})], "field 'weeks'"),
        ([step("a", fields={"weeks": -1})], "field 'weeks'"),
        ([step("a", fields={"weeks": float("nan")})], "field 'weeks'"),
        ([step("a", fields={"weeks": True})], "field 'weeks'"),
        ([step("a", fields={"status": "paused"})], "field 'status'"),
        ([step("a", fields={"owner": "Olga"})], "field 'owner'"),
    ],
)
def test_a_broken_plan_is_refused_with_its_cause(nodes, cause):
    with pytest.raises(InvalidPlan, match=cause):
        parse(*nodes)


def test_a_later_format_is_refused():
    with pytest.raises(InvalidPlan, match=r"plan\.format"):
        parse(format=2)


def test_a_brief_cannot_end_before_it_starts():
    with pytest.raises(InvalidPlan, match="before the start"):
        parse(brief={"start": "2027-02-01", "end": "2027-01-01"})
