import secrets

from django.db import transaction

from projects.models import Lab, Member, Role, Token, User
from projects.models.accounts import digest_of


def create_token(*, user: User) -> str:
    """Return the key, which is never shown again."""
    key = secrets.token_hex(24)
    Token.objects.create(user=user, digest=digest_of(key))
    return key


@transaction.atomic
def make_admin(*, user: User) -> None:
    """An admin also takes over the labs that `labmap plan` made before anyone had an account."""
    user.is_staff = user.is_superuser = True
    user.save(update_fields=["is_staff", "is_superuser"])
    Member.objects.bulk_create(Member(lab=lab, user=user, role=Role.OWNER) for lab in Lab.objects.filter(members=None))
