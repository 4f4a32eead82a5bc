"""Small PDFs for tests, set in a font that every reader has built in. The same arguments give the same bytes."""

import io
import math
import textwrap
from dataclasses import dataclass

import pydyf
import pypdfium2

WIDTH, HEIGHT = 595, 842
MARGIN = 60


@dataclass(frozen=True)
class Text:
    """One printed line, with its baseline `y` points below the top of the page."""

    text: str
    x: float = MARGIN
    y: float = 100
    size: float = 10
    bold: bool = False
    degrees: float = 0


def make_pdf(title, pages, authors="Ada Lovelace, Alan Turing", year=2021):
    """A paper with one page for each string in `pages`, in which a line break starts a paragraph."""
    front = front_matter(title, authors, year)
    return draw(
        [
            [*front, *column(text, y=front[-1].y + 40)] if index == 0 else column(text)
            for index, text in enumerate(pages or [""])
        ]
    )


def front_matter(title="Tides of the Inner Sea", authors="Ada Lovelace, Alan Turing", year=2021):
    lines = column(title, size=18, characters=48, bold=True)
    y = lines[-1].y if lines else 100
    lines += column(authors, y=y + 30, size=12, characters=75)
    return [*lines, Text(f"Published {year}" if year else "", y=lines[-1].y + 24 if lines else y, size=9)]


def column(text, *, x=MARGIN, y=100, size=10, characters=95, bold=False):
    """`text` wrapped into lines, with a gap after each paragraph."""
    lines = []
    for paragraph in text.split("\n"):
        for line in textwrap.wrap(paragraph, characters, break_on_hyphens=False):
            lines.append(Text(line, x, y, size, bold))
            y += 1.2 * size
        y += size
    return lines


def draw(pages, *, info=None):
    """A PDF with one page for each list of `Text`, drawn in the order given. `info` is its metadata."""
    document = pydyf.PDF()
    fonts = pydyf.Dictionary(
        {
            "Regular": _latin_font("Helvetica"),
            "Bold": _latin_font("Helvetica-Bold"),
            "Chinese": _chinese_font(),
        }
    )
    for lines in pages:
        content = pydyf.Stream([_show(line) for line in lines])
        document.add_object(content)
        # A page grows to hold its text, so that a test never loses the end of a long one.
        bottom = min([0, *(HEIGHT - line.y - 20 for line in lines)])
        page = {
            "Type": "/Page",
            "Parent": document.pages.reference,
            "MediaBox": pydyf.Array([0, bottom, WIDTH, HEIGHT]),
            "Resources": pydyf.Dictionary({"Font": fonts}),
            "Contents": content.reference,
        }
        document.add_page(pydyf.Dictionary(page))
    document.info.update({key: pydyf.String(value) for key, value in (info or {}).items()})
    output = io.BytesIO()
    document.write(output)
    return output.getvalue()


def scanned(pdf):
    """The same pages as pictures, with no text layer."""
    with pypdfium2.PdfDocument(pdf) as document:
        first, *rest = [page.render(scale=2, grayscale=True).to_pil().copy() for page in document]
    output = io.BytesIO()
    first.save(output, "PDF", resolution=144, save_all=True, append_images=rest, creationDate=None, modDate=None)
    return output.getvalue()


def encrypted(pdf):
    """The same file, asking for a password."""
    secret = "5a" * 32
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -44 /O <{secret}> /U <{secret}> >> /Root"
    before, _, after = pdf.rpartition(b"/Root")
    return before + lock.encode() + after


def _show(line):
    try:
        font, encoded = "Bold" if line.bold else "Regular", line.text.encode("cp1252")
    except UnicodeEncodeError:
        font, encoded = "Chinese", line.text.encode("utf-16-be")
    cos, sin = math.cos(math.radians(line.degrees)), math.sin(math.radians(line.degrees))
    matrix = " ".join(f"{number:.3f}" for number in (cos, sin, -sin, cos, line.x, HEIGHT - line.y))
    return f"BT /{font} {line.size} Tf {matrix} Tm <{encoded.hex()}> Tj ET"


def _latin_font(name):
    font = {"Type": "/Font", "Subtype": "/Type1", "BaseFont": f"/{name}", "Encoding": "/WinAnsiEncoding"}
    return pydyf.Dictionary(font)


def _chinese_font():
    system = {"Registry": pydyf.String("Adobe"), "Ordering": pydyf.String("GB1"), "Supplement": 4}
    name = {"Type": "/Font", "BaseFont": "/STSong-Light"}
    glyphs = pydyf.Dictionary({**name, "Subtype": "/CIDFontType0", "CIDSystemInfo": pydyf.Dictionary(system)})
    return pydyf.Dictionary(
        {**name, "Subtype": "/Type0", "Encoding": "/UniGB-UCS2-H", "DescendantFonts": pydyf.Array([glyphs])}
    )
