import pytest
from django.db import transaction

from projects.actions.authors import Author
from projects.actions.projects import create_project
from projects.errors import Refused
from projects.plan.errors import Conflict, InvalidPlan
from projects.plan.nodes import Plan
from retrieval.models import Corpus
from tests.conftest import import_file, patch_as
from tests.samples import GLACIER, LIMITATION, add, edit, glacier_pdf, step
from tests.threads import all_at_once


def test_a_patch_stores_a_whole_numbered_revision_with_its_author(project, teammate):
    revision = patch_as(teammate, project, edit("g1", title="Sharper"))
    assert (revision.number, revision.user, revision.changes) == (2, teammate, {"g1": ["title"]})
    assert revision.document["nodes"][0]["origin"] == {"title": {"by": "person", "name": "Tariq"}}
    assert len(revision.plan.nodes) == 8
    assert project.revisions.get(number=1).plan.nodes[0].title == "Flow is untested"


def test_a_patch_applies_whole_or_not_at_all(project, owner):
    with pytest.raises(InvalidPlan):
        patch_as(owner, project, edit("g1", title="Sharper"), edit("nowhere", title="x"))
    assert project.latest().number == 1


def test_an_id_never_passes_to_another_node(project, owner):
    patch_as(owner, project, {"op": "remove", "id": "b"})
    with pytest.raises(InvalidPlan, match="belonged to a removed node"):
        patch_as(owner, project, add(step("b")))


def test_two_moves_of_one_node_conflict_but_a_neighbours_move_does_not(project, owner):
    patch_as(owner, project, {"op": "move", "id": "a1", "after": "a2"})
    patch_as(owner, project, {"op": "move", "id": "a2", "parent": "b"}, base=1)
    with pytest.raises(Conflict, match="has been moved"):
        patch_as(owner, project, {"op": "move", "id": "a1", "after": "a3"}, base=1)


def test_a_base_from_the_future_is_refused(project, owner):
    with pytest.raises(Refused, match="no revision 9"):
        patch_as(owner, project, edit("g1", title="x"), base=9)


def test_an_owner_must_be_a_member_and_gets_their_real_name(project, owner, teammate, outsider):
    revision = patch_as(owner, project, edit("a1", fields={"owner": {"id": str(teammate.pk), "name": "Anyone"}}))
    assert revision.plan.by_id["a1"].fields["owner"] == {"id": teammate.pk, "name": "Tariq"}
    with pytest.raises(Refused, match="not a member"):
        patch_as(owner, project, edit("a1", fields={"owner": {"id": outsider.pk}}))


def test_an_import_keeps_its_order_and_origins_and_marks_the_rest_unknown(lab, owner):
    nodes = [
        step("late", "root"),
        step("root", origin={"title": {"by": "model", "name": "m"}}),
        step("b"),
        step("c", "root"),
    ]
    project = create_project(lab=lab, plan=Plan.parse({"question": "Q", "nodes": nodes}), author=Author.person(owner))
    stored = project.latest().plan.nodes
    assert [(node.id, node.origin["title"].by) for node in stored] == [
        ("late", "unknown"),
        ("root", "model"),
        ("b", "unknown"),
        ("c", "unknown"),
    ]


def cite(user, project, paper, quote, **more):
    evidence = {"paper": {"id": str(paper.pk), "title": "A forged title"}, "quote": quote, "verified": True, **more}
    return patch_as(user, project, edit("g1", evidence=[evidence])).plan.by_id["g1"].evidence[0]


def test_a_real_quotation_is_verified_and_gets_the_librarys_reference(project, owner, paper):
    evidence = cite(owner, project, paper, LIMITATION.replace(" ", "\n", 1), verified=False)
    assert (evidence.verified, evidence.page, evidence.checksum) == (True, 2, paper.checksum)
    assert evidence.paper.title == "Warm Water and Coral Settlement"


@pytest.mark.parametrize(("quote", "page"), [("Corals love warmth.", 2), (LIMITATION, 1), ("ot test whether", 2)])
def test_an_invented_or_misplaced_quotation_is_never_verified(project, owner, paper, quote, page):
    assert not cite(owner, project, paper, quote, page=page).verified


def test_only_the_labs_own_library_and_corpora_verify(project, lab, owner):
    corpus = Corpus.objects.create(name="Ice", is_corpus=True)
    paper = import_file(corpus, glacier_pdf()).papers.get()
    assert not cite(owner, project, paper, GLACIER).verified
    lab.corpora.add(corpus)
    assert cite(owner, project, paper, GLACIER).verified


def test_a_quotation_outlives_its_paper(project, owner, paper):
    evidence = cite(owner, project, paper, LIMITATION)
    paper.delete()
    revision = patch_as(owner, project, edit("g1", locked=True, evidence=[evidence.model_dump()]))
    assert revision.plan.by_id["g1"].evidence == (evidence,)


@pytest.mark.django_db(transaction=True)
def test_simultaneous_edits_of_different_nodes_all_land(project, owner):
    base = patch_as(owner, project, *(add(step(f"n{n}")) for n in range(20))).number
    revisions = all_at_once(lambda n: patch_as(owner, project, edit(f"n{n}", title=f"Mine {n}"), base=base), range(20))
    assert sorted(revision.number for revision in revisions) == list(range(3, 23))
    assert [project.latest().plan.by_id[f"n{n}"].title for n in range(20)] == [f"Mine {n}" for n in range(20)]


@pytest.mark.django_db(transaction=True)
def test_of_simultaneous_edits_of_one_field_just_one_lands(project, owner):
    results = all_at_once(lambda n: patch_as(owner, project, edit("g1", title=f"Mine {n}"), base=1), range(8))
    assert sum(isinstance(result, Conflict) for result in results) == 7
    assert project.latest().number == 2


@pytest.mark.django_db(transaction=True)
def test_a_change_is_stored_even_when_it_cannot_be_announced(project, owner, settings):
    settings.CHANNEL_LAYERS = {
        "default": {**settings.CHANNEL_LAYERS["default"], "CONFIG": {"hosts": [("127.0.0.1", 1)]}}
    }
    with transaction.atomic():
        patch_as(owner, project, edit("g1", title="Kept"))
    assert project.latest().plan.by_id["g1"].title == "Kept"
