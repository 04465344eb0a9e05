"""A grid as a Word table. python-docx's own merging walks the whole table each time, so spans are set in the XML."""

from docx.document import Document
from docx.oxml import OxmlElement
from docx.shared import Emu, Inches, Pt
from docx.table import _Cell

from pincite.errors import InputError
from pincite.export.grids import Grid
from pincite.xml_text import xml_text

TEXT_WIDTH = Inches(6.5)
_WIDEST_COLUMN, _PADDING = 40, 3  # In characters.
_MOST_COLUMNS = 63
_LARGEST_POINTS, _SMALLEST_POINTS, _CHARACTER_WIDTH_IN_EM = 10, 7, 0.58


def add_table(file: Document, grid: Grid) -> None:
    lengths = [length + _PADDING for length in grid.column_lengths(_WIDEST_COLUMN)]
    if len(lengths) > _MOST_COLUMNS:
        raise InputError(f"table {grid.number} has more than Word's {_MOST_COLUMNS} columns; export it to Excel")
    widths = [Emu(TEXT_WIDTH * length // sum(lengths)) for length in lengths]
    fitting = int(TEXT_WIDTH.pt / sum(lengths) / _CHARACTER_WIDTH_IN_EM)
    size = Pt(max(_SMALLEST_POINTS, min(_LARGEST_POINTS, fitting)))
    table = file.add_table(len(grid.rows), len(widths), "Table Grid")
    table.autofit = False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = width
    rows = table._tbl.tr_lst
    for row in rows[: len(grid.header)]:
        row.get_or_add_trPr().append(OxmlElement("w:tblHeader"))  # Repeats on every page.
    places = [row.tc_lst for row in rows]
    for cell in grid.cells():
        columns = slice(cell.column, cell.column + cell.width)
        for down in range(cell.row, cell.row + cell.height):
            first, *covered = places[down][columns]
            first.width, first.grid_span = Emu(sum(widths[columns])), cell.width
            if cell.height > 1:
                first.vMerge = "restart" if down == cell.row else "continue"
            for place in covered:
                rows[down].remove(place)
        font = _Cell(places[cell.row][cell.column], table).paragraphs[0].add_run(xml_text(cell.text)).font
        font.size, font.bold = size, cell.row < len(grid.header) or None
