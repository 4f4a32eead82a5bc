import base64
import gzip
import random

import pytest

from retrieval.readers.records import UnreadableFile
from tests.retrieval.readers.packages import archive

NOISE = random.Random(1).randbytes(3000)
CASES = {
    "white space": (b"\xef\xbb\xbf \r\n", "is empty"),
    "binary": (NOISE, "binary data"),
    "zeros": (bytes(500), "binary data"),
    "gibberish": (base64.encodebytes(NOISE), "gibberish"),
    "old Word": (b"\xd0\xcf\x11\xe0" + NOISE, "old Word or Excel file.*Save it as DOCX"),
    "spreadsheet": (archive({"xl/workbook.xml": ""}), "spreadsheet. Save it as CSV"),
    "OpenDocument": (archive({"mimetype": "application/vnd.oasis.opendocument.text"}), "Save it as DOCX or PDF"),
    "zip": (archive({"%PDF-1.7": ""}), "archive. Unpack it"),
    "gzip": (gzip.compress(b"text"), "archive. Unpack it"),
    "image": (b"\x89PNG\r\n" + NOISE, "is an image"),
    "web page": (b"\n<!-- x -->\n<!DOCTYPE html><title>Sign in</title>", "web page.*download the PDF itself"),
    "other XML": (b'<?xml version="1.0"?><article/>', "not an EndNote export"),
    "EndNote tags": (b"%0 Journal Article\n%T Tides\n", "Export the references as RIS"),
}


@pytest.mark.parametrize(("content", "cause"), CASES.values(), ids=CASES)
def test_other_kinds_of_file_are_refused_with_advice(read, content, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read(content)
