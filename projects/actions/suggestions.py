from contextlib import suppress

from django.db import transaction
from django.utils import timezone

from projects.actions.authors import Author
from projects.actions.evidence import verify_evidence
from projects.actions.patches import commit_patch, lock_project, name_owners
from projects.errors import AlreadyDecided, NoSuchMember, Refused
from projects.history import History
from projects.live.announce import announce
from projects.models import Project, Revision, Suggestion, User
from projects.plan.errors import Conflict
from projects.plan.operations import Patch, dump_patch


@transaction.atomic
def suggest(*, project: Project, patch: Patch, base: int, reason: str, author: Author, priority: int = 0) -> Suggestion:
    """The patch must be sound on its base. It may already be stale, so that its author's words are not lost."""
    project = lock_project(project)
    if not patch:
        raise Refused("The suggestion has no operations.")
    history = History(project)
    seen = history.revision(base).plan
    with suppress(Conflict):
        history.rebase(patch, base=base)
    ops = dump_patch(verify_evidence(name_owners(patch, project), lab=project.lab, head=seen))
    suggestion = project.suggestions.create(base=base, ops=ops, reason=reason, priority=priority, **author.columns)
    announce(project.pk, "review")
    return suggestion


@transaction.atomic
def accept_suggestion(*, suggestion: Suggestion, by: User) -> Revision:
    project = _lock_open(suggestion)
    try:
        suggestion.revision = revision = commit_patch(
            project,
            suggestion.patch,
            base=suggestion.base,
            author=Author.of(suggestion),
            summary=suggestion.reason,
            accepted_by=by,
        )
    except NoSuchMember as error:  # it was one when the suggestion was made
        raise Conflict(error) from error
    _decide(suggestion, Suggestion.Status.ACCEPTED, by)
    return revision


@transaction.atomic
def reject_suggestion(*, suggestion: Suggestion, by: User) -> None:
    _lock_open(suggestion)
    _decide(suggestion, Suggestion.Status.REJECTED, by)


def _lock_open(suggestion: Suggestion) -> Project:
    project = lock_project(suggestion.project)
    suggestion.refresh_from_db()
    if not suggestion.is_open:
        raise AlreadyDecided(f"{suggestion.decided_by or 'Someone'} has already {suggestion.status} this suggestion.")
    return project


def _decide(suggestion: Suggestion, status: Suggestion.Status, by: User) -> None:
    suggestion.status, suggestion.decided_by, suggestion.decided_at = status, by, timezone.now()
    suggestion.save(update_fields=["status", "decided_by", "decided_at", "revision"])
    announce(suggestion.project_id, "review")
