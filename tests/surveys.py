"""A small literature outside the lab, and a model that surveys it."""

from tests.outside import OutsidePaper
from tests.pdfs import make_pdf

FLOW = "Flowing water doubled the settlement of coral larvae on warm tiles in a flume."
WITHDRAWN = "Coral larvae were reported to settle only at night when the water is warm."
FULL_TEXT = "The flume was run at three speeds, and each tile was counted after two days."


def literature():
    pdf = make_pdf("Coral Larvae in Flow", [FULL_TEXT])
    return [
        OutsidePaper("Coral Larvae in Flow", FLOW, doi="10.1000/flow", arxiv_id="2101.00001", pdf=pdf),
        OutsidePaper("Night Settlement of Coral", WITHDRAWN, doi="10.1000/night", retracted=True, year=2015),
        OutsidePaper("Ice Cores", "Glacier cores record the dust of ten thousand summers.", doi="10.1000/ice"),
    ]


def scores(mark, reason="Too thin."):
    return {"reason": reason, **dict.fromkeys(("relevance", "specificity", "source_quality", "completeness"), mark)}


def handle_of(sentence, call):
    return next(line.split()[0] for line in call.prompt.splitlines() if line.endswith(sentence))


def claim_on(sentence, text="Flow helps larvae settle."):
    return lambda call: {"claims": [{"evidence": [handle_of(sentence, call)], "text": text}], "missing": "Field data."}


def survey_script():
    subtasks = [
        {"question": f"How does {it} affect coral larvae?", "query": f"coral larvae {it}"} for it in ("flow", "heat")
    ]
    return {"subtasks": {"subtasks": subtasks}, "finding": claim_on(FLOW), "score": scores(8)}
