"""A survey's subtasks, and the finding that answers each."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from agents.depths import Depth
from agents.llm.prompts import Ask, Prompt
from agents.llm.schemas import Reply, Sentence, Title
from agents.stages.handles import Quotations
from projects.plan.lint import fingerprint
from projects.plan.nodes import Plan
from projects.plan.values import Evidence, Value

GOOD = 7
Mark = Annotated[int, Field(ge=0, le=10)]


class Subtask(Reply):
    question: Title
    query: Title


class Subtasks(Reply):
    subtasks: list[Subtask]


class Query(Reply):
    query: Title


class Cited(Reply):
    evidence: list[str] = []
    text: Sentence


class Reading(Reply):
    claims: list[Cited]
    missing: Sentence


class Scores(Reply):
    reason: Sentence
    relevance: Mark
    specificity: Mark
    source_quality: Mark
    completeness: Mark

    @property
    def marks(self) -> dict[str, int]:
        return {name.replace("_", " "): mark for name, mark in self if name != "reason"}

    @property
    def mean(self) -> float:
        return sum(self.marks.values()) / len(self.marks)


class Statement(Value):
    text: str
    evidence: tuple[Evidence, ...] = ()

    @classmethod
    def of(cls, cited: Cited, quotations: Quotations) -> "Statement":
        return cls(text=cited.text, evidence=quotations.pick(cited.evidence))


class Finding(Value):
    question: str
    claims: list[Statement] = []
    missing: str = "The search found nothing to quote."
    scores: Scores | None = None
    queries: list[str] = []
    failures: dict[str, str] = {}
    """By source, why it could not be searched."""
    is_recalled: bool = False

    @property
    def is_good(self) -> bool:
        return self.scores is not None and self.scores.mean >= GOOD

    @property
    def is_weak(self) -> bool:
        """A finding that could not be scored is neither weak nor good."""
        return not self.claims or (self.scores is not None and not self.is_good)

    @property
    def rank(self) -> tuple[bool, float]:
        return bool(self.claims), self.scores.mean if self.scores else -1

    @property
    def complaint(self) -> str:
        return self.scores.reason if self.scores else self.missing

    @property
    def verdict(self) -> str:
        if self.scores is None:
            return "Not scored" if self.claims else "No evidence found"
        marks = ", ".join(f"{name} {mark}" for name, mark in self.scores.marks.items())
        return f"Scored {self.scores.mean:g} of 10 ({marks})"


def plan_subtasks(ask: Ask, plan: Plan, recalled: Sequence[Finding], depth: Depth) -> list[Subtask]:
    counts = {"subtasks": (depth.subtasks, depth.subtasks)}
    reply = ask(Prompt("subtasks", Subtasks, {"plan": plan, "findings": recalled}, counts=counts))
    return list({fingerprint(subtask.question): subtask for subtask in reply.subtasks}.values())


def write_finding(ask: Ask, plan: Plan, subtask: Subtask, evidence: Sequence[Evidence]) -> Finding:
    quotations = Quotations(evidence)
    reply = ask(
        Prompt(
            "finding",
            Reading,
            {"plan": plan, "subtask": subtask, "quotations": quotations},
            choices={"evidence": list(quotations)},
            counts={"claims": (0, min(5, 1 + len(quotations) // 5)), "evidence": (1, 3)},
        )
    )
    claims = [Statement.of(claim, quotations) for claim in reply.claims]
    return Finding(question=subtask.question, claims=claims, missing=reply.missing)


def score_finding(ask: Ask, plan: Plan, finding: Finding) -> Scores:
    return ask(Prompt("score", Scores, {"plan": plan, "finding": finding}))


def replan(ask: Ask, plan: Plan, finding: Finding, queries: Sequence[str]) -> str:
    return ask(Prompt("replan", Query, {"plan": plan, "finding": finding, "queries": queries})).query
