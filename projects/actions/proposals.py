"""An agent changes only nodes that its own run made and no person has touched. On everything else it suggests."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.db import transaction

from projects.actions.authors import Author
from projects.actions.patches import commit_patch, lock_project
from projects.actions.suggestions import suggest
from projects.history import History
from projects.models import Project, Revision, Suggestion
from projects.plan.errors import Conflict
from projects.plan.operations import Add, Operation, Patch, dump_patch
from projects.plan.patch import apply_patch
from projects.plan.proposals import Proposal, is_outdated, is_within

MOST_WAITING = 15
"""Of the critics' suggestions. More than this is a backlog that nobody reads."""


@dataclass(frozen=True)
class Outcome:
    revision: Revision | None
    suggestions: list[Suggestion]


def nodes_in_hands_of(project: Project, run_id: int | None) -> set[str]:
    return set(project.node_records.filter(run_id=run_id, run_id__isnull=False).values_list("key", flat=True))


@transaction.atomic
def commit_proposals(
    *, project: Project, proposals: Sequence[Proposal], base: int, author: Author, summary: str
) -> Outcome:
    """Store what the run may change as one revision, and the rest as suggestions."""
    project = lock_project(project)
    history, own = History(project), nodes_in_hands_of(project, author.run_id)
    plan = history.head
    allowed: list[Operation] = []
    waiting = []
    for proposal in proposals:
        try:
            patch = history.rebase(proposal.ops, base=base, onto=plan)
        except Conflict:
            waiting.append(proposal)
            continue
        patched = apply_patch(plan, patch)
        if is_within(own, patch, before=plan, after=patched) and not is_outdated(
            patch, history.revision(base).plan, plan
        ):
            plan = patched
            allowed += patch
        else:
            waiting.append(proposal)
    revision = commit_patch(project, allowed, base=project.head, author=author, summary=summary) if allowed else None
    return Outcome(revision, _suggest_new(project, waiting, base, author, room=len(waiting)))


@transaction.atomic
def suggest_proposals(
    *, project: Project, proposals: Sequence[Proposal], base: int, author: Author
) -> list[Suggestion]:
    """Put the first of these proposals to the team, until MOST_WAITING of the agents' suggestions are open."""
    project = lock_project(project)
    waiting = project.suggestions.filter(status=Suggestion.Status.OPEN, run_id__isnull=False).count()
    return _suggest_new(project, proposals, base, author, room=MOST_WAITING - waiting)


def _suggest_new(
    project: Project, proposals: Sequence[Proposal], base: int, author: Author, *, room: int
) -> list[Suggestion]:
    """Never one that is waiting already, or that the team has rejected."""
    seen = [_gist(earlier.patch) for earlier in project.suggestions.exclude(status=Suggestion.Status.ACCEPTED)]
    suggestions: list[Suggestion] = []
    for proposal in proposals:
        if (gist := _gist(proposal.ops)) not in seen and len(suggestions) < room:
            seen.append(gist)
            agent = replace(author, name=proposal.agent)
            suggestions.append(
                suggest(project=project, patch=proposal.ops, base=base, reason=proposal.reason, author=agent)
            )
    return suggestions


def _gist(patch: Patch) -> list[object]:
    """A patch without the ids that were made up for its new nodes."""
    return [(op.node.kind, op.node.title.casefold()) if isinstance(op, Add) else dump_patch([op]) for op in patch]
