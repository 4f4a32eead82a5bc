import io
import json

import pytest
from django.core.management import CommandError, call_command

from tests.pdfs import make_pdf


@pytest.fixture
def paper(tmp_path):
    path = tmp_path / "tides.pdf"
    path.write_bytes(make_pdf("Tides of the Inner Sea", ["It rises.", "", "It falls."]))
    return path


def inspect(*arguments):
    output = io.StringIO()
    call_command("inspect", *arguments, stdout=output)
    return output.getvalue()


def test_json_shows_what_an_import_would_read(paper):
    [found] = json.loads(inspect(paper, "--json"))["papers"]
    assert (found["title"], found["year"], found["doi"]) == ("Tides of the Inner Sea", 2021, None)
    assert found["authors"][0] == {"family": "Lovelace", "given": "Ada"}
    assert [(passage["page"], passage["text"]) for passage in found["passages"]] == [(1, "It rises."), (3, "It falls.")]


def test_summary_shows_metadata_and_warnings(paper):
    summary = inspect(paper)
    assert summary.startswith("Tides of the Inner Sea\n  Authors   Ada Lovelace, Alan Turing\n")
    assert "Warning: No readable text was found on page 2" in summary


def test_missing_file_is_named_with_its_cause(tmp_path):
    with pytest.raises(CommandError, match=r"absent\.pdf: The file cannot be opened: No such file"):
        inspect(tmp_path / "absent.pdf")


def test_bibliography_shows_its_papers_and_failures_even_on_an_ascii_terminal(tmp_path):
    path = tmp_path / "list"
    path.write_text("Title,Abstract\nMarée,It rises.\n,Untitled.\n", encoding="utf-8")
    terminal = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    call_command("inspect", path, "--json", stdout=terminal)
    terminal.seek(0)
    report = json.load(terminal)
    [found] = report["papers"]
    assert found["title"] == "Marée"
    assert found["passages"] == [{"page": None, "section": "Abstract", "text": "It rises."}]
    assert report["failures"] == [{"where": "line 3", "cause": "The entry has no title."}]
