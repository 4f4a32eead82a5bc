"""Drops the numbers that a manuscript prints beside its lines."""

from itertools import pairwise

from retrieval.readers.pdf.layout import Line

_FEWEST = 4


def drop_line_numbers(lines: list[Line]) -> list[Line]:
    numbers = [line for line in lines if line.text.isdecimal() and len(line.text) <= 5]
    prose = [line for line in lines if line.width > 10 * line.size]
    # The numbers of a table stand below or above some prose. These stand clear of nearly all of it.
    clear = [number for number in numbers if sum(number.overlaps(line) for line in prose) < 0.1 * len(prose)]
    dropped: set[Line] = set()
    while clear:
        stack = [number for number in clear if number is clear[0] or number.overlaps(clear[0])]
        clear = [number for number in clear if number not in stack]
        if _counts_up(stack):
            dropped.update(stack)
    return [line for line in lines if line not in dropped]


def _counts_up(numbers: list[Line]) -> bool:
    values = [int(number.text) for number in sorted(numbers, key=lambda number: number.baseline)]
    regular_steps = sum(after - before in (1, 5) for before, after in pairwise(values))
    return len(values) >= _FEWEST and regular_steps >= 0.7 * len(values)
