"""Turns the bytes of a text file into text with plain line ends, whatever its encoding."""

import codecs
import re

import charset_normalizer

from retrieval.readers.records import UnreadableFile

# UTF-32 comes first, since its little-endian mark starts with that of UTF-16.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_WIDE_ENCODINGS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_SAMPLE = 65_536
_LOST = "\ufffd"
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f]")
# Joining exports with `cat` leaves a byte-order mark in the middle.
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\ufeff]")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_HIGH_BYTES = re.compile(rb"[\x80-\xff]+")
_IDEOGRAPH_OR_LOST = re.compile("[\u3400-\u9fff\ue000-\uf8ff\ufffd]")
# In Windows-1252 these are unassigned, or are capitals and symbols that have no place inside a word.
_MAC_LETTER = re.compile(rb"[a-z][\x81\x87-\x89\x8d-\x90\x9f][a-z]")


def decode(data: bytes) -> tuple[str, list[str]]:
    """The text, and a warning if some of it was lost."""
    encoding = _marked(data) or _wide(data[:_SAMPLE]) or _narrow(data)
    text = _COLOUR_CODE.sub("", data.decode(encoding, errors="replace"))
    sample = text[:_SAMPLE]
    if len(_CONTROL.findall(sample)) + sample.count(_LOST) > max(0.05 * len(sample), 1):
        raise UnreadableFile("The file is binary data, not a paper or a bibliography. Download or export it again.")
    text = _INVISIBLE.sub("", text)
    for line_end in ("\r\r\n", "\r\n", "\r"):
        text = text.replace(line_end, "\n")
    if not text or text.isspace():
        raise UnreadableFile("The file is empty but for white space. Download or export it again.")
    if (first := text.find(_LOST)) < 0:
        return text, []
    line = text.count("\n", 0, first) + 1
    return text, [f"Some characters are damaged and show as {_LOST}, first on line {line:,}."]


def _marked(data: bytes) -> str | None:
    return next((encoding for mark, encoding in _MARKS.items() if data.startswith(mark)), None)


def _wide(sample: bytes) -> str | None:
    """Without a mark, the right width and byte order is the one that turns the zero bytes into ASCII."""
    if not (zeros := sample.count(0)):
        return None
    for encoding in _WIDE_ENCODINGS:
        text = sample.decode(encoding, "replace")
        in_ascii = len(text) - _count_non_ascii(text) - text.count("\0")
        # A stray zero in ordinary text leaves its line ends one byte wide.
        has_wide_lines = text.count("\n") >= sample.count(b"\n") / 4
        if in_ascii > zeros / 10 and text.count(_LOST) <= 1 and has_wide_lines:
            return encoding
    return None


def _narrow(data: bytes) -> str:
    if not (first := _HIGH_BYTES.search(data)):
        return "utf-8"
    start = max(first.start() - 100, 0)
    sample = data[start : start + 16 * _SAMPLE]
    # Other encodings are almost never valid UTF-8 by chance, so a few bad bytes among good ones are damage.
    as_utf8 = codecs.getincrementaldecoder("utf-8")("replace").decode(sample)
    if 2 * as_utf8.count(_LOST) <= _count_non_ascii(as_utf8):
        return "utf-8"
    # Detection by statistics needs whole words in another script; a few accents mislead it.
    runs = [len(run) for run in _HIGH_BYTES.findall(sample)]
    if sum(run for run in runs if run >= 4) > max(sum(runs) / 2, 100):
        guess = charset_normalizer.from_bytes(sample.rpartition(b"\n")[0] or sample).best()
        if guess and not (guess.language == "Chinese" and _is_gb18030(sample)):
            return guess.encoding
    if _is_gb18030(sample):
        return "gb18030"
    return "mac-roman" if len(_MAC_LETTER.findall(sample)) > len(runs) / 10 else "cp1252"


def _is_gb18030(sample: bytes) -> bool:
    """An accent and the letter after it are valid GB18030 too, but only ever spell a rare character."""
    text = sample.decode("gb18030", "replace")
    candidates = "".join(_IDEOGRAPH_OR_LOST.findall(text))
    rare = candidates.encode("gb2312", "replace").count(b"?")
    return rare <= 0.2 * _count_non_ascii(text)


def _count_non_ascii(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))
