"""Code sees that a quotation is real. Whether it bears a claim out is a separate question, and a model's opinion."""

from collections.abc import Sequence
from typing import Literal

from agents.llm.prompts import Ask, Prompt
from agents.llm.schemas import Reply
from agents.stages.handles import Quotations
from projects.plan.nodes import Node, Plan
from projects.plan.values import Evidence

Support = Literal["supports", "contradicts", "unrelated"]


class Label(Reply):
    source: str
    support: Support


class Labels(Reply):
    labels: list[Label]


class Selection(Reply):
    evidence: list[str]


def check_support(ask: Ask, plan: Plan, node: Node, evidence: Sequence[Evidence]) -> list[Support | None]:
    """A label for each quotation, or None where the model gave none."""
    quotations = Quotations(evidence)
    values = {"plan": plan, "node": node, "quotations": quotations}
    reply = ask(Prompt("support", Labels, values, {"source": list(quotations)}, {"labels": (len(quotations),) * 2}))
    labels = {label.source: label.support for label in reply.labels}
    return [labels.get(handle) for handle in quotations]


def select_evidence(ask: Ask, plan: Plan, node: Node, evidence: Sequence[Evidence]) -> list[Evidence]:
    quotations = Quotations(evidence)
    values = {"plan": plan, "node": node, "quotations": quotations}
    reply = ask(Prompt("evidence", Selection, values, {"evidence": list(quotations)}, {"evidence": (0, 3)}))
    return list(quotations.pick(reply.evidence))
