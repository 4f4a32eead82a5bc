"""Reads the lines of a scanned page, where the `ocr` extra is installed."""

import math
import re
from collections import Counter
from functools import cache
from importlib import import_module
from typing import Any

import pypdfium2

from retrieval.readers.pdf.layout import GAP, Line, Page, Style

# About 160 dpi on A4. The engine shrinks anything over 2,000 pixels.
_LONG_SIDE_PIXELS = 1900
_BOX_HEIGHT_IN_EMS = 1.2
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
    sizes = _even_out([math.dist(box[0], box[3]) / _BOX_HEIGHT_IN_EMS for _, box in upright])
    lines = [
        Line(
            text,
            _MARKS.sub(GAP, text),
            box[0][0],
            box[1][0],
            (box[0][1] + box[2][1]) / 2 + size / 3,
            Style(size),
            drawn,
        )
        for drawn, ((text, box), size) in enumerate(zip(upright, sizes, strict=True))
    ]
    return Page(number, page.get_height(), lines)


@cache
def _engine() -> Any:
    return import_module("rapidocr").RapidOCR(params={"Global.log_level": "error", "Global.use_cls": False})


def _even_out(sizes: list[float]) -> list[float]:
    """Measured sizes vary with the letters in a line, so each takes the nearest of a few common sizes."""
    usual: list[int] = []
    for size, _ in Counter(max(round(size), 1) for size in sizes).most_common():
        if all(abs(size - each) > _SIZE_TOLERANCE * each for each in usual):
            usual.append(size)
    return [min(usual, key=lambda each: abs(size - each)) for size in sizes]
