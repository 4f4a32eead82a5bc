"""Puts the lines of a page in reading order, by cutting it along its white space."""

from collections.abc import Callable

from retrieval.readers.pdf.layout import Line


def in_reading_order(lines: list[Line]) -> list[Line]:
    if len(lines) < 2:
        return lines
    parts = _stacked_regions(lines)
    if len(parts) == 1:
        parts = _columns(lines)
    if len(parts) == 1:
        return sorted(lines, key=lambda line: (line.baseline, line.left))
    return [line for part in parts for line in in_reading_order(part)]


def _stacked_regions(lines: list[Line]) -> list[list[Line]]:
    """The page from top to bottom, with rows that share a gutter kept together."""
    regions: list[list[Line]] = []
    for row in _rows(lines):
        if regions and _has_columns(regions[-1] + row) and not _is_finished(regions[-1], row, lines):
            regions[-1] += row
        else:
            regions.append(row)
    settled = [regions.pop()]
    for above in reversed(regions):
        kept = len(above) - _count_column_heads(above, settled[-1])
        settled[-1] += above[kept:]
        if kept:
            settled.append(above[:kept])
    return settled[::-1]


def _count_column_heads(above: list[Line], region: list[Line]) -> int:
    """How many of the last lines above belong to the region's columns, which may start at different heights."""
    if len(above) > len(region) or not _has_columns(region):
        return 0
    if _has_columns(above) and _has_columns(above + region):
        return 0  # they were parted on purpose
    heads: list[Line] = []
    for row in reversed(_rows(above)):
        if not _has_columns(row + heads + region):
            break
        heads += row
    return len(heads)


def _is_finished(region: list[Line], row: list[Line], lines: list[Line]) -> bool:
    """Whether new columns begin below the region's, as a reference list's may. Only drawing order can tell."""
    bottom = max(line.baseline for line in region)
    if row[0].baseline - bottom < 2 * row[0].size:
        return False
    columns = [[line.drawn for line in column] for column in _columns(region)]
    if len(columns) < 2 or min(len(columns[0]), len(columns[-1])) < 2 or max(columns[0]) > min(columns[-1]):
        return False
    return all(line.drawn > max(columns[-1]) for line in lines if line.baseline > bottom)


def _has_columns(lines: list[Line]) -> bool:
    return len(_columns(lines)) > 1


def _rows(lines: list[Line]) -> list[list[Line]]:
    return _split(lines, lambda line: (line.baseline - 0.7 * line.size, line.baseline))


def _columns(lines: list[Line]) -> list[list[Line]]:
    return _split(lines, lambda line: (line.left, line.right))


def _split(lines: list[Line], extent: Callable[[Line], tuple[float, float]]) -> list[list[Line]]:
    """The lines in groups, parted wherever none of them covers the axis along which `extent` measures."""
    groups: list[list[Line]] = []
    reach = 0.0
    for line in sorted(lines, key=extent):
        start, end = extent(line)
        if not groups or start > reach:
            groups.append([])
            reach = end
        groups[-1].append(line)
        reach = max(reach, end)
    return groups
