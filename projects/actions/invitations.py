import secrets
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from projects.actions.accounts import make_admin
from projects.actions.labs import set_role
from projects.errors import Busy
from projects.models import Invitation, Lab, Role, User
from projects.models.accounts import digest_of

LIFETIME = timedelta(days=7)


def invite(*, lab: Lab | None, role: Role, by: User | None) -> str:
    """Return the token for the link. Only its digest is stored."""
    token = secrets.token_urlsafe(24)
    Invitation.objects.create(
        digest=digest_of(token), lab=lab, role=role, invited_by=by, expires_at=timezone.now() + LIFETIME
    )
    return token


@transaction.atomic
def invite_first_admin() -> str | None:
    """A token that replaces any earlier one, or None once there is an admin."""
    Invitation.objects.filter(lab=None).delete()
    return None if _has_admin() else invite(lab=None, role=Role.OWNER, by=None)


def find_invitation(token: str) -> Invitation | None:
    invitation = Invitation.objects.usable().select_related("lab", "invited_by").filter(digest=digest_of(token)).first()
    return None if invitation and not invitation.lab and _has_admin() else invitation


@transaction.atomic
def accept_invitation(*, invitation: Invitation, user: User) -> None:
    if not Invitation.objects.usable().filter(pk=invitation.pk).update(used_at=timezone.now()):
        raise Busy("This link has just been used. Ask for a new one.")
    if invitation.lab is None:
        make_admin(user=user)
    elif not invitation.lab.members.filter(user=user).exists():
        set_role(lab=invitation.lab, user=user, role=Role(invitation.role))


def _has_admin() -> bool:
    return User.objects.filter(is_superuser=True, is_active=True).exists()
