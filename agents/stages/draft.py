"""The roadmap, in small calls: first its phases, then each phase's steps."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from pydantic import Field

from agents.depths import Depth
from agents.llm.prompts import Ask, Prompt
from agents.llm.schemas import Reply, Sentence, Title
from agents.stages.handles import Nodes, distinct, new_node
from projects.plan.nodes import Kind, Node, Plan
from projects.plan.operations import Add, Operation
from projects.plan.proposals import Proposal

AGENT = "Roadmap drafter"
Weeks = Annotated[int, Field(ge=1, le=52)]


class Phase(Reply):
    title: Title
    deliverable: Sentence
    experiments: list[str] = []
    waits_for_previous: bool


class Phases(Reply):
    phases: list[Phase]


class Substep(Reply):
    title: Title
    deliverable: Sentence
    weeks: Weeks
    waits_for_previous: bool


class Task(Substep):
    experiments: list[str] = []
    substeps: list[Substep] = []


class Tasks(Reply):
    steps: list[Task]


def draft_phases(ask: Ask, plan: Plan, depth: Depth) -> Proposal:
    experiments = Nodes(plan, Kind.EXPERIMENT)
    reply = ask(
        Prompt(
            "phases",
            Phases,
            {"plan": plan},
            choices={"experiments": list(experiments)},
            counts={"phases": depth.phases, "experiments": (0, len(experiments))},
        )
    )
    ops = list(_siblings(distinct(reply.phases), None, experiments))
    return Proposal(agent=AGENT, reason="The plan has no roadmap.", ops=ops)


def expand_phase(ask: Ask, plan: Plan, phase: Node, depth: Depth) -> Proposal:
    experiments = Nodes(plan, Kind.EXPERIMENT)
    reply = ask(
        Prompt(
            "expand",
            Tasks,
            {"plan": plan, "phase": phase, "carried_out": [plan.by_id[key] for key in phase.addresses]},
            choices={"experiments": list(experiments)},
            counts={
                "steps": depth.tasks_per_phase(len(plan.children(None))),
                "substeps": depth.substeps,
                "experiments": (0, len(experiments)),
            },
        )
    )
    ops = list(_siblings(distinct(reply.steps), phase.id, experiments))
    return Proposal(agent=AGENT, reason=f"The phase “{phase.title}” has no steps.", ops=ops)


def _siblings(drafts: Sequence[Phase | Substep], parent: str | None, experiments: Nodes) -> Iterator[Operation]:
    """A step can wait only for the one before it, so a draft has no cycles. Only leaves carry estimates."""
    previous: Add | None = None
    for draft in drafts:
        substeps = distinct(draft.substeps) if isinstance(draft, Task) else []
        weeks = draft.weeks if isinstance(draft, Substep) and not substeps else None
        previous = new_node(
            Kind.STEP,
            draft.title,
            parent=parent,
            fields={"deliverable": draft.deliverable, "weeks": weeks},
            addresses=experiments.ids(draft.experiments) if isinstance(draft, Phase | Task) else (),
            depends_on=[previous.node.id] if previous and draft.waits_for_previous else [],
        )
        yield previous
        yield from _siblings(substeps, previous.node.id, experiments)
