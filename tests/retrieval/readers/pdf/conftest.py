import pytest

from retrieval.readers.pdf.reader import read
from tests.pdfs import draw


@pytest.fixture
def read_pages(tmp_path):
    """Draws pages and reads them in this process, which spares each test the start of a child."""

    def read_pages(*pages, info=None):
        path = tmp_path / "paper.pdf"
        path.write_bytes(draw(pages, info=info))
        return read(path).papers[0]

    return read_pages
