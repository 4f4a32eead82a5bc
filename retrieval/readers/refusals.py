"""Names the kinds of file that people upload by mistake, and says what to do about each."""

import re

from retrieval.readers.records import UnreadableFile

ARCHIVE = "The file is an archive. Unpack it and upload the files inside."
SPREADSHEET = "The file is a spreadsheet. Save it as CSV and upload that."
OTHER_DOCUMENT = "The file is a kind of document that cannot be read. Save it as DOCX or PDF and upload that."
_EXPORT_AGAIN = "Export the references as RIS or BibTeX."

_BINARY = {
    # Word wraps an encrypted DOCX in the same container as its old formats.
    rb"\xd0\xcf\x11\xe0": (
        "The file is an old Word or Excel file (.doc, .xls), or is encrypted. "
        "Save it as DOCX or CSV, without a password."
    ),
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[\0 ]": ARCHIVE,
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP": (
        "The file is an image. If it is a scan, save it as a PDF and upload that."
    ),
    rb"SQLite format 3\0": f"The file is a database, perhaps a reference manager's own. {_EXPORT_AGAIN}",
    rb"\{\\rtf|%!PS": OTHER_DOCUMENT,
}
_TEXT = {
    r"(?i)\A\s*(?:<\?xml[^>]*>\s*)?(?:<!--(?:(?!-->).)*-->\s*)*<(?:!doctype html|html|head|body|script|meta|title)\b": (
        "The file is a web page, such as a publisher's sign-in page, and is not a PDF. "
        "Open the paper in a browser and download the PDF itself."
    ),
    r"\A\s*<(?:\?xml|!DOCTYPE|rdf:|\w+ xmlns)": f"The file is XML, but not an EndNote export. {_EXPORT_AGAIN}",
    r"\AFN [^\n]+\nVR \d": f"The file is in the plain text format of Web of Science. {_EXPORT_AGAIN}",
    r"\A\s*%0 [^\n]+\n+%\w ": f"The file is in the tagged format of EndNote (.enw). {_EXPORT_AGAIN}",
}
_HEAD_CHARACTERS = 4096


def refuse_other_binary(head: bytes) -> None:
    for signature, refusal in _BINARY.items():
        if re.match(signature, head, re.S):
            raise UnreadableFile(refusal)


def refuse_other_text(text: str) -> None:
    """Stop what would otherwise pass for prose, and enter the library as one meaningless paper."""
    for signature, refusal in _TEXT.items():
        if re.match(signature, text[:_HEAD_CHARACTERS], re.S):
            raise UnreadableFile(refusal)
