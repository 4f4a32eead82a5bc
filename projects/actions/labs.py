from django.db import transaction

from projects.errors import Busy
from projects.models import Lab, Member, Role, User
from retrieval.models import Library


@transaction.atomic
def create_lab(*, name: str, owner: User | None) -> Lab:
    lab = Lab.objects.create(name=name, library=Library.objects.create(name=name))
    if owner:
        lab.members.create(user=owner, role=Role.OWNER)
    return lab


@transaction.atomic
def set_role(*, lab: Lab, user: User, role: Role) -> Member:
    """Add a member, or change one's role."""
    Lab.objects.select_for_update(no_key=True).get(pk=lab.pk)
    owners = list(lab.members.filter(role=Role.OWNER).values_list("user", flat=True))
    if role != Role.OWNER and owners == [user.pk]:
        raise Busy(f"{user} is the only owner of {lab}. Make someone else an owner first.")
    return lab.members.update_or_create(user=user, defaults={"role": role})[0]
