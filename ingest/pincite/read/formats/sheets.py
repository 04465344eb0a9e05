"""XLSX. Docling's backend opens the workbook and reads its charts, and the tables are found as in a CSV file."""

import re
from collections import Counter, defaultdict
from contextlib import closing
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from docling_core.types.doc import ContentLayer, DocItemLabel, DoclingDocument
from openpyxl import load_workbook

from pincite.read.formats.backend import open_backend, to_reading
from pincite.read.formats.cell_text import cell_text
from pincite.read.formats.diagrams import drawing_texts
from pincite.read.formats.grid import Row, add_rows
from pincite.reading import Reading

# isort: split
from docling.backend.msexcel_backend import MsExcelDocumentBackend

_FORMULA_WITHOUT_VALUE = re.compile(rb"(?:</f>|<f [^<>]*/>)\s*(?:<v ?/>|<v></v>|</c>)")


class _Backend(MsExcelDocumentBackend):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.hidden_words: Counter[int] = Counter()

    def _find_tables_in_sheet(self, doc: DoclingDocument, sheet: Any, page_no: int) -> DoclingDocument:
        """The backend's own ends a table at an empty row or column, which parts values from their headers."""
        rows = _rows(sheet)
        if sheet.sheet_state != "visible":
            self.hidden_words[page_no] = sum(len(text.split()) for row in rows for text in row.cells.values())
            return doc
        comments = self._comments(sheet)
        if not any(each._charts for each in sheet.parent._sheets):
            # Only a chart would read the cells again, and they take as much memory as the table will.
            sheet._cells.clear()
        add_rows(doc, rows, self.parent, page_no)
        for text in self._text_boxes(sheet):
            doc.add_text(DocItemLabel.TEXT, text, parent=self.parent)
        for comment in comments:
            doc.add_text(DocItemLabel.TEXT, comment, parent=self.parent, content_layer=ContentLayer.NOTES)
        return doc

    def _find_images_in_sheet(self, doc: DoclingDocument, sheet: Any, page_no: int) -> DoclingDocument:
        """They hold no text, and the backend would start LibreOffice for some."""
        return doc

    def _text_boxes(self, sheet: Any) -> list[str]:
        with ZipFile(self.path_or_stream) as archive:
            drawings = [archive.read(rel.target) for rel in sheet._rels if rel.Type.endswith("/drawing")]
        return [text for drawing in drawings for text in drawing_texts(drawing)]

    def _comments(self, sheet: Any) -> list[str]:
        threads = self._parse_threaded_comments(sheet.title)
        return [
            f"{cell.coordinate}: {text.strip()}"
            for cell in sheet._cells.values()
            if cell.comment
            for text in [entry[1] for entry in threads.get(cell.coordinate, ())] or [cell.comment.text]
        ]


def read(data: bytes) -> Reading:
    backend = open_backend(_Backend, "xlsx", data)
    if _has_formulas_without_values(data):
        _show_formulas(backend.workbook, data)
    return to_reading(backend.convert(), "xlsx", backend.hidden_words)


def _rows(sheet: Any) -> list[Row]:
    # `iter_rows` would create every empty cell up to the furthest one that has a style.
    cells: defaultdict[int, dict[int, str]] = defaultdict(dict)
    for row, column in sorted(sheet._cells):
        cell = sheet._cells[row, column]
        if cell.value is not None and (text := cell_text(cell.value, cell.number_format)):
            cells[row - 1][column - 1] = text
    merges: defaultdict[int, dict[int, tuple[int, int]]] = defaultdict(dict)
    for merge in sheet.merged_cells.ranges:
        merges[merge.min_row - 1][merge.min_col - 1] = (merge.max_row - 1, merge.max_col - 1)
    return [Row(number, texts, merges.get(number, {})) for number, texts in cells.items()]


def _has_formulas_without_values(data: bytes) -> bool:
    """Much cheaper than parsing the workbook a second time to find out."""
    with ZipFile(BytesIO(data)) as archive:
        sheets = [name for name in archive.namelist() if name.startswith("xl/worksheets/")]
        return any(_FORMULA_WITHOUT_VALUE.search(archive.read(name)) for name in sheets)


def _show_formulas(workbook: Any, data: bytes) -> None:
    """A program that writes a workbook does not calculate it. The formula is then all that the cell holds."""
    with closing(load_workbook(BytesIO(data), read_only=True)) as formulas:
        for sheet in formulas.worksheets:
            sheet.reset_dimensions()
            shown = workbook[sheet.title]
            for cell in (cell for row in sheet.iter_rows() for cell in row if cell.data_type == "f"):
                target = shown.cell(cell.row, cell.column)
                # A formula whose result is an empty text has the type "str".
                if target.value is None and target.data_type == "n" and hasattr(target, "_value"):
                    target.value = cell.value if isinstance(cell.value, str) else getattr(cell.value, "text", None)
