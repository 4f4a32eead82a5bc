import pytest
from hypothesis import given
from hypothesis import strategies as st

from projects.plan.errors import Conflict, InvalidPlan
from projects.plan.nodes import Plan
from projects.plan.operations import dump_patch, parse_patch
from projects.plan.patch import apply_patch
from projects.plan.rebase import rebase
from projects.plan.values import Origin
from tests.samples import add, edit, sample_plan, step

PERSON = Origin(by="person", name="Olga")
MODEL = Origin(by="model", name="scripted")


def patched(*ops, plan=None, author=PERSON):
    return apply_patch(plan or sample_plan(), parse_patch(ops), author=author)


def under(plan, parent):
    return [node.id for node in plan.children(parent)]


def move(key, **placing):
    return {"op": "move", "id": key, **placing}


def remove(key):
    return {"op": "remove", "id": key}


@pytest.mark.parametrize(
    ("placing", "order"),
    [({}, "a1 a2 a3 new"), ({"after": None}, "new a1 a2 a3"), ({"after": "a1"}, "a1 new a2 a3")],
)
def test_a_node_goes_last_first_or_after_a_sibling(placing, order):
    plan = patched(add(step("new", "a"), **placing))
    assert under(plan, "a") == order.split()
    assert [node.id for node in plan.nodes] == list(plan.labels)


def test_storage_keeps_apart_no_anchor_and_a_null_one():
    ops = [add(step("x")), add(step("y"), after=None), move("a3"), move("a2", parent=None), edit("a", body="")]
    assert patched(*dump_patch(parse_patch(ops))) == patched(*ops)


def test_the_server_chooses_an_id_where_the_client_does_not():
    assert patched(add({"kind": "gap", "title": "New"})).nodes[-1].id.startswith("g")


def test_a_move_takes_the_subtree_along():
    plan = patched(move("a", parent="b"))
    assert [plan.labels[key] for key in ("b", "a", "a3")] == ["1", "1.1", "1.1.3"]


def test_a_move_without_a_parent_stays_among_its_siblings():
    assert under(patched(move("a1", after="a2")), "a") == ["a2", "a1", "a3"]


def test_remove_takes_the_subtree_and_the_links_into_it():
    plan = patched(edit("b", depends_on=["a2"]), remove("a"), remove("e1"))
    assert [node.id for node in plan.nodes] == ["g1", "h1", "b"]
    assert plan.by_id["b"].depends_on == plan.by_id["b"].addresses == ()


def test_fields_merge_and_null_deletes():
    plan = patched(edit("e1", fields={"method": "Count", "controls": None}))
    assert plan.by_id["e1"].fields == {"metrics": "Share settled", "method": "Count"}
    assert "controls" not in plan.by_id["e1"].origin


def test_the_brief_is_patched_key_by_key():
    first = patched({"op": "brief", "set": {"background": "Reefs", "start": "2027-01-04"}})
    plan = patched({"op": "brief", "set": {"question": "Why?", "start": None}}, plan=first)
    assert (plan.question, plan.brief.background, plan.brief.start) == ("Why?", "Reefs", None)


def test_an_operation_may_name_a_node_that_a_later_one_adds():
    assert patched(add(step("x", depends_on=["y"])), add(step("y"))).by_id["x"].depends_on == ("y",)


@pytest.mark.parametrize(
    ("ops", "cause"),
    [
        ([edit("nowhere", title="x")], "no node 'nowhere'"),
        ([edit("a", kind="gap")], "set.kind"),
        ([edit("a", origin={})], "set.origin"),
        ([edit("a", title=None)], "set.title"),
        ([edit("g1", fields={"weeks": 2})], "a gap has no field 'weeks'"),
        ([add(step("a1"))], "'a1' is taken"),
        ([remove("b"), add(step("b"))], "never passes"),
        ([add(step("x"), after="a1")], "under another parent"),
        ([move("a", parent="a2")], "inside itself"),
        ([move("a1", after="a1")], "after itself"),
        ([{"op": "rename"}], "ops.0"),
    ],
)
def test_an_unsound_patch_is_refused(ops, cause):
    with pytest.raises(InvalidPlan, match=cause):
        patched(*ops)


def test_origins_are_kept_per_field_and_cannot_be_claimed():
    node = step("x", body="Why", fields={"weeks": 2}, origin={"title": {"by": "person", "name": "Forged"}})
    plan = patched(edit("x", title="Mine", body="Why"), plan=patched(add(node), author=MODEL))
    edited = Origin(by="model-edited", name="Olga", model="scripted")
    assert plan.by_id["x"].origin == {"title": edited, "body": MODEL, "weeks": MODEL}


def test_a_second_edit_still_shows_the_models_part():
    plan = patched(edit("x", title="Mine"), plan=patched(add(step("x")), author=MODEL))
    plan = patched(edit("x", title="Ours"), plan=plan, author=Origin(by="person", name="Tariq"))
    assert plan.by_id["x"].origin["title"] == Origin(by="model-edited", name="Tariq", model="scripted")


@pytest.mark.parametrize(("change", "support"), [({"title": "New"}, "unchecked"), ({"locked": True}, "supports")])
def test_support_lapses_when_the_claim_changes(change, support):
    plan = patched(edit("g1", evidence=[{"paper": {"title": "P"}, "quote": "So it is.", "support": "supports"}]))
    assert patched(edit("g1", **change), plan=plan).by_id["g1"].evidence[0].support == support


def carried(mine, theirs):
    base = sample_plan()
    head = patched(*theirs)
    moved = {op["id"] for op in theirs if op["op"] == "move"}
    return apply_patch(head, rebase(parse_patch(mine), base=base, head=head, moved=moved))


def test_different_fields_of_one_node_do_not_conflict():
    plan = carried([edit("e1", fields={"method": "Mine"})], [edit("e1", title="Theirs", fields={"data": "Theirs"})])
    assert (plan.by_id["e1"].title, plan.by_id["e1"].fields["method"]) == ("Theirs", "Mine")


def test_an_edit_follows_a_node_that_moved():
    assert carried([edit("a1", title="Mine")], [move("a1", parent="b")]).children("b")[0].title == "Mine"


@pytest.mark.parametrize("theirs", [remove("a2"), move("a2", parent="b")])
def test_a_lost_anchor_gives_way_to_the_sibling_before_it(theirs):
    assert under(carried([add(step("x", "a"), after="a2")], [theirs]), "a") == ["a1", "x", "a3"]


@pytest.mark.parametrize(
    ("mine", "theirs", "reason"),
    [
        (edit("a", title="Mine"), edit("a", title="Theirs"), "“title” of “Theirs” has changed"),
        (edit("e1", fields={"controls": "Mine"}), edit("e1", fields={"controls": None}), "“controls”"),
        (edit("a1", title="Mine"), remove("a"), "“Step a1” has been removed"),
        (add(step("x", "a")), remove("a"), "has been removed"),
        (edit("g1", evidence=[{"paper": {}, "quote": "So.", "support": "supports"}]), edit("g1", title="No"), "judged"),
        (add(step("x")), add(step("x")), "is taken"),
        (remove("a"), edit("a3", body="Work"), "or a step under it"),
        (remove("a"), add(step("x", "a1")), "or a step under it"),
        (move("a1", after="a2"), move("a1", after="a3"), "has been moved"),
        (move("a", parent="b"), move("b", parent="a1"), "inside itself"),
        (
            {"op": "brief", "set": {"question": "A?"}},
            {"op": "brief", "set": {"question": "B?"}},
            "question has changed",
        ),
    ],
)
def test_a_conflict_says_what_changed(mine, theirs, reason):
    with pytest.raises(Conflict, match=reason):
        carried([mine], [theirs])


IDS = st.sampled_from(["a", "a1", "a2", "a3", "b", "x", "y", "e1"])
PLACING = st.fixed_dictionaries({}, optional={"after": st.none() | IDS})
OPERATIONS = st.one_of(
    st.builds(lambda key, parent, placing: add(step(key, parent), **placing), IDS, st.none() | IDS, PLACING),
    st.builds(lambda key, parent, placing: move(key, parent=parent, **placing), IDS, st.none() | IDS, PLACING),
    st.builds(lambda key, links: edit(key, depends_on=links), IDS, st.lists(IDS, max_size=2)),
    st.builds(remove, IDS),
)


@given(st.lists(st.tuples(st.lists(OPERATIONS, min_size=1, max_size=2), st.integers(0, 3)), max_size=25))
def test_any_sequence_of_patches_on_any_bases_keeps_a_valid_plan(patches):
    history = [sample_plan()]
    for ops, lag in patches:
        before = history[-1].dump()
        try:
            patch = rebase(parse_patch(ops), base=history[max(-len(history), -1 - lag)], head=history[-1])
        except (InvalidPlan, Conflict):
            assert history[-1].dump() == before
            continue
        plan = apply_patch(history[-1], patch, author=PERSON)
        assert Plan.parse(plan.dump()).dump() == plan.dump()
        assert set(plan.labels) == set(plan.by_id)
        history.append(plan)
