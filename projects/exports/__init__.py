"""A revision as a file."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from django.utils.text import slugify

from projects.exports.pdf import ExportFailed, write_pdf
from projects.models import Revision
from projects.plan.markdown import write_markdown
from projects.plan.nodes import Plan
from projects.plan.notices import notices_of
from projects.sources import with_retractions

__all__ = ["FORMATS", "ExportFailed", "export_revision", "file_name"]


@dataclass(frozen=True)
class Format:
    name: str
    content_type: str
    write: Callable[[Plan, Revision], bytes]
    is_slow: bool = False
    """Rendered by a worker, not while a request waits."""


def _write_json(plan: Plan, revision: Revision) -> bytes:
    document = plan.dump()
    if notices := notices_of(plan):
        document["notices"] = notices
    return json.dumps(document, ensure_ascii=False, indent=2).encode() + b"\n"


FORMATS = {
    "pdf": Format("PDF", "application/pdf", write_pdf, is_slow=True),
    "md": Format("Markdown", "text/markdown; charset=utf-8", lambda plan, _: write_markdown(plan).encode()),
    "json": Format("JSON", "application/json", _write_json),
}


def export_revision(revision: Revision, format: str) -> bytes:
    return FORMATS[format].write(with_retractions(revision.plan, revision.project.lab), revision)


def file_name(revision: Revision, format: str) -> str:
    stem = slugify(revision.plan.question[:60], allow_unicode=True) or "plan"
    return f"{stem}-r{revision.number}.{format}"
