"""Reads the lines of a scanned page, where the `ocr` extra is installed."""

import math
import re
from collections import Counter
from functools import cache
from importlib import import_module
from typing import Any

import pypdfium2

from retrieval.readers.pdf.layout import GAP, Line, Page, Style
from retrieval.sentences import UNSPACED

# About 160 dpi on A4. The engine shrinks anything over 2,000 pixels.
_LONG_SIDE_PIXELS = 1900
_BOX_HEIGHT_IN_EMS = 1.2
_LETTER_WIDTH_IN_EMS = 0.47
_SIZE_TOLERANCE = 0.22
_MARKS = re.compile(r"\d[\d,.]*")


def recognise(page: pypdfium2.PdfPage, number: int) -> Page:
    scale = _LONG_SIDE_PIXELS / max(page.get_size())
    result = _engine()(page.render(scale=scale).to_numpy())
    found = [
        (text.strip(), (box / scale).tolist())
        for text, box in (zip(result.txts, result.boxes, strict=True) if result.txts else [])
        if text.strip()
    ]
    # Each box lists its corners clockwise from the top left. A tall one holds sideways text.
    upright = [(text, box) for text, box in found if len(text) < 3 or math.dist(*box[:2]) > math.dist(*box[1:3])]
    sizes = _even_out([_measure_size(text, box) for text, box in upright])
    lines = [
        _as_line(text, box, size, drawn) for drawn, ((text, box), size) in enumerate(zip(upright, sizes, strict=True))
    ]
    return Page(number, page.get_height(), lines)


@cache
def _engine() -> Any:
    return import_module("rapidocr").RapidOCR(params={"Global.log_level": "error", "Global.use_cls": False})


def _as_line(text: str, box: list[list[float]], size: float, drawn: int) -> Line:
    (left, top), _, (right, bottom), _ = box
    return Line(text, _MARKS.sub(GAP, text), left, right, (top + bottom) / 2 + size / 3, Style(size), drawn)


def _measure_size(text: str, box: list[list[float]]) -> float:
    """A box's height depends on its descenders and its width on its letters, so neither is trusted alone."""
    ems = (len(text) + len(UNSPACED.findall(text))) * _LETTER_WIDTH_IN_EMS
    return math.sqrt(math.dist(box[0], box[3]) / _BOX_HEIGHT_IN_EMS * math.dist(box[0], box[1]) / ems)


def _even_out(sizes: list[float]) -> list[float]:
    """Measured sizes vary with the letters in a line, so each takes the nearest of a few common sizes."""
    usual: list[int] = []
    for size, _ in Counter(max(round(size), 1) for size in sizes).most_common():
        if all(abs(size - each) > _SIZE_TOLERANCE * each for each in usual):
            usual.append(size)
    return [min(usual, key=lambda each: abs(size - each)) for size in sizes]
