"""What an agent wants changed, and the rule for when it may go ahead without asking."""

from collections.abc import Set
from typing import Any

from pydantic import field_serializer

from projects.plan.diff import ADDED, diff_plans
from projects.plan.nodes import Kind, Node, Plan
from projects.plan.operations import Add, EditBrief, Move, Operation, Patch, dump_patch
from projects.plan.patch import unlink
from projects.plan.values import Value


class Proposal(Value):
    """One self-contained change. It is applied whole, or put to the team whole."""

    agent: str
    reason: str
    ops: list[Operation]
    node: str = ""
    """The node that a critic faulted."""
    priority: int = 0

    @property
    def added(self) -> list[Node]:
        return [op.node for op in self.ops if isinstance(op, Add)]

    @field_serializer("ops")
    def _dump_ops(self, ops: Patch) -> list[dict[str, Any]]:
        return dump_patch(ops)


def is_within(own: Set[str], patch: Patch, *, before: Plan, after: Plan) -> bool:
    """Whether a patch changes only unlocked nodes among `own`. Putting a step under a node changes that node."""
    if any(isinstance(op, EditBrief) for op in patch):
        return False
    changes = diff_plans(before, after, patch)
    touched = {key for key, names in changes.items() if ADDED not in names}
    for op in patch:
        if isinstance(op, Add):
            touched.add(op.node.parent or "")
        elif isinstance(op, Move) and op.id in before.by_id:
            touched |= {op.parent or "", *(node.id for node in before.subtree(op.id))}
    return all(key in own and not before.by_id[key].locked for key in touched if key in before.by_id)


def is_outdated(patch: Patch, seen: Plan, now: Plan) -> bool:
    """Whether it adds a hypothesis or an experiment that was written for a claim which has been reworded since."""
    added = [op.node for op in patch if isinstance(op, Add) and op.node.kind != Kind.STEP]
    targets = [key for node in added for key in node.addresses if key in seen.by_id]
    return any(seen.by_id[key].title != now.by_id[key].title for key in targets)


def without_lost_links(proposal: Proposal, seen: Plan, now: Plan) -> Proposal:
    """New steps are still wanted when an experiment that one of them was to carry out has been removed meanwhile."""
    lost = seen.by_id.keys() - now.by_id.keys()
    ops = [
        op.model_copy(update={"node": unlink(op.node, lost)})
        if isinstance(op, Add) and op.node.kind == Kind.STEP
        else op
        for op in proposal.ops
    ]
    return proposal.model_copy(update={"ops": ops})
