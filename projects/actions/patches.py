"""A plan changes only here."""

from django.db import transaction

from projects.actions.authors import Author
from projects.actions.evidence import verify_evidence
from projects.errors import NoSuchMember, Refused
from projects.history import History
from projects.live.announce import announce
from projects.models import NodeRecord, Project, Revision, User
from projects.plan.diff import ADDED, MOVED, diff_plans
from projects.plan.nodes import Plan
from projects.plan.operations import Add, Edit, Operation, Patch, dump_patch
from projects.plan.patch import UNKNOWN, apply_patch


def lock_project(project: Project) -> Project:
    """Take the project's row until the transaction ends. It puts all changes to one project in a single order."""
    return Project.objects.select_for_update(of=["self"], no_key=True).select_related("lab").get(pk=project.pk)


@transaction.atomic
def commit_patch(
    project: Project,
    patch: Patch,
    *,
    base: int,
    author: Author,
    summary: str = "",
    accepted_by: User | None = None,
    is_import: bool = False,
) -> Revision:
    """Apply a patch that was written against revision `base`, store the next revision and announce it.

    Base 0 is the nothing before the first revision. An import keeps the origins and owners that its nodes bring.
    """
    project = lock_project(project)
    if not patch:
        raise Refused("The patch has no operations.")
    if base == project.head == 0:
        before = Plan(question=project.question)
    else:
        history = History(project)
        before, patch = history.head, history.rebase(patch, base=base)
    if not is_import:
        patch = name_owners(patch, project)
    patch = verify_evidence(patch, lab=project.lab, head=before)
    after = apply_patch(before, patch, author=UNKNOWN if is_import else author.origin(accepted_by=accepted_by))

    project.head, project.question = project.head + 1, after.question
    project.save(update_fields=["head", "question", "updated_at"])
    revision = project.revisions.create(
        number=project.head,
        document=after.dump(),
        ops=dump_patch(patch),
        changes=diff_plans(before, after, patch),
        summary=summary,
        accepted_by=accepted_by,
        **author.columns,
    )
    _record_nodes(revision, run_id=None if accepted_by else author.run_id)
    announce(project.pk, "plan", revision=revision.number, nodes=list(revision.changes))
    return revision


def _record_nodes(revision: Revision, *, run_id: int | None) -> None:
    """`run_id` is None where a person wrote or accepted the patch, which takes its nodes out of any run's hands."""
    records, changes = revision.project.node_records, revision.changes
    NodeRecord.objects.bulk_create(
        NodeRecord(project=revision.project, key=key, run_id=run_id) for key in changes if ADDED in changes[key]
    )
    records.filter(key__in=[key for key in changes if MOVED in changes[key]]).update(moved_in=revision.number)
    if run_id is None:
        records.filter(key__in=list(changes)).update(run_id=None)


def name_owners(patch: Patch, project: Project) -> list[Operation]:
    """Check that each step's owner is a member, and write the member's real name."""
    named: list[Operation] = []
    for op in patch:
        if isinstance(op, Add | Edit):
            attribute = "node" if isinstance(op, Add) else "set"
            part = getattr(op, attribute)
            if owner := part.fields.get("owner"):
                fields = {**part.fields, "owner": _member(project, owner["id"])}
                op = op.model_copy(update={attribute: part.model_copy(update={"fields": fields})})
        named.append(op)
    return named


def _member(project: Project, user_id: int | str) -> dict[str, int | str]:
    for user in User.objects.filter(memberships__lab=project.lab_id):
        if str(user.pk) == str(user_id):
            return {"id": user.pk, "name": str(user)}
    raise NoSuchMember(f"The owner {user_id!r} is not a member of the lab.")
