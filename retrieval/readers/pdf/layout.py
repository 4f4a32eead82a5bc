"""Text with its place on the page. Lengths are in points, measured from the top left corner."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

# Stands in a line's text for a gap much wider than a space, as between the cells of a table.
GAP = "\t"
# The margins of a poster, or of a web page saved whole, do not grow with its height.
_TALLEST_SHEET = 1000


@dataclass(frozen=True, slots=True)
class Style:
    size: float
    font: str = ""
    bold: bool = False

    def has_size(self, size: float, tolerance: float = 0.05) -> bool:
        return abs(self.size - size) <= tolerance * size


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    text: str
    # The text with a gap in place of each superscript, which frees names from their affiliation marks.
    unmarked: str
    left: float
    right: float
    baseline: float
    style: Style
    # Its rank in the order in which the page draws its text.
    drawn: int = 0

    @property
    def size(self) -> float:
        return self.style.size

    @property
    def width(self) -> float:
        return self.right - self.left

    def overlaps(self, other: "Line") -> bool:
        """Whether one lies at least partly above the other."""
        return self.left < other.right and other.left < self.right


@dataclass(slots=True)
class Page:
    number: int
    height: float
    lines: list[Line]
    # Text that runs across the rest: watermarks, axis labels and arXiv's stamp.
    sideways: str = ""
    # Running heads, feet and page numbers, once they have been taken out of `lines`.
    furniture: list[Line] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    def is_near_edge(self, line: Line, share: float) -> bool:
        """Whether the line is within this share of the page's height from its top or bottom."""
        return min(line.baseline, self.height - line.baseline) < share * min(self.height, _TALLEST_SHEET)


@dataclass(slots=True, eq=False)
class Paragraph:
    page: int
    lines: list[Line]
    text: str

    @property
    def style(self) -> Style:
        return main_style(self.lines)


def main_style(lines: Iterable[Line]) -> Style:
    """The style in which most of the text is set."""
    lengths: Counter[Style] = Counter()
    for line in lines:
        lengths[line.style] += len(line.text)
    return max(lengths, key=lengths.__getitem__)
