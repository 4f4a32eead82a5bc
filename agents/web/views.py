"""The run console, which the project page loads as a fragment."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from agents.access import access_run
from agents.actions import cancel_run, resume_run, start_run
from agents.depths import DEPTHS
from agents.models import Run
from projects.access import EDIT, access_project, rights_in
from projects.sources import sources_of
from projects.web.http import SignedInRequest, done, valid
from retrieval.sources import SOURCE_NAMES

RECENT_RUNS = 50


class RunForm(forms.ModelForm[Run]):
    sources = forms.MultipleChoiceField(choices=[(name, name) for name in SOURCE_NAMES], required=False)

    class Meta:
        model = Run
        fields = ["kind", "depth"]


@require_GET
@never_cache
def console(request: SignedInRequest, project_id: int) -> HttpResponse:
    project = access_project(request.user, project_id)
    run = project.runs.first()
    context = {
        "project": project,
        "can": rights_in(request.user, project.lab_id),
        "run": run,
        "usage": run and run.usage(),
        "depths": DEPTHS,
        "sources": sources_of(project.lab),
        "earlier": project.runs.defer("report")[1:RECENT_RUNS],
        "has_nodes": project.node_records.exists(),
    }
    return render(request, "runs/_console.html", context)


@require_GET
@never_cache
def run_page(request: SignedInRequest, run_id: int) -> HttpResponse:
    run = access_run(request.user, run_id)
    lab = run.project.lab
    context = {"lab": lab, "run": run, "usage": run.usage(), "can": rights_in(request.user, lab.pk)}
    return render(request, "runs/_record.html" if "part" in request.GET else "runs/page.html", context)


@require_POST
def new_run(request: SignedInRequest, project_id: int) -> HttpResponse:
    project = access_project(request.user, project_id, EDIT)
    start_run(project=project, by=request.user, **valid(RunForm(request.POST)).cleaned_data)
    return done(request, project)


@require_POST
def cancel(request: SignedInRequest, run_id: int) -> HttpResponse:
    run = access_run(request.user, run_id, EDIT)
    cancel_run(run=run)
    return done(request, run.project)


@require_POST
def resume(request: SignedInRequest, run_id: int) -> HttpResponse:
    run = access_run(request.user, run_id, EDIT)
    resume_run(run=run)
    return done(request, run.project)
