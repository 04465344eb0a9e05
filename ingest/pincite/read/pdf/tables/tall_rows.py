"""Mends the rows beside a tall cell of prose, from the edges drawn in one column or from where the labels stand."""

from itertools import pairwise

from pincite.read.pdf.tables.columns import Column, place
from pincite.read.pdf.tables.phrases import Line
from pincite.read.pdf.tables.rows import dividers, is_divided
from pincite.read.pdf.tables.ruling import Ruling, coverage

Rows = list[list[Line]]


def join_tall_rows(rows: Rows, columns: list[Column], ruling: Ruling) -> Rows:
    """A stray row holds nothing but sentences in one later column, so it is a part of another row's cell."""
    prose = _prose_columns(rows, columns)
    stray = [{place(columns, phrase) for line in row for phrase in line.phrases} <= prose for row in rows]
    if not any(stray) or all(stray):
        return rows
    lines = [line for row in rows for line in row]
    for column in range(len(columns)):
        if (column, column + 1) not in prose and (bands := _bands(lines, columns[column], ruling)):
            return bands
    return _around_labels(rows, stray, columns, prose) if stray[0] else _under_labels(rows, stray, columns, ruling)


def _prose_columns(rows: Rows, columns: list[Column]) -> set[tuple[int, int]]:
    long: dict[tuple[int, int], list[bool]] = {}
    for phrase in (phrase for row in rows for line in row for phrase in line.phrases):
        long.setdefault(place(columns, phrase), []).append(phrase.is_long)
    return {(a, b) for (a, b), found in long.items() if 0 < a == b - 1 and 2 * sum(found) > max(len(found), 6)}


def _has_edge(above: Line, below: Line, column: Column, ruling: Ruling) -> bool:
    return coverage(dividers(above, below, ruling), column.left, column.right) > 0.9


def _bands(lines: list[Line], column: Column, ruling: Ruling) -> Rows | None:
    """Cut at the edges in one column, if each band then has a label and at most one line of values."""
    bands = [[lines[0]]]
    for above, below in pairwise(lines):
        if _has_edge(above, below, column, ruling):
            bands.append([])
        bands[-1].append(below)
    valued = [sum(any(phrase.is_value for phrase in line.phrases[1:]) for line in band) for band in bands]
    labelled = all(any(line.left < column.right for line in band) for band in bands)
    return bands if labelled and max(valued) == 1 and sum(valued) > 1 else None


def _under_labels(rows: Rows, stray: list[bool], columns: list[Column], ruling: Ruling) -> Rows:
    """Labels stand at the top of their rows, and a further paragraph goes to the row above."""
    joined: Rows = []
    for row, is_stray in zip(rows, stray, strict=True):
        if is_stray and joined[-1][-1].right > row[0].left and not is_divided(joined[-1][-1], row[0], columns, ruling):
            joined[-1] += row
        else:
            joined.append(list(row))
    return joined


def _around_labels(rows: Rows, stray: list[bool], columns: list[Column], prose: set[tuple[int, int]]) -> Rows:
    """Labels stand half way down, so a row reaches as far below its label as it starts above it."""
    joined: Rows = []
    floor: float | None = None
    for row, is_stray in zip(rows, stray, strict=True):
        if not joined or (floor is not None and (not is_stray or row[0].middle > floor)):
            joined.append([])
            floor = None
        joined[-1] += row
        if not is_stray:
            own = [line for line in row if any(place(columns, phrase) not in prose for phrase in line.phrases)]
            floor = own[0].top + own[-1].bottom - joined[-1][0].top
    if floor is None:
        joined[-2:] = [joined[-2] + joined[-1]]
    return joined
