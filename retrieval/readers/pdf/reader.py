"""From a file to a paper, step by step."""

from pathlib import Path

from retrieval.readers.pdf.abstract import find_abstract
from retrieval.readers.pdf.document import load
from retrieval.readers.pdf.flow import rejoin
from retrieval.readers.pdf.front import read_front
from retrieval.readers.pdf.furniture import remove_furniture
from retrieval.readers.pdf.hyphens import Joiner
from retrieval.readers.pdf.imprint import is_small_print, read_imprint
from retrieval.readers.pdf.order import in_reading_order
from retrieval.readers.pdf.paragraphs import body_style, build_paragraphs, usual_leading
from retrieval.readers.pdf.references import without_references
from retrieval.readers.pdf.sections import to_blocks
from retrieval.readers.records import PaperRecord, Reading


def read(path: Path) -> Reading:
    """Read a PDF in this process. pdfium is not thread-safe, so workers go through `read_pdf`."""
    document = load(path)
    pages, first = document.pages, document.pages[0]
    body = body_style([line for page in pages for line in page.lines])
    remove_furniture(pages)
    for page in pages:
        page.lines = in_reading_order(page.lines)

    joiner = Joiner(page.text for page in pages)
    front = read_front(first, document.metadata, joiner, body)
    first.lines = [line for line in first.lines if line not in front.lines]

    leading = usual_leading(pages, body.size)
    paragraphs = [paragraph for page in pages for paragraph in build_paragraphs(page, joiner, leading)]
    paragraphs = without_references(paragraphs, body)
    imprint = read_imprint(pages, [each for each in paragraphs if each.page == first.number], document.metadata)
    paragraphs = [each for each in paragraphs if not is_small_print(each, first)]
    paragraphs = rejoin(paragraphs, joiner, body)

    paper = PaperRecord(
        title=front.title,
        authors=front.authors,
        year=imprint.year,
        doi=imprint.doi,
        arxiv_id=imprint.arxiv_id,
        venue=imprint.venue,
        url=imprint.url,
        abstract=find_abstract([each for each in paragraphs if each.page == first.number], body),
        page_count=document.page_count,
        blocks=to_blocks(paragraphs, body),
    )
    return Reading(format="pdf", is_document=True, papers=[paper], warnings=document.warnings)
