"""Reads the header of a table without a grid, from where values begin, underlines and how names centre on columns."""

from pincite.read.pdf.page import Cell
from pincite.read.pdf.tables.columns import Column, place
from pincite.read.pdf.tables.phrases import Line, Phrase
from pincite.read.pdf.tables.regions import has_values
from pincite.read.pdf.tables.ruling import Ruling, between, coverage

MOST_HEADER_LINES = 9


def count_header_lines(lines: list[Line], columns: list[Column], ruling: Ruling) -> int:
    first_values = next((index for index, line in enumerate(lines) if _is_data(line, columns)), len(lines))
    ruled = next((n for n in range(1, min(len(lines), MOST_HEADER_LINES)) if _closes(lines, n, columns, ruling)), None)
    if ruled and (ruled <= first_values or (ruled == first_values + 1 and _names_by_number(lines, first_values))):
        rest = lines[ruled:first_values]
        if first_values > MOST_HEADER_LINES or first_values == len(lines) or not _all_names(rest, columns):
            return ruled
    if first_values > MOST_HEADER_LINES or first_values == len(lines):
        return 1
    count = first_values
    while count and place(columns, lines[count - 1].phrases[-1])[0] == 0:
        if count > 1 and lines[count - 1].top < lines[count - 2].bottom - 0.3 * lines[count - 1].size:
            break
        count -= 1
    return count


def header_cells(lines: list[Line], columns: list[Column], ruling: Ruling) -> list[Cell]:
    """Names that stand above each other over the same columns are one cell. Boxes are left for the grid to set."""
    cells: list[Cell] = []
    lowest: dict[int, Cell] = {}
    for index, line in enumerate(lines):
        for phrase, (start, end) in zip(line.phrases, _spans(line, lines[index + 1 :], columns, ruling), strict=True):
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
    """Has a value, and a label or nothing but values."""
    labelled = place(columns, line.phrases[0])[0] == 0
    values = sum(phrase.is_value for phrase in line.phrases[labelled:])
    return values > 0 and (
        2 * values >= len(line.phrases) - labelled or (labelled and not line.phrases[-1].words[0].bold)
    )


def _names_by_number(lines: list[Line], index: int) -> bool:
    """Whether a line of numbers above a rule names the columns: it has no label, or is set apart from the next."""
    line, below = lines[index], lines[index + 1]
    bold = all(phrase.words[0].bold for phrase in line.phrases) and not below.phrases[-1].words[0].bold
    return (
        bold or line.left > below.phrases[0].right or (index > 0 and len(lines[index - 1].phrases) < len(line.phrases))
    )


def _all_names(lines: list[Line], columns: list[Column]) -> bool:
    return any(len(line.phrases) > 1 and not has_values(line) for line in lines)


def _closes(lines: list[Line], count: int, columns: list[Column], ruling: Ruling) -> bool:
    """Whether a rule or the edge of a shade runs across the whole table under the first lines."""
    low, high = lines[count - 1].middle, lines[count].middle
    edges = between(ruling.horizontal, low, high) + between(ruling.shade_edges, low, high)
    named = any(len(line.phrases) > 1 for line in lines[:count])
    return named and coverage(edges, columns[0].left, columns[-1].right) > 0.9


def _spans(line: Line, below: list[Line], columns: list[Column], ruling: Ruling) -> list[tuple[int, int]]:
    spans = [place(columns, phrase) for phrase in line.phrases]
    if not below:
        return spans
    for index, phrase in enumerate(line.phrases):
        low = spans[index - 1][1] if index else min(1, spans[index][0])
        high = spans[index + 1][0] if index + 1 < len(spans) else len(columns)
        if spans[index] != (0, 1):
            underlined = _underlined(phrase, line, below[0], columns, ruling)
            if underlined and low <= underlined[0] <= spans[index][0] and spans[index][1] <= underlined[1] <= high:
                spans[index] = underlined
            else:
                spans[index] = _centred(phrase, spans[index], range(low, high), below, columns)
    return spans


def _underlined(
    phrase: Phrase, line: Line, below: Line, columns: list[Column], ruling: Ruling
) -> tuple[int, int] | None:
    for rule in between(ruling.horizontal, line.middle, below.middle):
        if rule.start < phrase.centre < rule.end:
            under = [n for n, column in enumerate(columns) if rule.start < (column.left + column.right) / 2 < rule.end]
            if under:
                return max(under[0], place(columns, phrase)[0] > 0), under[-1] + 1
    return None


def _centred(
    phrase: Phrase, own: tuple[int, int], free: range, below: list[Line], columns: list[Column]
) -> tuple[int, int]:
    """The widest run of free columns that the phrase is centred over, unless it is the top line of one column's name."""
    size = phrase.words[0].size
    if own[1] - own[0] == 1:
        column = columns[own[0]]
        names = [p for p in below[0].phrases if place(columns, p) == own]
        stacked = any(
            min(abs(p.centre - phrase.centre), abs(p.right - phrase.right), abs(p.left - phrase.left)) < 0.3 * size
            for p in names
        )
        if stacked or column.left - 0.5 * size < phrase.left < phrase.right < column.right + 0.5 * size:
            return own
    best = own
    for start in range(own[0], free.start - 1, -1):
        for end in range(own[1], free.stop + 1):
            offset = abs((columns[start].left + columns[end - 1].right) / 2 - phrase.centre)
            if offset < 1.5 * size and end - start > best[1] - best[0]:
                best = start, end
    return best
