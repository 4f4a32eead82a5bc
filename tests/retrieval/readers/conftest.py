import pytest

from retrieval.readers import read_file


@pytest.fixture
def read(tmp_path):
    """Reads text or bytes as an upload whose name says nothing true of its format."""

    def read(content):
        path = tmp_path / "upload"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_file(path, name="field notes.pdf")

    return read
