from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from projects.access import MANAGE, access_lab, labs_of
from projects.actions.invitations import accept_invitation, find_invitation, invite
from projects.actions.labs import allow_sources, create_lab
from projects.api.base import Endpoint, page_of
from projects.errors import Refused
from projects.models import Lab, Member, Role
from projects.sources import sources_of
from projects.web.links import invitation_link


class LabSerializer(serializers.ModelSerializer[Lab]):
    sources = serializers.SerializerMethodField(help_text="The outside sources that its runs may name.")

    class Meta:
        model = Lab
        fields = ["id", "name", "sources", "created_at"]

    def get_sources(self, lab: Lab) -> list[str]:
        return list(sources_of(lab))


class LabSourcesSerializer(serializers.Serializer[Any]):
    sources = serializers.ListField(child=serializers.CharField())


class MemberSerializer(serializers.ModelSerializer[Member]):
    id = serializers.IntegerField(source="user_id")
    name = serializers.CharField(source="user")
    email = serializers.EmailField(source="user.email")

    class Meta:
        model = Member
        fields = ["id", "name", "email", "role"]


class InvitationSerializer(serializers.Serializer[Any]):
    role = serializers.ChoiceField(Role.choices, default=Role.EDITOR)
    token = serializers.CharField(read_only=True)
    url = serializers.URLField(read_only=True)


class JoinSerializer(serializers.Serializer[Any]):
    token = serializers.CharField()


class Labs(Endpoint):
    @extend_schema(operation_id="labs_list", responses=page_of(LabSerializer))
    def get(self, request: Request) -> Response:
        return self.page(labs_of(self.user), LabSerializer)

    @extend_schema(request=LabSerializer, responses={201: LabSerializer})
    def post(self, request: Request) -> Response:
        lab = create_lab(name=self.body(LabSerializer)["name"], owner=self.user)
        return Response(LabSerializer(lab).data, status=201)


class OneLab(Endpoint):
    @extend_schema(responses=LabSerializer)
    def get(self, request: Request, lab_id: int) -> Response:
        return Response(LabSerializer(access_lab(self.user, lab_id)).data)

    @extend_schema(request=LabSourcesSerializer, responses=LabSerializer)
    def patch(self, request: Request, lab_id: int) -> Response:
        lab = access_lab(self.user, lab_id, MANAGE)
        allow_sources(lab=lab, names=self.body(LabSourcesSerializer)["sources"])
        return Response(LabSerializer(lab).data)


class Members(Endpoint):
    @extend_schema(responses=page_of(MemberSerializer))
    def get(self, request: Request, lab_id: int) -> Response:
        return self.page(access_lab(self.user, lab_id).members.select_related("user"), MemberSerializer)


class Invitations(Endpoint):
    @extend_schema(request=InvitationSerializer, responses={201: InvitationSerializer})
    def post(self, request: Request, lab_id: int) -> Response:
        lab = access_lab(self.user, lab_id, MANAGE)
        role = self.body(InvitationSerializer)["role"]
        token = invite(lab=lab, role=role, by=self.user)
        return Response({"role": role, "token": token, "url": invitation_link(request, token)}, status=201)


class Join(Endpoint):
    @extend_schema(request=JoinSerializer, responses=LabSerializer)
    def post(self, request: Request) -> Response:
        invitation = find_invitation(self.body(JoinSerializer)["token"])
        if invitation is None or invitation.lab is None:
            raise Refused("This invitation has been used, has expired or never existed.")
        accept_invitation(invitation=invitation, user=self.user)
        return Response(LabSerializer(invitation.lab).data)
