import pytest

from projects.actions.authors import Author
from projects.actions.proposals import commit_proposals, suggest_proposals
from projects.actions.suggestions import accept_suggestion, reject_suggestion, suggest
from projects.errors import AlreadyDecided
from projects.models import Revision, Suggestion
from projects.plan.errors import Conflict, InvalidPlan
from projects.plan.operations import parse_patch
from projects.plan.proposals import Proposal
from projects.review import Review
from tests.conftest import patch_as
from tests.samples import add, edit, step
from tests.threads import all_at_once

CRITIC = Author("Logic critic", model="scripted", run_id=1)


@pytest.fixture
def suggestion(project):
    return suggest(
        project=project, patch=parse_patch([edit("a1", title="Better")]), base=1, reason="Vague", author=CRITIC
    )


def test_accepting_credits_the_author_and_names_who_accepted(suggestion, teammate):
    revision = accept_suggestion(suggestion=suggestion, by=teammate)
    assert (revision.author_name, revision.accepted_by, revision.run_id) == ("Logic critic", teammate, 1)
    assert revision.document["nodes"][4]["origin"]["title"] == {
        "by": "model",
        "name": "scripted",
        "accepted_by": "Tariq",
    }


def test_a_suggestion_still_applies_after_unrelated_changes(project, suggestion, owner):
    patch_as(owner, project, edit("a1", body="Notes"), {"op": "remove", "id": "b"})
    node = accept_suggestion(suggestion=suggestion, by=owner).plan.by_id["a1"]
    assert (node.title, node.body) == ("Better", "Notes")


def test_a_stale_suggestion_says_why_and_can_only_be_rejected(project, suggestion, owner):
    patch_as(owner, project, edit("a1", title="Mine"))
    project.refresh_from_db()
    assert Review(project).waiting[0].stale == "The field “title” of “Mine” has changed."
    with pytest.raises(Conflict):
        accept_suggestion(suggestion=suggestion, by=owner)
    reject_suggestion(suggestion=suggestion, by=owner)
    assert Review(project).waiting == []


@pytest.mark.parametrize("first", [accept_suggestion, reject_suggestion])
def test_second_decision_changes_nothing(project, suggestion, owner, first):
    first(suggestion=Suggestion.objects.get(), by=owner)
    head = project.latest().number
    with pytest.raises(AlreadyDecided, match="Olga has already"):
        accept_suggestion(suggestion=suggestion, by=owner)
    assert project.latest().number == head


def test_a_suggestion_that_was_never_sound_is_refused(project):
    with pytest.raises(InvalidPlan):
        suggest(project=project, patch=parse_patch([edit("nowhere", title="x")]), base=1, reason="", author=CRITIC)


@pytest.mark.django_db(transaction=True)
def test_simultaneous_accepts_apply_it_once(project, suggestion, owner):
    results = all_at_once(lambda _: accept_suggestion(suggestion=Suggestion.objects.get(), by=owner), range(20))
    assert sorted(type(result).__name__ for result in results) == [AlreadyDecided.__name__] * 19 + [Revision.__name__]
    assert project.latest().number == 2


def proposal(*ops):
    return Proposal(agent="Logic critic", reason="Because", ops=parse_patch(ops))


def propose(project, *ops, author=CRITIC, base=None):
    base = base or project.latest().number
    return commit_proposals(project=project, proposals=[proposal(*ops)], base=base, author=author, summary="")


@pytest.fixture
def drafted(project):
    """The project, with a phase and two steps that run 1 made."""
    propose(project, add(step("p")), add(step("p1", "p")), add(step("p2", "p")))
    return project


def test_a_run_changes_its_own_untouched_nodes(drafted):
    outcome = propose(drafted, edit("p1", title="Better"), {"op": "remove", "id": "p2"})
    assert (outcome.revision.plan.by_id["p1"].title, outcome.suggestions) == ("Better", [])


@pytest.mark.parametrize(
    ("persons", "agents"),
    [
        (None, edit("a1", title="Someone else's")),
        (None, add(step("x", "a"))),
        (None, {"op": "move", "id": "p1", "parent": "a"}),
        (None, {"op": "brief", "set": {"question": "Another?"}}),
        (edit("p1", body="Mine"), edit("p1", title="Another field")),
        (edit("p1", locked=True), edit("p1", title="Locked")),
        (edit("p1", body="Mine"), {"op": "remove", "id": "p"}),
        (edit("p1", body="Mine"), {"op": "move", "id": "p", "after": None}),
        (edit("b", depends_on=["p2"]), {"op": "remove", "id": "p2"}),
    ],
)
def test_on_anything_else_a_run_suggests(drafted, owner, persons, agents):
    if persons:
        patch_as(owner, drafted, persons)
    outcome = propose(drafted, agents)
    assert outcome.revision is None
    assert [suggestion.author_name for suggestion in outcome.suggestions] == ["Logic critic"]


def test_a_later_run_only_suggests_on_an_earlier_runs_nodes(drafted):
    assert propose(drafted, edit("p1", title="x"), author=Author("Reviser", model="m", run_id=2)).revision is None


def test_a_change_that_conflicts_with_a_persons_becomes_a_suggestion(drafted, owner):
    patch_as(owner, drafted, edit("p1", title="Mine"))
    assert len(propose(drafted, edit("p1", title="The agent's"), base=2).suggestions) == 1
    assert drafted.latest().plan.by_id["p1"].title == "Mine"


def test_accepting_takes_a_node_out_of_the_runs_hands(drafted, owner):
    [waiting] = suggest_proposals(project=drafted, proposals=[(2, proposal(edit("p1", title="x")))], author=CRITIC)
    accept_suggestion(suggestion=waiting, by=owner)
    assert propose(drafted, edit("p1", title="y")).revision is None


def test_what_the_team_rejected_is_not_suggested_again(project, owner):
    [first] = propose(project, add({"kind": "step", "parent": "a", "title": "Calibrate"})).suggestions
    reject_suggestion(suggestion=first, by=owner)
    assert propose(project, add({"kind": "step", "parent": "a", "title": "Calibrate"})).suggestions == []
