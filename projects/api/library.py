from typing import Any

from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from projects.access import EDIT, access_import, access_lab, papers_of
from projects.api.base import Endpoint, page_of
from retrieval.ingest import start_import
from retrieval.models import Import, Paper
from retrieval.search import search


class UploadSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(allow_empty_file=True)


class ImportSerializer(serializers.ModelSerializer[Import]):
    papers: Any = serializers.PrimaryKeyRelatedField(many=True, read_only=True, pk_field=serializers.UUIDField())

    class Meta:
        model = Import
        fields = ["id", "name", "status", "error", "added", "merged", "warnings", "papers"]


class PaperSerializer(serializers.ModelSerializer[Paper]):
    class Meta:
        model = Paper
        fields = ["id", "title", "authors", "year", "venue", "doi", "arxiv_id", "url", "page_count"]

    def to_representation(self, instance: Paper) -> dict[str, Any]:
        return {name: None if value == "" else value for name, value in super().to_representation(instance).items()}


class SearchSerializer(serializers.Serializer[Any]):
    q = serializers.CharField(max_length=4000, allow_blank=True)
    limit = serializers.IntegerField(min_value=1, max_value=1000, default=10)


class HitSerializer(serializers.Serializer[Any]):
    paper = PaperSerializer(source="passage.paper")
    page = serializers.IntegerField(source="passage.page", allow_null=True)
    section = serializers.CharField(source="passage.section")
    text = serializers.CharField(source="passage.text")
    score = serializers.FloatField()


class Imports(Endpoint):
    @extend_schema(responses=page_of(ImportSerializer))
    def get(self, request: Request, lab_id: int) -> Response:
        return self.page(access_lab(self.user, lab_id).library.imports.prefetch_related("papers"), ImportSerializer)

    @extend_schema(request={"multipart/form-data": UploadSerializer}, responses={201: ImportSerializer})
    def post(self, request: Request, lab_id: int) -> Response:
        lab = access_lab(self.user, lab_id, EDIT)
        job = start_import(library=lab.library, upload=self.body(UploadSerializer)["file"])
        return Response(ImportSerializer(job).data, status=201)


class OneImport(Endpoint):
    @extend_schema(responses=ImportSerializer)
    def get(self, request: Request, import_id: int) -> Response:
        return Response(ImportSerializer(access_import(self.user, import_id)).data)


class Papers(Endpoint):
    @extend_schema(responses=page_of(PaperSerializer))
    def get(self, request: Request, lab_id: int) -> Response:
        return self.page(papers_of(access_lab(self.user, lab_id)), PaperSerializer)


class Search(Endpoint):
    @extend_schema(
        parameters=[SearchSerializer], responses=inline_serializer("Hits", {"results": HitSerializer(many=True)})
    )
    def get(self, request: Request, lab_id: int) -> Response:
        lab = access_lab(self.user, lab_id)
        query = self.query(SearchSerializer)
        hits = search(query["q"], libraries=lab.library_ids(), limit=query["limit"])
        return Response({"results": HitSerializer(hits, many=True).data})
