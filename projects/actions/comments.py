from django.db import transaction

from projects.errors import Refused
from projects.live.announce import announce
from projects.models import Comment, Project, User


@transaction.atomic
def add_comment(*, project: Project, node_id: str, body: str, by: User) -> Comment:
    """A node that was removed while someone typed still takes their comment."""
    record = project.node_records.filter(key=node_id).first()
    if record is None:
        raise Refused(f"There is no node {node_id!r} in this plan.")
    last_seen = project.revisions.filter(document__nodes__contains=[{"id": node_id}]).latest("number")
    comment = project.comments.create(
        node=record, node_title=last_seen.plan.by_id[node_id].title, user=by, author_name=str(by), body=body
    )
    announce(project.pk, "review")
    return comment
