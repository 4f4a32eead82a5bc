from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from projects.access import access_project
from projects.actions.exports import request_export
from projects.exports.download import attachment
from projects.history import History
from projects.web.http import SignedInRequest, valid


class RevisionForm(forms.Form):
    revision = forms.IntegerField(required=False, min_value=1)


@require_GET
@never_cache
def export(request: SignedInRequest, project_id: int, format: str) -> HttpResponse:
    project = access_project(request.user, project_id)
    revision = History(project).revision(valid(RevisionForm(request.GET)).cleaned_data["revision"] or project.head)
    if content := request_export(revision=revision, format=format):
        return attachment(content, revision, format)
    # Asking again for the same revision, since a plan that is still growing would never be caught up with.
    again = f"{request.path}?revision={revision.number}"
    response = render(request, "exports/waiting.html", {"project": project, "lab": project.lab}, status=202)
    response["Location"], response["Refresh"] = again, f"1; url={again}"
    return response
