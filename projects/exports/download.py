from django.http import HttpResponse
from django.utils.http import content_disposition_header

from projects.exports import FORMATS, file_name
from projects.models import Revision


def attachment(content: bytes, revision: Revision, format: str) -> HttpResponse:
    disposition = content_disposition_header(True, file_name(revision, format)) or ""
    return HttpResponse(
        content, content_type=FORMATS[format].content_type, headers={"Content-Disposition": disposition}
    )
