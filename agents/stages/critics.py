"""Each critic looks for one kind of fault, may find none, and answers each that it finds with a small patch."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from agents.llm.prompts import Ask, Prompt
from agents.llm.schemas import Reply, Sentence
from agents.stages.evaluate import Evaluation
from agents.stages.handles import Nodes
from agents.stages.remedies import Drop, Insert, Relocate, Retitle, Rewrite, Split
from projects.plan.errors import InvalidPlan
from projects.plan.lint import lint
from projects.plan.nodes import FIELDS, Kind, Plan
from projects.plan.operations import Patch
from projects.plan.patch import apply_patch
from projects.plan.proposals import Proposal

Remedy = TypeVar("Remedy")


class Fault(Reply, Generic[Remedy]):
    node: str
    reason: Sentence
    remedy: Remedy


class Critique(Reply, Generic[Remedy]):
    faults: list[Fault[Remedy]]


@dataclass(frozen=True)
class Critic:
    name: str
    prompt: str
    kinds: tuple[Kind, ...]
    reply: type[Critique[Any]]

    def subjects(self, plan: Plan) -> Nodes:
        return Nodes(plan, *self.kinds)


CRITICS = (
    Critic("Logic critic", "logic", (Kind.STEP,), Critique[Retitle | Relocate | Insert]),
    Critic("Granularity critic", "granularity", (Kind.STEP,), Critique[Split | Retitle | Drop]),
    Critic("Rigour critic", "rigour", (Kind.HYPOTHESIS, Kind.EXPERIMENT), Critique[Rewrite]),
)
# An outcome is a result, which only people record.
REWRITABLE = [name for name in FIELDS[Kind.HYPOTHESIS] + FIELDS[Kind.EXPERIMENT] if name != "outcome"]


def criticise(ask: Ask, critic: Critic, plan: Plan, feedback: Evaluation | None) -> list[Proposal]:
    nodes = critic.subjects(plan)
    ids = set(nodes.ids(nodes))
    findings = [finding for finding in lint(plan) if ids.intersection(finding.nodes)]
    reply = ask(
        Prompt(
            critic.prompt,
            critic.reply,
            {"plan": plan, "findings": findings[:10], "feedback": feedback},
            choices={"node": list(nodes), "other": list(nodes), "field": REWRITABLE},
            counts={"faults": (0, 3 if len(nodes) <= 30 else 5)},
        )
    )
    proposals = [
        Proposal(agent=critic.name, reason=fault.reason, ops=fault.remedy.patch(nodes[fault.node], nodes))
        for fault in reply.faults
    ]
    return [proposal for proposal in proposals if _has_effect(proposal.ops, plan)]


def _has_effect(patch: Patch, plan: Plan) -> bool:
    """A model can still ask for the impossible, such as a phase inside its own step, or for what is so already."""
    try:
        patched = apply_patch(plan, patch)
    except InvalidPlan:
        return False
    return patched.labels != plan.labels or any(node.content != plan.by_id[node.id].content for node in patched.nodes)
