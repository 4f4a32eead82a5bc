from django.http import HttpResponse

from agents.models import Run
from agents.survey.document import ReportDocument
from projects.actions.exports import RenderingFailed
from projects.errors import Busy, Refused
from projects.exports import FORMATS, ExportFailed


def download_report(run: Run, format: str) -> HttpResponse:
    """A report is a few pages, so it is set while the request waits."""
    if format not in {"pdf", "md"}:
        raise Refused(f"A report cannot be exported as {format!r}. Choose pdf or md.")
    if run.report is None:
        raise Busy("This run has no report.")
    document = ReportDocument(run)
    try:
        content = document.as_pdf() if format == "pdf" else document.as_markdown()
    except ExportFailed as error:
        raise RenderingFailed(error) from error
    headers = {"Content-Disposition": f'attachment; filename="survey-{run.pk}.{format}"'}
    return HttpResponse(content, content_type=FORMATS[format].content_type, headers=headers)
