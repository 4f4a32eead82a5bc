from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from projects.access import EDIT, access_lab, access_project, papers_of
from projects.actions.authors import Author
from projects.actions.projects import add_seeds, create_project
from projects.api.base import Endpoint, page_of
from projects.api.library import ImportSerializer, PaperSerializer
from projects.errors import Refused
from projects.models import Lab, Project
from projects.plan.nodes import Plan
from retrieval.models import Paper


class ProjectSerializer(serializers.ModelSerializer[Project]):
    revision = serializers.IntegerField(source="head")

    class Meta:
        model = Project
        fields = ["id", "lab", "question", "revision", "seeds_only", "created_at", "updated_at"]


class NewProjectSerializer(serializers.Serializer[Any]):
    question = serializers.CharField(required=False, help_text="May be left out where `plan` has one.")
    brief = serializers.DictField(required=False, allow_null=True)
    papers = serializers.ListField(child=serializers.UUIDField(), default=list)
    seeds_only = serializers.BooleanField(default=False)
    plan = serializers.DictField(required=False, allow_null=True)


class NewSeedsSerializer(serializers.Serializer[Any]):
    file = serializers.ListField(child=serializers.FileField(allow_empty_file=True), default=list)
    papers = serializers.ListField(child=serializers.UUIDField(), default=list)


class SeedsSerializer(serializers.Serializer[Project]):
    papers = PaperSerializer(source="seeds", many=True)
    imports = ImportSerializer(source="seed_imports", many=True)


class Projects(Endpoint):
    @extend_schema(responses=page_of(ProjectSerializer))
    def get(self, request: Request, lab_id: int) -> Response:
        return self.page(access_lab(self.user, lab_id).projects.all(), ProjectSerializer)

    @extend_schema(request=NewProjectSerializer, responses={201: ProjectSerializer})
    def post(self, request: Request, lab_id: int) -> Response:
        lab = access_lab(self.user, lab_id, EDIT)
        body = self.body(NewProjectSerializer)
        plan = Plan.parse((body.get("plan") or {}) | ({"question": body["question"]} if "question" in body else {}))
        plan = Plan.parse(plan.dump() | {"brief": plan.dump()["brief"] | (body.get("brief") or {})})
        with transaction.atomic():
            project = create_project(lab=lab, plan=plan, author=Author.person(self.user), seeds_only=body["seeds_only"])
            add_seeds(project=project, papers=_papers(lab, body["papers"]))
        return Response(ProjectSerializer(project).data, status=201)


class OneProject(Endpoint):
    @extend_schema(responses=ProjectSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        return Response(ProjectSerializer(access_project(self.user, project_id)).data)


class Seeds(Endpoint):
    @extend_schema(responses=SeedsSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        return Response(SeedsSerializer(access_project(self.user, project_id)).data)

    @extend_schema(request=NewSeedsSerializer, responses={201: SeedsSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        project = access_project(self.user, project_id, EDIT)
        body = self.body(NewSeedsSerializer)
        add_seeds(project=project, uploads=body["file"], papers=_papers(project.lab, body["papers"]))
        return Response(SeedsSerializer(project).data, status=201)


def _papers(lab: Lab, ids: Collection[UUID]) -> Collection[Paper]:
    papers = papers_of(lab).in_bulk(ids)
    if missing := [str(pk) for pk in ids if pk not in papers]:
        raise Refused(f"These papers are not in the lab's library: {', '.join(missing)}.")
    return papers.values()
