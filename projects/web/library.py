"""The library page."""

from typing import Any
from uuid import UUID

from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from jobs.models import ACTIVE, Status
from projects.access import EDIT, access_import, access_lab, access_sighting, papers_of, rights_in
from projects.actions.library import adopt_sighting, fetch_papers, import_files, try_import_again
from projects.models import Lab
from projects.sources import sources_of
from projects.web.http import SignedInRequest, done, valid
from retrieval.filters import PaperFilter, commonest_tags
from retrieval.forms import ManyFilesField
from retrieval.models import Reembedding
from retrieval.search import search

PAGE_SIZE = 30
RECENT_IMPORTS = 8


class SearchForm(PaperFilter):
    q = forms.CharField(required=False, max_length=4000)


class IdentifiersForm(forms.Form):
    identifiers = forms.CharField(max_length=20_000)


class UploadForm(forms.Form):
    uploads = ManyFilesField(label="Files")


@require_GET
@never_cache
def library(request: SignedInRequest, lab_id: int) -> HttpResponse:
    """With `part`, only what changes as imports go on."""
    lab = access_lab(request.user, lab_id)
    context = {"lab": lab, "can": rights_in(request.user, lab.pk), **_papers(request, lab), **_work(lab)}
    context["may_look_up"] = bool(sources_of(lab))
    return render(request, "library/_parts.html" if "part" in request.GET else "library/page.html", context)


@require_GET
def imports(request: SignedInRequest, lab_id: int) -> HttpResponse:
    lab = access_lab(request.user, lab_id)
    page = Paginator(lab.library.imports.all(), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "library/imports.html", {"lab": lab, "can": rights_in(request.user, lab.pk), "page": page})


@require_POST
def upload(request: SignedInRequest, lab_id: int) -> HttpResponse:
    lab = access_lab(request.user, lab_id, EDIT)
    import_files(lab=lab, uploads=valid(UploadForm(request.POST, request.FILES)).cleaned_data["uploads"])
    return done(request, reverse("library", args=[lab.pk]))


@require_POST
def fetch(request: SignedInRequest, lab_id: int) -> HttpResponse:
    lab = access_lab(request.user, lab_id, EDIT)
    fetch_papers(lab=lab, text=valid(IdentifiersForm(request.POST)).cleaned_data["identifiers"])
    return done(request, reverse("library", args=[lab.pk]))


@require_POST
def adopt(request: SignedInRequest, sighting_id: UUID) -> HttpResponse:
    sighting = access_sighting(request.user, sighting_id, EDIT)
    adopt_sighting(sighting=sighting)
    return render(request, "library/_adopt.html", {"sighting": sighting})


@require_POST
def retry(request: SignedInRequest, import_id: int) -> HttpResponse:
    job = access_import(request.user, import_id, EDIT)
    try_import_again(job=job)
    return done(request, reverse("library", args=[job.library.lab.pk]))


def _papers(request: SignedInRequest, lab: Lab) -> dict[str, Any]:
    form, papers = SearchForm(request.GET), papers_of(lab)
    form.is_valid()  # a faulty filter is shown with its error, and the others still apply
    chosen, query = form.narrow(papers), form.cleaned_data.get("q", "")
    context = {"form": form, "query": query, "tags": commonest_tags(papers), "is_filtered": chosen is not None}
    if query:
        return context | {"results": search(query, libraries=lab.library_ids(), papers=chosen, limit=PAGE_SIZE)}
    listed = (papers if chosen is None else chosen).select_related("library").defer("abstract")
    return context | {"page": Paginator(listed, PAGE_SIZE).get_page(request.GET.get("page"))}


def _work(lab: Lab) -> dict[str, Any]:
    jobs = lab.library.imports
    waiting = jobs.filter(status=Status.QUEUED).count()
    # What is being read now comes first, however many files were dropped after it.
    shown = [
        *jobs.filter(status=Status.RUNNING),
        *jobs.exclude(status__in=ACTIVE).order_by("-finished_at")[:RECENT_IMPORTS],
    ]
    reembeddings = Reembedding.objects.filter(library__in=lab.library_ids()).exclude(status=Status.DONE)
    return {"imports": shown, "waiting": waiting, "reembeddings": reembeddings.select_related("library")}
