from typing import Annotated

from pydantic import Field

from agents.llm.prompts import Ask, Prompt
from agents.llm.schemas import Reply, Sentence
from projects.plan.nodes import Plan


class Mark(Reply):
    reason: Sentence
    score: Annotated[int, Field(ge=0, le=100)]


class Evaluation(Reply):
    """A model's opinion of a plan."""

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

    def __str__(self) -> str:
        marks = ", ".join(f"{name} {mark.score}" for name, mark in self.marks.items())
        return f"{self.score:.0f} of 100 ({marks})"


def evaluate(ask: Ask, plan: Plan) -> Evaluation:
    return ask(Prompt("evaluate", Evaluation, {"plan": plan}))
