from collections.abc import Sequence
from typing import Any

from django.db import transaction

from agents.budgets import OverBudget, check_budgets
from agents.endpoints import planner_name
from agents.llm.errors import ModelError
from agents.models import UNFINISHED, Guidance, Run
from jobs.models import Status
from projects.actions.patches import lock_project
from projects.errors import Busy, Refused
from projects.live.announce import announce
from projects.models import Lab, Project, User
from projects.sources import refusal_of


@transaction.atomic
def start_run(
    *, project: Project, kind: str, depth: str, by: User | None, sources: Sequence[str] | None = None, **options: Any
) -> Run:
    """`options` are the run's budgets, and the `node` and `request` of a review of one node."""
    project, sources = lock_project(project), list(dict.fromkeys(sources or ()))
    run = Run(project=project, kind=kind, depth=depth, sources=sources, started_by=by, model=planner_name(), **options)
    for name in sources:
        if refusal := refusal_of(name, project.lab):
            raise Refused(refusal)
    if bool(run.node) != bool(run.request) or (run.node and kind != Run.Kind.REVIEW):
        raise Refused("A node and a request go together, in a review.")
    if kind == Run.Kind.REVIEW:
        plan = project.latest().plan
        if run.node not in plan.by_id and (run.node or not plan.nodes):
            raise Refused(
                f"There is no node {run.node!r}." if run.node else "The plan is empty, so there is nothing to review."
            )
    _refuse_a_second(run)
    run.enqueue()
    return run


@transaction.atomic
def pause_run(*, run: Run) -> None:
    """Calls in flight are let finish, and their replies are kept."""
    if not run.lock().is_active:
        raise Busy(f"This run is already {run.status}.")
    run.end(Status.PAUSED)


@transaction.atomic
def cancel_run(*, run: Run) -> None:
    """The worker can write nothing from here on, and hangs up on its calls. What the run has committed stays."""
    if run.lock().status not in UNFINISHED:
        raise Busy(f"This run is already {run.status}.")
    run.end(Status.CANCELLED)


@transaction.atomic
def resume_run(*, run: Run, **budgets: float | None) -> None:
    """Go on from the journal, repeating no call that was answered, under new budgets where they are given."""
    if run.lock().status not in {Status.PAUSED, Status.FAILED, Status.CANCELLED}:
        raise Busy(f"This run is {run.status}. Only one that is paused, failed or cancelled can be resumed.")
    project = lock_project(run.project)
    _refuse_a_second(run)
    if run.kind == Run.Kind.PLAN and project.runs.filter(kind=run.kind, pk__gt=run.pk).exists():
        raise Busy("A later run has taken this one's place. Start a new run instead.")
    for name, value in budgets.items():
        setattr(run, name, value)
    try:
        check_budgets(run)
    except (OverBudget, ModelError) as error:
        raise Busy(error) from error
    run.enqueue()


@transaction.atomic
def adopt_guidance(*, guidance: Guidance, by: User) -> None:
    """The lab's later runs start from this version, in place of any other for the same prompt."""
    if not guidance.is_kept:
        raise Busy("This version was not kept, because the plan was not shown to be as good with it.")
    Lab.objects.select_for_update(no_key=True).get(pk=guidance.lab_id)
    Guidance.objects.filter(lab=guidance.lab_id, prompt=guidance.prompt).update(is_adopted=False)
    guidance.is_adopted, guidance.adopted_by = True, by
    guidance.save(update_fields=["is_adopted", "adopted_by"])


def drop_guidance(*, guidance: Guidance) -> None:
    guidance.is_adopted = False
    guidance.save(update_fields=["is_adopted"])


def announce_run(job: Run, **_: Any) -> None:
    announce(job.project_id, "run", run=job.pk)


def _refuse_a_second(run: Run) -> None:
    alike = run.project.runs.filter(kind=run.kind, node=run.node, request=run.request, status__in=UNFINISHED)
    if alike.exclude(pk=run.pk or 0).exists():
        raise Busy(f"This project already has such a {run.kind} run under way or paused. Wait for it, or cancel it.")
