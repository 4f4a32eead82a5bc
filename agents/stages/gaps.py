from collections.abc import Sequence

from agents.depths import Depth
from agents.llm.prompts import Ask, Prompt
from agents.llm.schemas import Paragraph, Reply, Title
from agents.stages.findings import Finding
from agents.stages.handles import Quotations, distinct, new_node
from projects.plan.nodes import Kind, Plan
from projects.plan.proposals import Proposal
from projects.plan.values import Evidence


class Gap(Reply):
    evidence: list[str] = []
    title: Title
    why_it_matters: Paragraph


class Gaps(Reply):
    gaps: list[Gap]


def find_gaps(
    ask: Ask, plan: Plan, findings: Sequence[Finding], evidence: Sequence[Evidence], depth: Depth
) -> list[Proposal]:
    quotations = Quotations(evidence)
    reply = ask(
        Prompt(
            "gaps",
            Gaps,
            {"plan": plan, "findings": findings, "quotations": quotations},
            choices={"evidence": list(quotations)},
            counts={"gaps": depth.gaps, "evidence": (1, 3)},
        )
    )
    return [
        Proposal(
            agent="Gap finder",
            reason="A gap in what is known.",
            ops=[new_node(Kind.GAP, gap.title, body=gap.why_it_matters, evidence=quotations.pick(gap.evidence))],
        )
        for gap in distinct(reply.gaps)
    ]
