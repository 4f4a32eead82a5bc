from collections.abc import Collection

from django.db import transaction

from projects.errors import Busy, Refused
from projects.models import Lab, Member, Role, User
from projects.sources import offered_sources, refusal_of
from retrieval.models import Library
from retrieval.sources import SOURCE_NAMES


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


def allow_sources(*, lab: Lab, names: Collection[str]) -> None:
    """Switch off every other source that the installation offers."""
    offered = offered_sources()
    for name in names:
        if refusal := refusal_of(name, None):
            raise Refused(refusal)
    lab.blocked_sources = [
        name for name in SOURCE_NAMES if name not in names and (name in offered or name in lab.blocked_sources)
    ]
    lab.save(update_fields=["blocked_sources"])
