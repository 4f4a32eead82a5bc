import pytest

from retrieval.readers.records import UnreadableFile
from tests.retrieval.readers.exports import endnote_xml, failures, titles


@pytest.mark.parametrize(
    ("title", "cause"), [("R & D", "XML is invalid"), ("<b>" * 200 + "</b>" * 200, "nested")], ids=["invalid", "deep"]
)
def test_bad_record_fails_alone(read, title, cause):
    reading = read(endnote_xml(["A", title, "C"]))
    [failure] = failures(reading)
    assert titles(reading) == ["A", "C"]
    assert failure.startswith("entry 2, line 3: ")
    assert cause in failure


def test_file_cut_off_between_records_is_reported(read):
    [failure] = failures(read(endnote_xml(["A"]).removesuffix("</records></xml>")))
    assert failure.startswith("after entry 1: The file ends early")


@pytest.mark.parametrize("doctype", ['<!DOCTYPE xml [<!ENTITY a "b">]>', '<!DOCTYPE xml SYSTEM "absent.dtd">'])
def test_entities_and_dtds_are_refused(read, doctype):
    with pytest.raises(UnreadableFile, match="entities or a DTD"):
        read(endnote_xml(["&a;"]).replace("<xml>", f"{doctype}<xml>"))
