from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.db import transaction

from agents.models import Run
from jobs.models import ACTIVE, Status
from projects.actions.patches import lock_project
from projects.errors import Busy, Refused
from projects.live.announce import announce
from projects.models import Project, User
from projects.sources import refusal_of


@transaction.atomic
def start_run(*, project: Project, kind: str, depth: str, sources: Sequence[str] | None = None, by: User | None) -> Run:
    project, sources = lock_project(project), sources or ()
    for name in sources:
        if refusal := refusal_of(name, project.lab):
            raise Refused(refusal)
    if kind == Run.Kind.REVIEW and not project.latest().plan.nodes:
        raise Refused("The plan is empty, so there is nothing to review.")
    _refuse_a_second(project, kind)
    run = Run(
        project=project,
        kind=kind,
        depth=depth,
        sources=list(dict.fromkeys(sources)),
        started_by=by,
        model=settings.LABMAP_MODEL,
    )
    run.enqueue()
    return run


@transaction.atomic
def cancel_run(*, run: Run) -> None:
    """The worker can write nothing from here on. What the run has committed stays."""
    if not run.lock().is_active:
        raise Busy(f"This run is already {run.status}.")
    run.end(Status.CANCELLED)


@transaction.atomic
def resume_run(*, run: Run) -> None:
    """Go on from the journal, repeating no call that was answered."""
    if run.lock().status not in {Status.FAILED, Status.CANCELLED}:
        raise Busy(f"This run is {run.status}. Only one that failed or was cancelled can be resumed.")
    project = lock_project(run.project)
    _refuse_a_second(project, run.kind)
    if run.kind == Run.Kind.PLAN and project.runs.filter(kind=run.kind, pk__gt=run.pk).exists():
        raise Busy("A later run has taken this one's place. Start a new run instead.")
    run.enqueue()


def announce_run(job: Run, **_: Any) -> None:
    announce(job.project_id, "run", run=job.pk)


def _refuse_a_second(project: Project, kind: str) -> None:
    if project.runs.filter(kind=kind, status__in=ACTIVE).exists():
        raise Busy(f"This project already has a {kind} run under way. Wait for it, or cancel it.")
