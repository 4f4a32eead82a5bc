"""Published papers, which belong to others and so are kept outside the project."""

import json
import os
import unicodedata
from pathlib import Path

import pytest

from retrieval.passages import cut_passages
from retrieval.readers.pdf.reader import read
from retrieval.sentences import is_quotable, split_sentences

CHECKOUT = Path(__file__).resolve().parents[4]
PAPERS = Path(os.environ.get("LABMAP_TEST_DATA", CHECKOUT.parent / "shared" / "data")) / "papers"

if not PAPERS.is_dir():
    pytest.skip(f"No real papers in {PAPERS}; set LABMAP_TEST_DATA.", allow_module_level=True)

EXPECTED = [each for each in json.loads((PAPERS / "expected.json").read_bytes())["papers"] if each["text_layer"]]


def plain(text):
    return " ".join(unicodedata.normalize("NFKC", text).split())


@pytest.mark.parametrize("expected", EXPECTED, ids=lambda expected: expected["file"])
def test_paper_gives_its_metadata_and_its_sentence(expected):
    [paper] = read(PAPERS / expected["file"]).papers

    assert plain(paper.title).casefold() == plain(expected["title"]).casefold()
    assert paper.authors[0].family == expected["first_author_family"]
    assert paper.doi == (expected["doi"] and expected["doi"].lower())
    assert paper.year in (expected["year"], None)
    assert paper.page_count == expected["pages"]

    on_page = [passage for passage in cut_passages(paper.blocks) if passage.page == expected["sentence_page"]]
    quotable = [each for passage in on_page for each in split_sentences(passage.text) if is_quotable(each)]
    assert plain(expected["sentence"]) in map(plain, quotable)
