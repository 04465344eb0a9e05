"""Tells tables from charts, lists, formulas and columns of prose, by how full the grid is and what is drawn in it."""

from statistics import median

from pincite.geometry import area, centred_in, intersection
from pincite.read.pdf.page import Cell, Page, Table
from pincite.read.pdf.tables.regions import MARKER
from pincite.read.pdf.tables.ruling import Ruling, between, coverage
from pincite.read.pdf.tables.tidy import cell_phrase, filled_rows

MATH_SIGNS = frozenset("=∑∫∂√∈⊂⊆→⇒⇔∀∃{}∏≡≈")


def is_drawn_table(table: Table, drawn_cells: int, page: Page) -> bool:
    """The grid lines of a chart enclose mostly nothing, and a frame around text has one column."""
    filled = [cell for cell in table.cells if cell.lines]
    if table.rows < 2 or table.columns < 2 or max(map(len, filled_rows(table))) < 2:
        return False
    return len(filled) >= max(3, 0.2 * drawn_cells) and not _is_figure(table, page) and not _cuts_words(filled)


def is_aligned_table(table: Table, page: Page, ruling: Ruling) -> bool:
    rows = [row for row in filled_rows(table) if len(row) > 1]
    if len(rows) < 2 or _is_figure(table, page):
        return False
    cells = [cell for row in rows for cell in row]
    values = sum(any(cell_phrase(cell).is_value for cell in row[1:]) for row in rows)
    left, top, right, bottom = table.box
    size = cells[0].lines[0][0].size
    edges = between(ruling.horizontal, top - size, bottom + size) + between(
        ruling.shade_edges, top - size, bottom + size
    )
    ruled = sum(coverage([edge], left, right) > 0.8 for edge in edges) > 1
    if len(cells) < (0.3 if ruled else 0.5) * len(rows) * table.columns or _is_formula(cells):
        return False
    if not ruled and (_is_contents(table, rows) or _is_chart(table, rows, page)):
        return False
    if 2 * values >= len(rows):
        return len(rows) > 2 or bool(edges) or table.columns > 2
    if table.columns == 2 and all(MARKER.fullmatch(cell_phrase(row[0]).text) for row in rows[1:]):
        return False
    if _is_prose(rows):
        return ruled and len(rows) > 2 and not _runs_on(rows)
    return ruled or len(rows) > (2 if table.columns > 2 else 3)


def _is_figure(table: Table, page: Page) -> bool:
    """Curves and slanted lines that are larger than a tick mark, or many small ones."""
    inside = [box for box in page.drawings if centred_in(box, table.box) and area(box) < 0.8 * area(table.box)]
    row_height = (table.box[3] - table.box[1]) / table.rows
    large = sum(min(box[2] - box[0], box[3] - box[1]) > 1.5 * row_height for box in inside)
    values = sum(cell_phrase(cell).is_value for cell in table.cells if cell.lines)
    sparse = sum(bool(cell.lines) for cell in table.cells) < 0.75 * len(table.cells)
    return large > 0 and (sparse or not values) or (sparse and len(inside) > 2 * len(table.cells))


def _is_chart(table: Table, rows: list[list[Cell]], page: Page) -> bool:
    """Labels scattered over bars or a picture."""
    if sum(map(len, rows)) > 0.85 * table.rows * table.columns:
        return False
    size = rows[0][0].lines[0][0].size
    bars = [
        f.box
        for f in page.fills
        if f.box[3] - f.box[1] > 3 * size and f.box[2] - f.box[0] < (table.box[2] - table.box[0]) / 4
    ]
    return sum(area(intersection(box, table.box)) > 0 for box in bars) > 2


def _cuts_words(cells: list[Cell]) -> bool:
    """Text that runs over the rules was not set in them."""
    cut = sum(
        any(
            line[0].left < cell.box[0] - line[0].size / 2 or line[-1].right > cell.box[2] + line[0].size / 2
            for line in cell.lines
        )
        for cell in cells
    )
    return cut > 0.3 * len(cells)


def _is_formula(cells: list[Cell]) -> bool:
    return sum(not MATH_SIGNS.isdisjoint(cell_phrase(cell).text) for cell in cells) > 0.2 * len(cells)


def _is_contents(table: Table, rows: list[list[Cell]]) -> bool:
    """Titles followed by page numbers that never fall."""
    ends = [cell_phrase(row[-1]).text for row in rows]
    pages = [int(text) for text in ends if text.isdecimal() and len(text) < 4]
    return (
        table.columns < 4
        and len(pages) > max(3, 0.7 * len(rows))
        and pages == sorted(pages)
        and not any(cell_phrase(cell).is_value for row in rows for cell in row[1:-1])
    )


def _is_prose(rows: list[list[Cell]]) -> bool:
    """No column is one of short entries."""
    lengths: dict[int, list[int]] = {}
    for row in rows:
        for cell in row:
            lengths.setdefault(cell.column, []).append(max(map(len, cell.lines)))
    return all(median(column) > 4 for column in lengths.values() if 2 * len(column) >= len(rows)) or _runs_on(rows)


def _runs_on(rows: list[list[Cell]]) -> bool:
    """Many cells start in the middle of a sentence."""
    phrases = [cell_phrase(cell) for row in rows for cell in row]
    return sum(len(phrase.words) > 3 and phrase.text[0].islower() for phrase in phrases) > 0.25 * len(phrases)
