"""A model's opinion of a plan, and of two rival roadmaps."""

from typing import Annotated, Literal

from pydantic import Field

from agents.llm.prompts import Ask, Prompt
from agents.llm.schemas import Reply, Sentence
from agents.stages.handles import Nodes
from projects.plan.nodes import Kind, Plan


class Mark(Reply):
    weakest: str = ""
    """A handle in the reply, and an id once `evaluate` returns it."""
    reason: Sentence
    score: Annotated[int, Field(ge=0, le=100)]


class Evaluation(Reply):
    logic: Mark
    granularity: Mark
    relevance: Mark
    completeness: Mark

    @property
    def marks(self) -> dict[str, Mark]:
        return dict(self)

    @property
    def score(self) -> float:
        return sum(mark.score for mark in self.marks.values()) / len(self.marks)

    @property
    def weak_spots(self) -> list[str]:
        return list(dict.fromkeys(mark.weakest for mark in sorted(self.marks.values(), key=lambda mark: mark.score)))

    def __str__(self) -> str:
        reasons = " ".join(f"{name.capitalize()} {mark.score}: {mark.reason}" for name, mark in self.marks.items())
        return f"{self.score:g} of 100. {reasons}"


class Comparison(Reply):
    reason: Sentence
    better: Literal["A", "B"]


def evaluate(ask: Ask, plan: Plan) -> Evaluation:
    nodes = Nodes(plan, *Kind)
    # The list is repeated for each dimension, and providers cap the values in one schema.
    handles = [label for label in nodes if label.count(".") < 2][:100]
    reply = ask(Prompt("evaluate", Evaluation, {"plan": plan}, choices={"weakest": handles}))
    for mark in reply.marks.values():
        mark.weakest = nodes[mark.weakest].id if mark.weakest in nodes else ""
    return reply


def compare(ask: Ask, first: Plan, second: Plan) -> Comparison:
    return ask(Prompt("compare", Comparison, {"plan": first, "rival": second}))
