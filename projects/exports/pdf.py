"""A revision as a PDF, set by WeasyPrint."""

import ctypes
import os
import sys
import threading
from functools import cache
from pathlib import Path
from types import ModuleType

from django.conf import settings
from django.template.loader import render_to_string

from projects.models import Revision
from projects.plan.document import Document
from projects.plan.nodes import Plan

LINUX_LIBRARIES = (
    "libgobject-2.0.so.0",
    "libpango-1.0.so.0",
    "libpangoft2-1.0.so.0",
    "libfontconfig.so.1",
    "libharfbuzz.so.0",
    "libharfbuzz-subset.so.0",
)

_setting_type = threading.Lock()  # Pango's font maps are not safe to share between threads


class ExportFailed(Exception):
    pass


def write_pdf(plan: Plan, revision: Revision) -> bytes:
    context = {"document": Document(plan), "revision": revision, "lab": revision.project.lab}
    return typeset(render_to_string("exports/plan.html", context))


def typeset(html: str) -> bytes:
    with _setting_type:
        weasyprint = _import_weasyprint()
        # The page needs nothing from outside, so no link in anyone's text can read a file or reach a host.
        fetcher = weasyprint.URLFetcher(allowed_protocols=())
        pdf: bytes = weasyprint.HTML(string=html, url_fetcher=fetcher).write_pdf()
    return pdf


@cache
def _import_weasyprint() -> ModuleType:
    """Prefer the embedded stack's Pango, without LD_LIBRARY_PATH, which would replace Python's own libraries too."""
    folder = Path(settings.LABMAP_PROGRAMS_DIR) / "lib"
    try:
        if sys.platform == "darwin":
            os.environ["DYLD_FALLBACK_LIBRARY_PATH"] = str(folder)
        for name in LINUX_LIBRARIES:
            if (folder / name).exists():
                ctypes.CDLL(str(folder / name))  # the loader then answers to this name with this copy
        import weasyprint
    except OSError as error:
        raise ExportFailed(f"PDF export needs the Pango library, which could not be loaded: {error}") from error
    module: ModuleType = weasyprint
    return module
