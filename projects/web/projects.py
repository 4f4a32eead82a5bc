"""The project page, and the parts of it that are fetched again as they change."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from jobs.models import Status
from projects.access import EDIT, access_import, access_lab, access_project, papers_of, rights_in
from projects.actions.authors import Author
from projects.actions.projects import add_seeds, create_project, dismiss_seed_import
from projects.exports import FORMATS
from projects.models import Project, User
from projects.plan.document import Document, Entry
from projects.review import Review, Waiting
from projects.sources import with_retractions
from projects.web.forms import ProjectForm, SeedsForm
from projects.web.http import SignedInRequest, done, valid

RECENT_PAPERS = 30
RECENT_REVISIONS = 50


@dataclass(frozen=True)
class Row:
    """A node on the page, with the review that hangs on it."""

    entry: Entry
    waiting: list[Waiting]
    comment_count: int


@require_http_methods(["GET", "POST"])
def new_project(request: SignedInRequest, lab_id: int) -> HttpResponse:
    lab = access_lab(request.user, lab_id, EDIT)
    data = (request.POST, request.FILES) if request.method == "POST" else ()
    form = ProjectForm(*data, papers=papers_of(lab))
    if form.is_valid():
        with transaction.atomic():
            project = create_project(
                lab=lab,
                plan=form.plan(),
                author=Author.person(request.user),
                seeds_only=form.cleaned_data["seeds_only"],
            )
            add_seeds(project=project, uploads=form.cleaned_data["uploads"], papers=form.cleaned_data["papers"])
        return redirect(project)
    return render(request, "projects/new.html", {"lab": lab, "form": form, "papers": papers_of(lab)[:RECENT_PAPERS]})


@require_GET
@never_cache
def project(request: SignedInRequest, project_id: int) -> HttpResponse:
    project = access_project(request.user, project_id)
    context = {**_workspace(project, request.user), **_seeds(project), "formats": FORMATS}
    return render(request, "projects/page.html", context)


@require_GET
@never_cache
def workspace(request: SignedInRequest, project_id: int) -> HttpResponse:
    project = access_project(request.user, project_id)
    return render(request, "projects/_workspace.html", _workspace(project, request.user))


@require_GET
@never_cache
def seeds(request: SignedInRequest, project_id: int) -> HttpResponse:
    project = access_project(request.user, project_id)
    return render(request, "projects/_seeds.html", {**_seeds(project), "can": rights_in(request.user, project.lab_id)})


@require_POST
def new_seeds(request: SignedInRequest, project_id: int) -> HttpResponse:
    project = access_project(request.user, project_id, EDIT)
    form = valid(SeedsForm(request.POST, request.FILES, papers=papers_of(project.lab)))
    add_seeds(project=project, uploads=form.cleaned_data["uploads"], papers=form.cleaned_data["papers"])
    return done(request, project)


@require_POST
def dismiss_seed(request: SignedInRequest, project_id: int, import_id: int) -> HttpResponse:
    project = access_project(request.user, project_id, EDIT)
    dismiss_seed_import(project=project, job=access_import(request.user, import_id))
    return done(request, project)


def _workspace(project: Project, user: User) -> dict[str, Any]:
    review = Review(project)
    document = Document(with_retractions(review.history.head, project.lab))
    waiting = defaultdict(list)
    for item in review.waiting:
        waiting[item.node_id].append(item)
    counts = {thread.node_id: len(thread.comments) for thread in review.threads}
    sections = [
        (section, [Row(entry, waiting[entry.node.id], counts.get(entry.node.id, 0)) for entry in section.entries])
        for section in document.sections
    ]
    checksums = {item.checksum for node in document.plan.nodes for item in node.evidence if item.checksum}
    outside = [
        item.paper.id for node in document.plan.nodes for item in node.evidence if item.verified and not item.checksum
    ]
    sightings = project.lab.library.sightings.filter(pk__in=outside).select_related("adoption") if outside else []
    revisions = project.revisions.filter(number__lte=project.head).defer("document", "ops", "changes")
    return {
        "project": project,
        "lab": project.lab,
        "can": rights_in(user, project.lab_id),
        "document": document,
        "sections": sections,
        "review": review,
        "sightings": {str(sighting.pk): sighting for sighting in sightings},
        "files": dict(papers_of(project.lab).filter(checksum__in=checksums).values_list("checksum", "pk")),
        "revisions": revisions.select_related("accepted_by")[:RECENT_REVISIONS],
    }


def _seeds(project: Project) -> dict[str, Any]:
    # Imports first: one that ends between the two queries is then shown twice for a moment, not missed.
    imports = list(project.seed_imports.exclude(status=Status.DONE).order_by("pk"))
    papers = project.seeds().exclude(imports__in=[job for job in imports if job.is_active]).order_by("created_at")
    return {
        "project": project,
        "seed_imports": imports,
        "seed_papers": papers[:RECENT_PAPERS],
        "more_seeds": papers[RECENT_PAPERS:].count(),
    }
