from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from projects.access import EDIT, access_project
from projects.actions.authors import Author
from projects.actions.exports import request_export
from projects.actions.patches import commit_patch
from projects.api.base import Endpoint, page_of
from projects.exports.download import attachment
from projects.history import History
from projects.models import Revision
from projects.plan.notices import notices_of
from projects.plan.operations import parse_patch
from projects.sources import with_retractions


class WhichRevisionSerializer(serializers.Serializer[Any]):
    revision = serializers.IntegerField(required=False, min_value=1, help_text="The latest, unless given.")


class PatchSerializer(serializers.Serializer[Any]):
    base = serializers.IntegerField()
    ops = serializers.ListField(child=serializers.DictField())


class RevisionSerializer(serializers.ModelSerializer[Revision]):
    revision = serializers.IntegerField(source="number")
    accepted_by = serializers.CharField(allow_null=True)

    class Meta:
        model = Revision
        fields = ["revision", "author_name", "model", "run_id", "accepted_by", "summary", "changes", "created_at"]


class RevisionEndpoint(Endpoint):
    def revision(self, project_id: int) -> Revision:
        project = access_project(self.user, project_id)
        return History(project).revision(self.query(WhichRevisionSerializer).get("revision", project.head))


class ThePlan(RevisionEndpoint):
    @extend_schema(parameters=[WhichRevisionSerializer], responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, project_id: int) -> Response:
        revision = self.revision(project_id)
        plan = with_retractions(revision.plan, revision.project.lab)
        notices = notices_of(plan)
        return Response({**plan.dump(), "revision": revision.number} | ({"notices": notices} if notices else {}))


class Exports(RevisionEndpoint):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)  # "Accept: application/pdf" is no error

    @extend_schema(parameters=[WhichRevisionSerializer], responses={200: OpenApiTypes.BINARY, 202: OpenApiTypes.OBJECT})
    def get(self, request: Request, project_id: int, extension: str) -> HttpResponse:
        revision = self.revision(project_id)
        if content := request_export(revision=revision, format=extension):
            return attachment(content, revision, extension)
        headers = {"Location": f"{request.path}?revision={revision.number}", "Retry-After": "1"}
        return Response({"status": "rendering", "revision": revision.number}, status=202, headers=headers)


class Patches(Endpoint):
    @extend_schema(request=PatchSerializer, responses={201: RevisionSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        project = access_project(self.user, project_id, EDIT)
        body = self.body(PatchSerializer)
        revision = commit_patch(project, parse_patch(body["ops"]), base=body["base"], author=Author.person(self.user))
        return Response(RevisionSerializer(revision).data, status=201)


class Revisions(Endpoint):
    @extend_schema(responses=page_of(RevisionSerializer))
    def get(self, request: Request, project_id: int) -> Response:
        revisions = access_project(self.user, project_id).revisions.defer("document", "ops")
        return self.page(revisions.select_related("accepted_by"), RevisionSerializer)
