from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from projects.access import COMMENT, EDIT, access_project, access_suggestion
from projects.actions.authors import Author
from projects.actions.comments import add_comment
from projects.actions.suggestions import accept_suggestion, reject_suggestion, suggest
from projects.api.base import Endpoint, page_of
from projects.api.plans import PatchSerializer
from projects.history import History
from projects.models import Comment, Suggestion
from projects.plan.operations import parse_patch
from projects.review import carry


class NewSuggestionSerializer(PatchSerializer):
    reason = serializers.CharField(max_length=Comment.MAX_LENGTH, allow_blank=True, default="")


class SuggestionFilterSerializer(serializers.Serializer[Any]):
    status = serializers.ChoiceField(Suggestion.Status.choices, required=False)


class SuggestionSerializer(serializers.ModelSerializer[Suggestion]):
    decided_by = serializers.CharField(allow_null=True)
    revision = serializers.IntegerField(source="revision.number", allow_null=True, default=None)
    stale = serializers.SerializerMethodField(help_text="Why an open suggestion no longer applies.")

    class Meta:
        model = Suggestion
        fields = [
            *("id", "project", "status", "stale", "base", "ops", "reason", "priority"),
            *("author_name", "model", "run_id", "decided_by", "revision", "created_at"),
        ]

    def get_stale(self, suggestion: Suggestion) -> str | None:
        history = self.context.get("history") or History(suggestion.project)
        if not suggestion.is_open or suggestion.base > history.project.head:
            return None
        return carry(suggestion, history)[2] or None


class CommentSerializer(serializers.ModelSerializer[Comment]):
    node = serializers.CharField(max_length=64)
    body = serializers.CharField(max_length=Comment.MAX_LENGTH)

    class Meta:
        model = Comment
        fields = ["id", "node", "node_title", "body", "author_name", "created_at"]
        read_only_fields = ["node_title", "author_name"]


class Suggestions(Endpoint):
    @extend_schema(parameters=[SuggestionFilterSerializer], responses=page_of(SuggestionSerializer))
    def get(self, request: Request, project_id: int) -> Response:
        project = access_project(self.user, project_id)
        rows = project.suggestions.filter(**self.query(SuggestionFilterSerializer))
        rows = rows.select_related("decided_by", "revision").defer("revision__document", "revision__ops")
        return self.page(rows, SuggestionSerializer, history=History(project))

    @extend_schema(request=NewSuggestionSerializer, responses={201: SuggestionSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        project = access_project(self.user, project_id, COMMENT)
        body = self.body(NewSuggestionSerializer)
        patch, author = parse_patch(body["ops"]), Author.person(self.user)
        suggestion = suggest(project=project, patch=patch, base=body["base"], reason=body["reason"], author=author)
        return Response(SuggestionSerializer(suggestion).data, status=201)


class OneSuggestion(Endpoint):
    @extend_schema(responses=SuggestionSerializer)
    def get(self, request: Request, suggestion_id: int) -> Response:
        return Response(SuggestionSerializer(access_suggestion(self.user, suggestion_id)).data)


class Accept(Endpoint):
    @extend_schema(request=None, responses=SuggestionSerializer)
    def post(self, request: Request, suggestion_id: int) -> Response:
        suggestion = access_suggestion(self.user, suggestion_id, EDIT)
        accept_suggestion(suggestion=suggestion, by=self.user)
        return Response(SuggestionSerializer(suggestion).data)


class Reject(Endpoint):
    @extend_schema(request=None, responses=SuggestionSerializer)
    def post(self, request: Request, suggestion_id: int) -> Response:
        suggestion = access_suggestion(self.user, suggestion_id, EDIT)
        reject_suggestion(suggestion=suggestion, by=self.user)
        return Response(SuggestionSerializer(suggestion).data)


class Comments(Endpoint):
    @extend_schema(responses=page_of(CommentSerializer))
    def get(self, request: Request, project_id: int) -> Response:
        return self.page(access_project(self.user, project_id).comments.select_related("node"), CommentSerializer)

    @extend_schema(request=CommentSerializer, responses={201: CommentSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        project = access_project(self.user, project_id, COMMENT)
        body = self.body(CommentSerializer)
        comment = add_comment(project=project, node_id=body["node"], body=body["body"], by=self.user)
        return Response(CommentSerializer(comment).data, status=201)
