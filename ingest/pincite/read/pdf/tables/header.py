"""Reads the header of a table without a grid, from where values begin and the rule that closes it."""

from pincite.read.pdf.page import Cell
from pincite.read.pdf.tables.columns import Column, place
from pincite.read.pdf.tables.phrases import Line
from pincite.read.pdf.tables.regions import has_values
from pincite.read.pdf.tables.ruling import Ruling, between, coverage
from pincite.read.pdf.tables.spans import name_spans

MOST_HEADER_LINES = 9


def count_header_lines(lines: list[Line], columns: list[Column], ruling: Ruling) -> int:
    first_values = next((index for index, line in enumerate(lines) if _is_data(line, columns)), len(lines))
    reach = range(1, min(len(lines), MOST_HEADER_LINES))
    ruled = next((count for count in reach if _closes(lines, count, columns, ruling)), 0)
    if first_values > MOST_HEADER_LINES or first_values == len(lines):
        count = ruled or 1 + (len(lines) > 2 and len(lines[0].phrases) == 1)
    elif ruled == first_values + 1 and _names_by_number(lines, first_values):
        count = ruled
    elif 0 < ruled < first_values and not any(_is_names(line) for line in lines[ruled:first_values]):
        count = ruled
    else:
        count = first_values
    while count and _is_group_label(lines, count - 1, columns, count == ruled):
        count -= 1
    return count


def header_cells(lines: list[Line], columns: list[Column], ruling: Ruling) -> list[Cell]:
    """Names that stand above each other over the same columns are one cell. Boxes are left for the grid to set."""
    cells: list[Cell] = []
    lowest: dict[int, Cell] = {}
    for line, spans in zip(lines, name_spans(lines, columns, ruling), strict=True):
        for phrase, (start, end) in zip(line.phrases, spans, strict=True):
            above = [lowest[column] for column in range(start, end) if column in lowest]
            if above and (above[0].column, above[0].column_span) == (start, end - start) == _extent(above):
                above[0].lines.append(phrase.words)
                continue
            row = max((cell.row + 1 for cell in above), default=0)
            cells.append(Cell(row, start, [phrase.words], (0, 0, 0, 0), 1, end - start))
            lowest |= dict.fromkeys(range(start, end), cells[-1])
    depth = max((cell.row + 1 for cell in cells), default=0)
    for cell in cells:
        if all(lowest[column] is cell for column in range(cell.column, cell.column + cell.column_span)):
            cell.row_span = depth - cell.row
    return cells


def _extent(cells: list[Cell]) -> tuple[int, int] | None:
    return (cells[0].column, cells[0].column_span) if all(cell is cells[0] for cell in cells) else None


def _is_data(line: Line, columns: list[Column]) -> bool:
    """Has a label and an amount, or mostly amounts."""
    labelled = place(columns, line.phrases[0])[0] == 0
    amounts = sum(phrase.is_amount for phrase in line.phrases[labelled:])
    mostly = 2 * amounts >= len(line.phrases) - labelled
    return amounts > 0 and (mostly or (labelled and not line.phrases[-1].words[0].bold))


def _names_by_number(lines: list[Line], index: int) -> bool:
    """Whether a line of numbers above a rule names the columns: it has no label, or is set apart from the next."""
    line, below = lines[index], lines[index + 1]
    bold = all(phrase.words[0].bold for phrase in line.phrases) and not below.phrases[-1].words[0].bold
    return (
        bold or line.left > below.phrases[0].right or (index > 0 and len(lines[index - 1].phrases) < len(line.phrases))
    )


def _is_names(line: Line) -> bool:
    return len(line.phrases) > 1 and not has_values(line)


def _is_group_label(lines: list[Line], index: int, columns: list[Column], above_rule: bool) -> bool:
    """Whether a line at the header's foot names the rows below, rather than ending the name of the first column."""
    line, above = lines[index], lines[index - 1]
    if place(columns, line.phrases[-1])[0] > 0:
        return False
    gap = (line.top - above.bottom) / (line.size or 1)
    return not index or (gap > (0.5 if above_rule else -0.3) and not line.phrases[0].text.startswith("("))


def _closes(lines: list[Line], count: int, columns: list[Column], ruling: Ruling) -> bool:
    """Whether a rule or the edge of a shade runs across the whole table under the first lines."""
    low, high = lines[count - 1].middle, lines[count].middle
    edges = between(ruling.horizontal, low, high) + between(ruling.shade_edges, low, high)
    named = any(len(line.phrases) > 1 for line in lines[:count])
    return named and coverage(edges, columns[0].left, columns[-1].right) > 0.9
