from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from agents.access import access_guidance
from agents.actions import adopt_guidance, drop_guidance
from agents.models import Guidance
from projects.access import access_lab
from projects.api.base import Endpoint, page_of


class GuidanceSerializer(serializers.ModelSerializer[Guidance]):
    class Meta:
        model = Guidance
        fields = [
            "id",
            "run",
            "prompt",
            "text",
            "previous",
            "model",
            "score_before",
            "score_after",
            "is_kept",
            "is_adopted",
        ]


class Versions(Endpoint):
    @extend_schema(responses=page_of(GuidanceSerializer))
    def get(self, request: Request, lab_id: int) -> Response:
        return self.page(access_lab(self.user, lab_id).guidance.all(), GuidanceSerializer)


class Adoption(Endpoint):
    @extend_schema(request=None, responses=GuidanceSerializer)
    def post(self, request: Request, guidance_id: int) -> Response:
        guidance = access_guidance(self.user, guidance_id)
        adopt_guidance(guidance=guidance, by=self.user)
        return Response(GuidanceSerializer(guidance).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, guidance_id: int) -> Response:
        drop_guidance(guidance=access_guidance(self.user, guidance_id))
        return Response(status=204)
