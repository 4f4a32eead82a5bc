from contextlib import suppress

import pytest
from django.utils import timezone

from agents.actions import cancel_run
from agents.journal import Journal
from agents.models import Run
from agents.stages.critics import CRITICS
from jobs.leases import requeue_overdue
from tests.agents.conftest import run_on
from tests.conftest import api_as, patch_as, work
from tests.loopback import Response
from tests.samples import edit
from tests.scripted import fault, marks
from tests.threads import all_at_once

pytestmark = pytest.mark.django_db(transaction=True)


class Killed(BaseException):
    """Like kill -9, this gives the worker no chance to record anything."""


@pytest.mark.slow
def test_a_run_killed_before_every_write_still_ends_whole_and_pays_once(blank_project, model, monkeypatch, settings):
    settings.LABMAP_MODEL_CONCURRENCY = 1
    model.script["logic"] = lambda call: {"faults": [fault("1.1", action="retitle", title=f"Version {call.number}")]}
    model.script["evaluate"] = lambda call: marks(70 if "Version 1" in call.prompt else 60)
    commit, survived = Journal.commit, set()

    def die_once_at_each_key(journal, key, kind, write):
        def write_then_die():
            value = write()
            if key not in survived:
                survived.add(key)
                raise Killed
            return value

        return commit(journal, key, kind, write_then_die)

    monkeypatch.setattr(Journal, "commit", die_once_at_each_key)
    with pytest.raises(Killed):
        run_on(blank_project)
    while Run.objects.get().is_active:
        Run.objects.update(due_at=timezone.now())
        requeue_overdue()
        with suppress(Killed):
            work()

    run = Run.objects.get()
    assert (run.status, survived) == ("done", set(run.journal.values_list("key", flat=True)))
    assert len(model.calls) == run.calls.values("key").distinct().count() == 24
    assert (
        blank_project.revisions.count(),
        len(blank_project.latest().plan.nodes),
        blank_project.suggestions.count(),
    ) == (12, 18, 1)


def test_a_failed_run_resumes_on_what_it_had_read_whatever_changed_since(blank_project, owner, model):
    model.script["expand"] = Response({"error": {"message": "Bad key sk-scripted-key"}}, 401)
    run = run_on(blank_project)
    assert run.status == "failed"
    assert run.error.endswith("answered 401: Bad key [key]. Check the API key.")

    phase = blank_project.latest().plan.children(None)[0]
    patch_as(owner, blank_project, edit(phase.id, title="Renamed by hand"))
    del model.script["expand"]
    assert api_as(owner).post(f"/api/v1/runs/{run.pk}/resume/").json()["status"] == "queued"
    work()
    assert Run.objects.get().status == "done"
    assert (model.counts["gaps"], model.counts["phases"]) == (1, 1)
    assert not any("Renamed by hand" in prompt for prompt in model.prompts("expand"))
    assert blank_project.suggestions.get().patch[0].node.parent == phase.id


def test_unusable_replies_fail_the_run_and_a_resume_asks_afresh(blank_project, owner, model):
    model.script["gaps"] = "I would rather chat."
    run = run_on(blank_project)
    assert "no usable reply to the gaps prompt in 3 tries: the reply is not JSON" in run.error
    assert blank_project.latest().plan.nodes == ()
    del model.script["gaps"]
    api_as(owner).post(f"/api/v1/runs/{run.pk}/resume/")
    work()
    assert Run.objects.get().status == "done"


def test_a_cancelled_run_writes_nothing_more(blank_project, model):
    def cancel_meanwhile(call):
        cancel_run(run=Run.objects.get())
        return model.least(call)

    model.script["phases"] = cancel_meanwhile
    assert run_on(blank_project).status == "cancelled"
    assert blank_project.latest().plan.children(None) == []
    assert model.calls[-1].name == "phases"


def test_a_project_has_one_writing_run_at_a_time(project, owner):
    clients = [api_as(owner) for _ in range(5)]
    url = f"/api/v1/projects/{project.pk}/runs/"
    codes = all_at_once(lambda client: client.post(url, {"kind": "plan"}).status_code, clients)
    assert sorted(codes) == [201, 409, 409, 409, 409]
    assert clients[0].post(url, {"kind": "review"}).status_code == 201


def test_without_a_model_a_run_fails_and_invents_nothing(blank_project):
    assert run_on(blank_project).error.startswith("No model is configured.")
    assert blank_project.latest().number == 1


def test_a_run_cannot_be_resumed_once_a_later_one_has_drafted_the_plan(blank_project, owner, model):
    model.script["gaps"] = "no"
    failed = run_on(blank_project)
    del model.script["gaps"]
    run_on(blank_project)
    assert api_as(owner).post(f"/api/v1/runs/{failed.pk}/resume/").status_code == 409


def test_a_reply_that_arrives_after_a_cancellation_is_not_paid_for_again(blank_project, owner, model):
    model.script["phases"] = lambda call: cancel_run(run=Run.objects.get()) or model.least(call)
    api_as(owner).post(f"/api/v1/runs/{run_on(blank_project).pk}/resume/")
    work()
    assert (Run.objects.get().status, model.counts["phases"]) == ("done", 1)


def test_a_review_that_no_critic_answered_has_failed_and_can_be_resumed(project, owner, model):
    model.script = {critic.prompt: "no" for critic in CRITICS}
    run = run_on(project, "review")
    assert run.error.startswith("No critic gave a usable answer")
    model.script = {}
    api_as(owner).post(f"/api/v1/runs/{run.pk}/resume/")
    work()
    assert Run.objects.get().status == "done"
