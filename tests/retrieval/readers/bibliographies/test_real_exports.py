import json

from retrieval.readers import read_file
from tests.samples import shared_data


def comparable(title):
    return title.casefold().removesuffix(".")


def test_real_exports_give_their_expected_entries():
    folder = shared_data("bibliographies")
    found, expected = {}, {}
    for each in json.loads((folder / "expected.json").read_text())["files"]:
        reading = read_file(folder / each["file"], name="upload")
        paper, first = reading.papers[0], each["first"]
        found[each["file"]] = (
            (reading.format, len(reading.papers), reading.failures, reading.warnings),
            (comparable(paper.title), paper.authors[0].family if paper.authors else None, paper.year, paper.doi),
        )
        expected[each["file"]] = (
            (each["format"], each["entries"], [], []),
            (comparable(first["title"]), first["first_author_family"], first["year"], first["doi"]),
        )
    assert found
    assert found == expected
