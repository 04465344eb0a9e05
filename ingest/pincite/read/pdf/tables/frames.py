"""Text that only happens to stand beside a framed table is no column of it, on the evidence of the frame's corners."""

from pincite.read.pdf.page import Rule, Table
from pincite.read.pdf.tables.phrases import Line, words_to_lines
from pincite.read.pdf.tables.ruling import Ruling

_CORNER = 4
"""In points."""
_FRAMED_HEIGHT = 0.8


def within_frame(table: Table, ruling: Ruling) -> list[Line]:
    """The table's lines without its first column, if that is mostly empty and left of a frame. Otherwise none."""
    filled = [cell for cell in table.cells if cell.lines]
    stub = [cell for cell in filled if cell.column == 0]
    if not stub or 2 * sum(cell.row_span for cell in stub) >= table.rows - table.header_rows:
        return []
    outside = max(word.right for cell in stub for line in cell.lines for word in line)
    inside = [word for cell in filled if cell.column for line in cell.lines for word in line]
    start = min(((word.left + word.right) / 2 for word in inside), default=outside)
    is_framed = any(outside < wall.at < start and _is_left_side(wall, table, ruling) for wall in ruling.vertical)
    return words_to_lines(inside, ruling.vertical) if is_framed else []


def _is_left_side(wall: Rule, table: Table, ruling: Ruling) -> bool:
    _, top, _, bottom = table.box
    corners = [rule.at for rule in ruling.horizontal if abs(rule.start - wall.at) < _CORNER]
    is_closed = all(any(abs(at - end) < _CORNER for at in corners) for end in (wall.start, wall.end))
    return is_closed and min(wall.end, bottom) - max(wall.start, top) > _FRAMED_HEIGHT * (bottom - top)
