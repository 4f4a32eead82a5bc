"""Bring what the papers teach into the roadmap: as evidence for steps, or as steps of its own."""

from collections.abc import Sequence

from agents.depths import Depth
from agents.llm.prompts import Ask, Prompt
from agents.llm.schemas import Reply, Sentence, Title
from agents.stages.draft import Weeks
from agents.stages.handles import Nodes, Quotations, distinct, new_node
from projects.plan.nodes import Kind, Plan
from projects.plan.operations import Add, Edit, NodeChanges
from projects.plan.proposals import Proposal
from projects.plan.values import Evidence

AGENT = "Knowledge agent"
MOST_ADDITIONS = 6


class Support(Reply):
    evidence: list[str]
    step: str


class Addition(Reply):
    evidence: list[str]
    title: Title
    deliverable: Sentence
    weeks: Weeks
    after: str


class Knowledge(Reply):
    supports: list[Support]
    additions: list[Addition] = []


def add_knowledge(ask: Ask, plan: Plan, evidence: Sequence[Evidence], depth: Depth) -> list[Proposal]:
    quotations, steps = Quotations(evidence), Nodes(plan, Kind.STEP)
    inner = [label for label, step in steps.items() if step.parent] or list(steps)
    room = max(0, min(MOST_ADDITIONS, depth.steps[1] - len(steps)))
    reply = ask(
        Prompt(
            "knowledge",
            Knowledge,
            {"plan": plan, "quotations": quotations},
            choices={"evidence": list(quotations), "step": list(steps), "after": inner},
            counts={"supports": (0, max(3, len(steps) // 6)), "additions": (0, room), "evidence": (1, 2)},
        )
    )
    proposals = []
    for label, support in {support.step: support for support in reply.supports}.items():
        cited = {item.key: item for item in (*quotations.pick(support.evidence), *steps[label].evidence)}
        edit = Edit(id=steps[label].id, set=NodeChanges(evidence=tuple(cited.values())))
        proposals.append(Proposal(agent=AGENT, reason="A paper bears on this step.", ops=[edit]))
    for addition in distinct(reply.additions, besides=steps.values()):
        step = new_node(
            Kind.STEP,
            addition.title,
            parent=steps[addition.after].parent,
            fields={"deliverable": addition.deliverable, "weeks": addition.weeks},
            evidence=quotations.pick(addition.evidence),
        )
        add = Add(node=step.node, after=steps[addition.after].id)
        proposals.append(Proposal(agent=AGENT, reason="A paper shows a step that the roadmap lacks.", ops=[add]))
    return proposals
