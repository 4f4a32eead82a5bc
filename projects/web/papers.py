from uuid import UUID

from django.http import FileResponse, Http404
from django.utils.text import slugify
from django.views.decorators.http import require_GET

from projects.access import access_paper
from projects.web.http import SignedInRequest


@require_GET
def paper_file(request: SignedInRequest, paper_id: UUID) -> FileResponse:
    paper = access_paper(request.user, paper_id)
    if not paper.file:
        raise Http404("This paper has no file.")
    name = f"{slugify(paper.title[:80], allow_unicode=True) or 'paper'}.pdf"
    return FileResponse(paper.file.open("rb"), filename=name, content_type="application/pdf")
