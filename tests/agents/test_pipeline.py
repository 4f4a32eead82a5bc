import pytest
from django.core.files.base import ContentFile

from agents.depths import DEPTHS
from projects.actions.projects import add_seeds
from projects.plan.nodes import FIELDS, Kind
from retrieval.models import Passage
from tests.agents.conftest import console_of, run_on
from tests.conftest import import_file, patch_as
from tests.samples import GLACIER, add, edit, glacier_pdf, step
from tests.scripted import fault, marks
from tests.surveys import survey_script

pytestmark = pytest.mark.django_db(transaction=True)

RETITLE = {"faults": [fault("1.1", action="retitle", title="Calibrate the flume")]}


def score_by_title(better, worse):
    return lambda call: marks(better if "Calibrate the flume" in call.prompt else worse)


def titles(project):
    return [node.title for node in project.latest().plan.nodes]


def test_a_run_passes_every_stage_and_the_plan_grows_as_it_goes(seeded, model):
    run = run_on(seeded)
    assert (run.status, run.error) == ("done", "")
    stages = [event.stage for event in run.events.filter(level="stage")]
    assert (
        " ".join(stages)
        == "papers survey report gaps hypotheses experiments draft knowledge critics revise evaluate citations suggest"
    )
    plan = seeded.latest().plan
    assert [len(plan.of_kind(kind)) for kind in Kind] == [2, 2, 2, 12]
    assert all(set(node.fields) == set(FIELDS[Kind.EXPERIMENT]) for node in plan.of_kind(Kind.EXPERIMENT))
    assert {(origin.by, origin.name) for node in plan.nodes for origin in node.origin.values()} == {
        ("model", "scripted")
    }
    sizes = [len(revision.plan.nodes) for revision in seeded.revisions.order_by("number")]
    assert sizes == [0, 2, 3, 4, 5, 6, 10, 12, 14, 16, 18, 18]
    assert run.usage() | {"seconds": 0} == {
        "cost": None,
        "seconds": 0,
        "calls": (n := len(model.calls)),
        "prompt_tokens": 100 * n,
        "completion_tokens": 20 * n,
    }


def test_every_quotation_is_copied_from_a_stored_passage(seeded, model):
    model.script |= dict.fromkeys(["skills", "knowledge"], lambda call: model.fill(call.schema, "", bound="maxItems"))
    run_on(seeded)
    nodes = [node for node in seeded.latest().plan.nodes if node.evidence]
    assert {node.kind for node in nodes} == {Kind.GAP, Kind.HYPOTHESIS, Kind.STEP}
    for item in (item for node in nodes for item in node.evidence):
        passage = Passage.objects.get(paper=item.paper.id, page=item.page, text__contains=item.quote)
        assert (item.verified, item.checksum) == (True, passage.paper.checksum)


def test_an_invented_citation_is_turned_down_and_asked_again(seeded, model):
    invented = {"gaps": [{"evidence": ["S99"], "title": f"Gap {n}", "why_it_matters": "Much."} for n in (1, 2)]}
    model.script["gaps"] = lambda call: invented if call.number == 1 else model.least(call)
    assert run_on(seeded).status == "done"
    assert "'S99' is not one of" in model.prompts("gaps")[1]
    assert "Gap 1" not in titles(seeded)


def test_an_empty_library_gives_no_citations_and_says_so(blank_project, model, outsider):
    import_file(outsider.memberships.get().lab.library, glacier_pdf())
    run = run_on(blank_project)
    assert (run.status, run.warnings()) == ("done", ["The library is empty, so this plan has no citations."])
    assert not any(node.evidence for node in blank_project.latest().plan.nodes)


def test_a_seed_is_always_shown_to_the_model_and_an_unrelated_paper_is_not(seeded, model):
    paper = import_file(seeded.lab.library, glacier_pdf()).papers.get()
    model.script["gaps"] = "no"
    run_on(seeded)
    add_seeds(project=seeded, papers=[paper])
    run_on(seeded)
    assert [GLACIER in prompt for prompt in model.prompts("gaps")] == [False] * 3 + [True] * 3


def test_a_seed_that_failed_is_named(seeded, model):
    add_seeds(project=seeded, uploads=[ContentFile(b"%PDF-1.7 cut", name="cut.pdf")])
    [warning] = run_on(seeded).warnings()
    assert warning.startswith("cut.pdf could not be read")


def test_the_starter_model_is_owned_up_to(blank_project, model, settings):
    settings.LABMAP_MODEL = "smollm2-135m-instruct"
    assert "too small for a usable plan" in run_on(blank_project).warnings()[0]


def test_an_improvement_is_committed_and_the_critics_look_once_more(blank_project, model):
    closing = {"faults": [fault("2.1", "Too vague.", action="retitle", title="Count settlers at 48 h")]}
    model.script |= {"logic": lambda call: RETITLE if call.number == 1 else closing, "evaluate": score_by_title(70, 60)}
    run = run_on(blank_project)
    assert "Calibrate the flume" in titles(blank_project)
    [waiting] = blank_project.suggestions.all()
    assert (waiting.author_name, waiting.reason, waiting.run_id) == ("Logic critic", "Too vague.", run.pk)
    assert "The logic earns 70." in model.prompts("logic")[1]


@pytest.mark.parametrize("evaluator", [score_by_title(50, 60), score_by_title(60, 60), "not JSON"])
def test_a_revision_not_shown_to_be_better_is_left_to_the_team(blank_project, model, evaluator):
    model.script |= {"logic": RETITLE, "evaluate": evaluator}
    assert run_on(blank_project).status == "done"
    assert "Calibrate the flume" not in titles(blank_project)
    assert blank_project.suggestions.count() == 1


def test_what_the_reviser_rejects_is_dropped_with_its_reason(blank_project, model):
    ruling = {"proposal": "P1", "reason": "It is calibrated already.", "decision": "reject"}
    model.script |= {"logic": RETITLE, "revise": {"rulings": [ruling]}}
    assert "rejected: It is calibrated already." in console_of(run_on(blank_project))
    assert not blank_project.suggestions.exists()


def test_rounds_stop_at_the_pass_mark(blank_project, model):
    model.script["logic"] = lambda call: {"faults": [fault("1.1", action="retitle", title=f"Version {call.number}")]}
    model.script["evaluate"] = lambda call: marks(
        80 if "Version 2" in call.prompt else 70 if "Version" in call.prompt else 60
    )
    run_on(blank_project, depth="standard")
    assert model.counts["revise"] == 2
    assert "Version 2" in titles(blank_project)


def test_a_failed_critic_is_shown_as_failed_and_the_others_are_heard(blank_project, model):
    model.script |= {"granularity": "{}", "logic": RETITLE}
    run = run_on(blank_project)
    assert (run.status, blank_project.suggestions.count()) == ("done", 1)
    assert run.warnings()[-1].startswith("Granularity critic failed.")
    assert "Granularity critic: nothing" not in console_of(run)


def test_a_persons_edit_during_a_run_is_never_overwritten(blank_project, owner, model):
    def edit_meanwhile(call):
        if call.number == 1:
            patch_as(
                owner, blank_project, edit(list(blank_project.latest().plan.descendants(None))[1].id, title="Mine")
            )
        return RETITLE if call.number == 1 else {"faults": []}

    model.script |= {"logic": edit_meanwhile, "evaluate": score_by_title(90, 60)}
    assert run_on(blank_project).status == "done"
    assert "Mine" in titles(blank_project)
    assert blank_project.suggestions.get().patch[0].set.title == "Calibrate the flume"


@pytest.mark.parametrize("kind", ["plan", "review"])
def test_running_again_neither_duplicates_nor_replaces(blank_project, model, kind):
    run_on(blank_project)
    before = blank_project.latest().number
    model.script |= {"logic": RETITLE, "evaluate": score_by_title(90, 60)}
    assert run_on(blank_project, kind).status == "done"
    assert (blank_project.latest().number, blank_project.suggestions.count()) == (before, 1)


def test_a_run_fills_in_what_a_plan_lacks(project, owner, model):
    patch_as(owner, project, {"op": "remove", "id": "e1"})
    run_on(project)
    assert [node.addresses for node in project.latest().plan.of_kind(Kind.EXPERIMENT)] == [("h1",)]
    assert not {"gaps", "hypothesis", "phases"} & set(model.counts)


@pytest.mark.parametrize("name", DEPTHS)
@pytest.mark.parametrize("bound", ["minItems", "maxItems"])
def test_each_depth_keeps_to_its_number_of_steps(blank_project, model, name, bound):
    model.script |= dict.fromkeys(["phases", "expand"], lambda call: model.fill(call.schema, "", bound=bound))
    assert run_on(blank_project, depth=name).status == "done"
    fewest, most = DEPTHS[name].steps
    assert fewest <= len(blank_project.latest().plan.of_kind(Kind.STEP)) <= most


def test_a_new_run_suggests_steps_for_phases_that_were_left_bare(blank_project, model):
    model.script["expand"] = "no"
    run_on(blank_project)
    del model.script["expand"]
    run_on(blank_project)
    assert [len(suggestion.patch) for suggestion in blank_project.suggestions.all()] == [2, 2, 2, 2]


def test_a_step_added_during_a_run_switches_no_stage_off(blank_project, owner, model):
    model.script["gaps"] = lambda call: patch_as(owner, blank_project, add(step("mine"))) and model.least(call)
    run_on(blank_project)
    assert len(blank_project.latest().plan.of_kind(Kind.STEP)) > 12


def test_an_experiment_for_a_hypothesis_that_was_reworded_meanwhile_is_only_suggested(project, owner, model):
    patch_as(owner, project, {"op": "remove", "id": "e1"})
    model.script["experiment"] = lambda call: patch_as(owner, project, edit("h1", title="Other")) and model.least(call)
    run_on(project)
    assert project.latest().plan.of_kind(Kind.EXPERIMENT) == []
    assert project.suggestions.filter(author_name="Experiment designer").exists()


def test_the_critics_never_leave_more_than_fifteen_suggestions_open(blank_project, model):
    run_on(blank_project, depth="standard")
    labels = (label for label in blank_project.latest().plan.labels.values() if "." in label)
    model.script["logic"] = lambda call: {
        "faults": [fault(next(labels), action="retitle", title="New") for _ in "abcde"]
    }
    for _ in range(4):
        run_on(blank_project, "review")
    assert blank_project.suggestions.count() == 15


def test_removing_an_experiment_during_drafting_does_not_cost_the_roadmap(blank_project, owner, model):
    def remove_meanwhile(call):
        patch_as(
            owner, blank_project, {"op": "remove", "id": blank_project.latest().plan.of_kind(Kind.EXPERIMENT)[1].id}
        )
        return {"phases": [phase | {"experiments": ["E1", "E2"]} for phase in model.least(call)["phases"]]}

    model.script["phases"] = remove_meanwhile
    run_on(blank_project)
    assert [len(phase.addresses) for phase in blank_project.latest().plan.children(None)] == [1] * 4


def test_running_again_does_not_suggest_steps_for_the_same_phase_twice(project, model):
    run_on(project)
    run_on(project)
    assert project.suggestions.filter(author_name="Roadmap drafter").count() == 1


@pytest.mark.parametrize("seeds_only", [True, False])
def test_seeds_are_read_by_every_stage_and_the_rest_only_if_the_project_wants(blank_project, paper, model, seeds_only):
    add_seeds(project=blank_project, uploads=[ContentFile(glacier_pdf(), name="ice.pdf")])
    blank_project.lab.projects.update(seeds_only=seeds_only)
    model.script |= {"subtasks": survey_script()["subtasks"], "gaps": "no"}
    run_on(blank_project)
    for prompt in (model.prompts("finding")[0], model.prompts("gaps")[0]):
        assert (GLACIER in prompt, paper.title in prompt) == (True, not seeds_only)
