"""Splits a delimited file into rows, so that a quote left open spoils only its own."""

import csv
from collections.abc import Iterator
from typing import NamedTuple

from retrieval.readers.bibliographies.entries import MAX_ENTRY_CHARACTERS

# The default of 128 kB is less than the reference list in a row from Scopus.
csv.field_size_limit(max(csv.field_size_limit(), MAX_ENTRY_CHARACTERS))

_MAX_ROW_LINES = 1000


class Row(NamedTuple):
    """`cells` is None where the quotes are wrong. Lines count from 0, and `end` is the one after the row."""

    start: int
    end: int
    cells: list[str] | None


def read_rows(lines: list[str], delimiter: str, start: int = 0) -> Iterator[Row]:
    """The rows that are not blank."""
    while start < len(lines):
        row = read_row(lines, delimiter, start)
        if row.cells is None or any(map(str.strip, row.cells)):
            yield row
        start = row.end


def read_row(lines: list[str], delimiter: str, start: int) -> Row:
    source = (lines[index] + "\n" for index in range(start, min(start + _MAX_ROW_LINES, len(lines))))
    reader = csv.reader(source, delimiter=delimiter, strict=True, skipinitialspace=True)
    try:
        cells = next(reader)
    except csv.Error:
        return Row(start, start + 1, _read_leniently(lines[start], delimiter))
    return Row(start, start + reader.line_num, cells)


def _read_leniently(line: str, delimiter: str) -> list[str] | None:
    if len(line) > MAX_ENTRY_CHARACTERS:
        return None
    # Web of Science quotes nothing between its tabs, so a quote there is part of the text.
    if delimiter == "\t":
        return line.split("\t")
    # Quotes in pairs are only undoubled, or followed by a space.
    return None if line.count('"') % 2 else next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
