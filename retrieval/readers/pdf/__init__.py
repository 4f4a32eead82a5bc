"""Reads a PDF into one paper."""

from pathlib import Path

import pypdfium2

from retrieval.readers.records import Block, PaperRecord, Reading, UnreadableFile


def is_pdf(head: bytes) -> bool:
    return b"%PDF-" in head[:1024]


def read_pdf(path: Path, *, name: str) -> Reading:
    try:
        with pypdfium2.PdfDocument(path) as document:
            texts = [page.get_textpage().get_text_range() for page in document]
    except pypdfium2.PdfiumError as error:
        raise UnreadableFile("The PDF is damaged.") from error
    blocks = [Block(page=page, text=" ".join(text.split())) for page, text in enumerate(texts, 1) if text.strip()]
    if not blocks:
        raise UnreadableFile("The PDF has no text.")
    title = texts[0].strip().partition("\r")[0] or Path(name).stem
    return Reading(format="pdf", papers=[PaperRecord(title=title, page_count=len(texts), blocks=blocks)])
