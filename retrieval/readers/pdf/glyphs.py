"""Asks pdfium where each character of a page stands."""

import ctypes
import math
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from retrieval.readers.pdf.layout import Style

_BOLD_NAME = re.compile(r"bold|black|heavy|demi|-medi(?:ital)?$|bx(?:ti)?\d|[.-]bi?(?:\+\w+)?$", re.I)
_SUBSET_PREFIX = re.compile(r"^[A-Z]{6}\+")
_LINE_END_HYPHEN = 2
_TILT_DEGREES = 5


@dataclass(slots=True)
class Glyph:
    text: str
    left: float
    right: float
    baseline: float
    style: Style
    after_space: bool


class Glyphs(NamedTuple):
    upright: list[Glyph]
    sideways: str
    page_height: float


class _Run(NamedTuple):
    """What the characters of one text object have in common."""

    style: Style
    degrees: int
    x: float
    y: float


class _Character(NamedTuple):
    text: str
    box: tuple[float, float, float, float]
    run: _Run
    after_space: bool


def read_glyphs(page: pypdfium2.PdfPage) -> Glyphs:
    """The page's characters in drawing order, with the page turned so that most of them are upright."""
    directions = _characters_by_direction(page.get_textpage())
    degrees = max(directions, key=lambda degrees: len(directions[degrees]), default=0)
    cos, sin = round(math.cos(math.radians(degrees))), round(math.sin(math.radians(degrees)))

    def turn(box: tuple[float, float, float, float]) -> tuple[float, float, float, float]:
        x0, x1 = box[0] * cos + box[1] * sin, box[2] * cos + box[3] * sin
        y0, y1 = box[0] * sin - box[1] * cos, box[2] * sin - box[3] * cos
        return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)

    page_left, page_top, page_right, page_bottom = turn(page.get_bbox())
    upright = []
    for text, box, run, after_space in directions.pop(degrees, []) if degrees % 90 == 0 else []:
        left, _, right, _ = turn(box)
        baseline = run.x * sin - run.y * cos
        if page_left <= right and left <= page_right and page_top <= baseline <= page_bottom:
            upright.append(
                Glyph(text, left - page_left, right - page_left, baseline - page_top, run.style, after_space)
            )
    sideways = "".join(" " * each.after_space + each.text for others in directions.values() for each in others)
    return Glyphs(upright, sideways, page_bottom - page_top)


def _characters_by_direction(text_page: pypdfium2.PdfTextPage) -> dict[int, list[_Character]]:
    handle, box = text_page.raw, raw.FS_RECTF()
    runs: dict[bytes, _Run] = {}
    directions = defaultdict(list)
    after_space = False
    for index in range(text_page.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, index)
        text = chr(code) if code <= 0x10FFFF else "\ufffd"
        if text.isspace() and (code >= 32 or text == "\t" or raw.FPDFText_IsGenerated(handle, index)):
            # pdfium also breaks the line after a superscript, so its line breaks say nothing about spaces.
            after_space = after_space or text not in "\r\n"
            continue
        if code == _LINE_END_HYPHEN and raw.FPDFText_IsHyphen(handle, index):
            text = "-"
        address = bytes(raw.FPDFText_GetTextObject(handle, index))
        if (run := runs.get(address)) is None:
            run = runs[address] = _read_run(text_page, index)
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        directions[run.degrees].append(_Character(text, (box.left, box.bottom, box.right, box.top), run, after_space))
        after_space = False
    return directions


def _read_run(text_page: pypdfium2.PdfTextPage, index: int) -> _Run:
    handle, matrix, name = text_page.raw, raw.FS_MATRIX(), ctypes.create_string_buffer(128)
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetMatrix(handle, index, matrix)
    raw.FPDFText_GetCharOrigin(handle, index, x, y)
    raw.FPDFText_GetFontInfo(handle, index, name, len(name), None)
    font = _SUBSET_PREFIX.sub("", name.value.decode("latin-1"))
    scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    size = abs(raw.FPDFText_GetFontSize(handle, index)) * scale
    if size <= 1:
        # Bitmap fonts keep their scale to themselves.
        _, bottom, _, top = text_page.get_charbox(index, loose=True)
        size = max(top - bottom, 1)
    degrees = round(math.degrees(math.atan2(matrix.b, matrix.a)) / (2 * _TILT_DEGREES)) * 2 * _TILT_DEGREES % 360
    return _Run(Style(round(size, 1), font, bool(_BOLD_NAME.search(font))), degrees, x.value, y.value)
