"""The open suggestions and the comments of a project, each at the node that it concerns."""

from collections import defaultdict
from dataclasses import dataclass

from projects.history import History
from projects.models import Comment, Project, Suggestion
from projects.plan.errors import Conflict, InvalidPlan
from projects.plan.nodes import Plan
from projects.plan.operations import Add, Patch, target_of
from projects.plan.preview import Change, preview


@dataclass(frozen=True)
class Waiting:
    suggestion: Suggestion
    changes: list[Change]
    stale: str
    """Why the suggestion no longer applies, or nothing if it does."""
    node_id: str | None
    """The node that it is shown under, if that node still exists."""


@dataclass(frozen=True)
class Thread:
    node_id: str
    label: str
    """Empty once the node is removed."""
    title: str
    comments: list[Comment]


def carry(suggestion: Suggestion, history: History) -> tuple[Plan, Patch, str]:
    """The latest plan and the patch for it or, for a stale suggestion, its base and patch and why it is stale."""
    try:
        return history.head, history.rebase(suggestion.patch, base=suggestion.base), ""
    except (Conflict, InvalidPlan) as error:
        return history.revision(suggestion.base).plan, suggestion.patch, str(error)


def examine(suggestion: Suggestion, history: History) -> Waiting:
    plan, patch, stale = carry(suggestion, history)
    return Waiting(suggestion, preview(plan, patch), stale, _place(patch, history.head))


def _place(patch: Patch, plan: Plan) -> str | None:
    for op in patch:
        near = [op.after, op.node.parent, *op.node.addresses] if isinstance(op, Add) else [target_of(op)]
        if found := next((key for key in near if key in plan.by_id), None):
            return found
    return None


class Review:
    def __init__(self, project: Project) -> None:
        suggestions = list(project.suggestions.filter(status=Suggestion.Status.OPEN))
        self.history = History(project, preload=[suggestion.base for suggestion in suggestions])
        # One made since `project` was read comes with an announcement of its own.
        self.waiting = [examine(item, self.history) for item in suggestions if item.base <= project.head]
        comments = defaultdict(list)
        for comment in project.comments.select_related("node"):
            comments[comment.node.key].append(comment)
        self.threads = [self._thread(key, thread) for key, thread in comments.items()]

    def _thread(self, key: str, comments: list[Comment]) -> Thread:
        plan = self.history.head
        if key in plan.by_id:
            return Thread(key, plan.labels[key], plan.by_id[key].title, comments)
        return Thread(key, "", comments[-1].node_title, comments)
