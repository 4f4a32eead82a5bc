"""The survey's report. Its findings and sources come from code; the model writes the prose around them."""

from agents.llm.prompts import Ask, Prompt
from agents.llm.schemas import Reply, Sentence
from agents.stages.findings import Cited, Finding, Statement
from agents.stages.handles import Quotations
from projects.plan.nodes import Plan
from projects.plan.values import Evidence, Value

PROSE = ("summary", "background", "analysis", "conclusion")


class Compared(Reply):
    source: str
    approach: Sentence
    result: Sentence
    limitation: Sentence


class Prose(Reply):
    background: list[Cited]
    analysis: list[Cited]
    comparison: list[Compared] = []
    conclusion: list[Cited]
    summary: list[Cited]


class Row(Value):
    evidence: Evidence
    approach: str
    result: str
    limitation: str


class Report(Value):
    question: str
    model: str
    findings: list[Finding]
    summary: list[Statement] = []
    background: list[Statement] = []
    analysis: list[Statement] = []
    comparison: list[Row] = []
    conclusion: list[Statement] = []

    @property
    def quotations(self) -> list[Evidence]:
        """What the findings rest on, each once, a finding at a time. The prose may cite nothing else."""
        claims = [claim for finding in self.findings for claim in finding.claims]
        return list({item.key: item for claim in claims for item in claim.evidence}.values())


def write_report(ask: Ask, plan: Plan, report: Report) -> Report:
    quotations = Quotations(report.quotations)
    handles = {item.key: handle for handle, item in quotations.items()}
    findings = [
        (finding, [(claim.text, [handles[item.key] for item in claim.evidence]) for claim in finding.claims])
        for finding in report.findings
    ]
    papers = len({item.paper.key for item in report.quotations})
    most = 2 if len(report.findings) <= 2 else 5
    reply = ask(
        Prompt(
            "report",
            Prose,
            {"plan": plan, "quotations": quotations, "findings": findings},
            choices={"evidence": list(quotations), "source": list(quotations)},
            counts={**dict.fromkeys(PROSE, (1, most)), "evidence": (0, 3), "comparison": (1, min(papers, most + 1))},
        )
    )
    prose = {name: [Statement.of(cited, quotations) for cited in getattr(reply, name)] for name in PROSE}
    rows = {
        quotations[row.source].paper.key: Row(evidence=quotations[row.source], **row.model_dump(exclude={"source"}))
        for row in reply.comparison
    }
    return report.model_copy(update={**prose, "comparison": list(rows.values())})
