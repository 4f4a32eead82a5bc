import json

import pytest

from agents.llm.replies import parse_reply
from agents.stages.critics import CRITICS, Advice, criticise
from agents.stages.handles import Nodes
from agents.stages.remedies import Drop
from projects.plan.nodes import Kind
from projects.plan.operations import parse_patch
from projects.plan.patch import apply_patch
from tests.samples import edit, sample_plan
from tests.scripted import fault

LOGIC, GRANULARITY, RIGOUR, NOVELTY, FEASIBILITY = CRITICS


def new(title):
    return {"title": title, "deliverable": "Something", "weeks": 1}


def outcome(critic, found):
    """The plan after the remedy, or None if the remedy was dropped."""
    plan = sample_plan()
    proposals = criticise(
        lambda it: parse_reply(json.dumps({"faults": [found]}), it.reply, it.schema), critic, plan, Advice()
    )
    return apply_patch(plan, proposals[0].ops) if proposals[0].ops else None


@pytest.mark.parametrize(
    ("critic", "found", "parent", "children"),
    [
        (LOGIC, fault("1.3", action="move_before", other="1.1"), "a", ["Step a3", "Step a1", "Step a2"]),
        (LOGIC, fault("2", action="move_after", other="1.1"), "a", ["Step a1", "Step b", "Step a2", "Step a3"]),
        (LOGIC, fault("1.3", action="move_under", other="2"), "b", ["Step a3"]),
        (LOGIC, fault("1", action="insert_after", step=new("Pilot")), None, ["Step a", "Pilot", "Step b"]),
        (GRANULARITY, fault("2", action="split", parts=[new("Fill"), new("Count")]), "b", ["Fill", "Count"]),
        (GRANULARITY, fault("1.1", action="remove"), "a", ["Step a2", "Step a3"]),
    ],
)
def test_code_writes_the_patch_for_a_remedy(critic, found, parent, children):
    assert [node.title for node in outcome(critic, found).children(parent)] == children


@pytest.mark.parametrize(
    "found", [fault("1.2", action="move_before", other="1.1"), fault("1.1", action="move_after", other="1.2")]
)
def test_a_step_stops_waiting_for_one_that_now_follows_it(found):
    assert outcome(LOGIC, found).by_id["a2"].depends_on == ()


def test_the_rigour_critic_rewrites_one_field():
    plan = outcome(RIGOUR, fault("E1", action="rewrite", field="controls", text="Still and flowing water"))
    assert plan.by_id["e1"].fields == {"controls": "Still and flowing water", "metrics": "Share settled"}


@pytest.mark.parametrize(
    ("critic", "found"),
    [
        (LOGIC, fault("1", action="move_under", other="1.1")),
        (LOGIC, fault("1.1", action="move_after", other="1.1")),
        (LOGIC, fault("1.2", action="move_after", other="1.1")),
        (LOGIC, fault("2", action="retitle", title="Step b")),
        (GRANULARITY, fault("2", action="split", parts=[new("Same"), new("same")])),
        (LOGIC, fault("1.1", action="wait_for", other="1.2")),
        (FEASIBILITY, fault("E1", action="remove")),
        (FEASIBILITY, fault("1.1", action="unchain")),
        (RIGOUR, fault("H1", action="rewrite", field="controls", text="A hypothesis has none")),
    ],
)
def test_a_remedy_that_is_impossible_or_changes_nothing_is_dropped(critic, found):
    assert outcome(critic, found) is None


def test_the_novelty_and_feasibility_critics_have_remedies_of_their_own():
    assert outcome(NOVELTY, fault("G1", action="retitle", title="Narrower")).by_id["g1"].title == "Narrower"
    assert outcome(FEASIBILITY, fault("2", action="reestimate", weeks=6)).by_id["b"].fields == {"weeks": 6}
    assert outcome(FEASIBILITY, fault("1.2", action="unchain")).by_id["a2"].depends_on == ()


def test_new_steps_take_their_place_in_the_chain_of_dependencies():
    plan = outcome(LOGIC, fault("1.1", action="insert_after", step=new("Pilot")))
    first, pilot, second, _ = plan.children("a")
    assert (pilot.depends_on, pilot.id in second.depends_on) == ((first.id,), True)
    fill, count = outcome(GRANULARITY, fault("2", action="split", parts=[new("Fill"), new("Count")])).children("b")
    assert count.depends_on == (fill.id,)
    assert outcome(LOGIC, fault("2", action="wait_for", other="1.3")).by_id["b"].depends_on == ("a3",)


def test_a_remedy_leaves_the_chain_of_dependencies_sound():
    assert outcome(LOGIC, fault("1.2", action="move_under", other="1.1")).by_id["a2"].depends_on == ()
    assert outcome(LOGIC, fault("1.3", action="carries_out", experiment="E1")).by_id["a3"].addresses == ("e1",)
    plan = apply_patch(sample_plan(), parse_patch([edit("a3", depends_on=["a2"])]))
    assert apply_patch(plan, Drop(action="remove").patch(plan.by_id["a2"], Nodes(plan, *Kind))).by_id[
        "a3"
    ].depends_on == ("a1",)
