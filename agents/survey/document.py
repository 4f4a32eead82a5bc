"""A report in reading order, with numbered citations, for the page and the exports."""

from collections.abc import Iterator
from typing import NamedTuple

from django.template.loader import render_to_string

from agents.models import Run
from agents.stages.findings import Finding, Statement
from agents.stages.report import Report, Row
from projects.exports.pdf import typeset
from projects.plan.markdown import escape, reference_list
from projects.plan.notices import STARTER_NOTICE, is_starter
from projects.plan.references import Bibliography, Citation
from projects.sources import Retractions

NO_EVIDENCE = "No evidence on this question was gathered, so there is nothing to report."
NO_PROSE = "The model could not write the summary and analysis. The findings stand as they were made."


class Line(NamedTuple):
    text: str
    citations: list[Citation]


class ReportDocument:
    """Sources are numbered as they are cited, so one that the text does not use is not listed."""

    def __init__(self, run: Run) -> None:
        self.run, self.report = run, Report.model_validate(run.report)
        report = self.report
        self._retractions = Retractions(run.project.lab, report.quotations)
        self._bibliography = Bibliography(map(self._retractions.mark, report.quotations))
        self.opening = self._sections(Summary=report.summary, Background=report.background)
        self.findings: list[tuple[Finding, list[Line]]] = [(it, self._lines(it.claims)) for it in report.findings]
        self.analysis = self._sections(Analysis=report.analysis)
        self.comparison: list[tuple[Row, Citation]] = [
            (it, self._bibliography.cite(it.evidence)) for it in report.comparison
        ]
        self.closing = self._sections(Conclusion=report.conclusion)
        self.references = self._bibliography.references

    @property
    def notices(self) -> list[str]:
        failures = {source: why for finding in self.report.findings for source, why in finding.failures.items()}
        notices = [STARTER_NOTICE] if is_starter(self.report.model) else []
        if not self.report.summary:
            notices.append(NO_PROSE if self.report.quotations else NO_EVIDENCE)
        return notices + [f"{source} failed, so its results may be missing. {why}" for source, why in failures.items()]

    def _sections(self, **sections: list[Statement]) -> list[tuple[str, list[Line]]]:
        return [(title, self._lines(statements)) for title, statements in sections.items() if statements]

    def _lines(self, statements: list[Statement]) -> list[Line]:
        return [Line(it.text, [self._bibliography.cite(item) for item in it.evidence]) for it in statements]

    def as_pdf(self) -> bytes:
        return typeset(render_to_string("exports/report.html", {"document": self, "lab": self.run.project.lab}))

    def as_markdown(self) -> bytes:
        return ("\n\n".join(self._blocks()) + "\n").encode()

    def _blocks(self) -> Iterator[str]:
        yield f"# {escape(self.report.question)}"
        yield f"A literature survey, model-written ({escape(self.report.model)}). Scores are the model's opinion."
        yield from (f"> **Note.** {escape(notice)}" for notice in self.notices)
        yield from _prose(self.opening)
        yield "## Key findings"
        for finding, lines in self.findings:
            yield f"### {escape(finding.question)}"
            yield from (f"- {_written(line)}" for line in lines)
            recalled = "Recalled from the lab's memory. " if finding.is_recalled else ""
            yield f"{recalled}{finding.verdict}. Lacking: {escape(finding.missing)}"
        yield from _prose(self.analysis)
        if self.comparison:
            header = ["| Source | Approach | Result | Limitation |", "| --- | --- | --- | --- |"]
            yield from ("## Comparison", "\n".join([*header, *(_row(*pair) for pair in self.comparison)]))
        yield from _prose(self.closing)
        if self.references:
            yield from ("## Sources", reference_list(self.references))


def _prose(sections: list[tuple[str, list[Line]]]) -> Iterator[str]:
    for title, lines in sections:
        yield from (f"## {title}", " ".join(map(_written, lines)))


def _row(row: Row, citation: Citation) -> str:
    source, *rest = map(escape, (citation.reference.short, row.approach, row.result, row.limitation))
    return f"| {source} {_mark(citation)} | {' | '.join(rest)} |"


def _written(line: Line) -> str:
    return " ".join([escape(line.text), *(dict.fromkeys(map(_mark, line.citations)) or ["*(no source)*"])])


def _mark(citation: Citation) -> str:
    reference = citation.reference
    mark = f"\\[{reference.number}{', retracted' if reference.source.retracted else ''}\\]"
    return f"[{mark}](<{reference.link}>)" if reference.link else mark
