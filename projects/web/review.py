from django.http import HttpResponse
from django.views.decorators.http import require_POST

from projects.access import COMMENT, EDIT, access_project, access_suggestion
from projects.actions.comments import add_comment
from projects.actions.suggestions import accept_suggestion, reject_suggestion
from projects.web.forms import CommentForm
from projects.web.http import SignedInRequest, done, valid


@require_POST
def new_comment(request: SignedInRequest, project_id: int) -> HttpResponse:
    project = access_project(request.user, project_id, COMMENT)
    data = valid(CommentForm(request.POST)).cleaned_data
    add_comment(project=project, node_id=data["node"], body=data["body"], by=request.user)
    return done(request, project)


@require_POST
def accept(request: SignedInRequest, suggestion_id: int) -> HttpResponse:
    suggestion = access_suggestion(request.user, suggestion_id, EDIT)
    accept_suggestion(suggestion=suggestion, by=request.user)
    return done(request, suggestion.project)


@require_POST
def reject(request: SignedInRequest, suggestion_id: int) -> HttpResponse:
    suggestion = access_suggestion(request.user, suggestion_id, EDIT)
    reject_suggestion(suggestion=suggestion, by=request.user)
    return done(request, suggestion.project)
