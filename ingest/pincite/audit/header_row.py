"""A table's top row is its header when it has words or years over every column of amounts."""

import re
from collections.abc import Iterable

from docling_core.types.doc import DocItemLabel, TableCell, TableItem

_AMOUNT = re.compile(r"[\W_]*\d[\d\W]*")
_YEAR = re.compile(r"(?:19|20)\d\d")
_WORD = re.compile(r"[^\W\d_]{2}")
_AMOUNT_SHARE = 0.8
_CELLS_TO_JUDGE = 2000


def numeric_columns(cells: list[TableCell]) -> dict[int, list[str]]:
    """The columns that hold amounts under the top row, with those cells' texts."""
    columns: dict[int, list[str]] = {}
    for cell in cells[:_CELLS_TO_JUDGE]:
        if cell.start_row_offset_idx > 0 and any(map(str.isalnum, cell.text)):
            columns.setdefault(cell.start_col_offset_idx, []).append(cell.text.strip())
    return {
        column: texts
        for column, texts in columns.items()
        if len(texts) > 1 and sum(bool(_AMOUNT.fullmatch(text)) for text in texts) >= _AMOUNT_SHARE * len(texts)
    }


def with_header_row(table: TableItem) -> TableItem | None:
    """A copy with the top row flagged, where none was and the cells prove it."""
    cells = table.data.table_cells
    if not table.prov or table.label == DocItemLabel.DOCUMENT_INDEX or any(cell.column_header for cell in cells):
        return None
    top = [cell for cell in cells if cell.start_row_offset_idx == 0 and cell.text.strip()]
    over = {cell.start_col_offset_idx: cell.text.strip() for cell in top if cell.bbox and cell.row_span == 1}
    amounts = {column: texts for column, texts in numeric_columns(cells).items() if column > 0}
    # Over a single column, a word may be a value like the others, such as the page number "vii".
    if len(amounts) < 2 or not all(_names(over.get(column, ""), texts) for column, texts in amounts.items()):
        return None
    # "n/a" or "none" across a row of values names no column.
    if len({over[column] for column in amounts}) < len(amounts):
        return None
    flagged = [c.model_copy(update={"column_header": True}) if c.start_row_offset_idx == 0 else c for c in cells]
    return table.model_copy(update={"data": table.data.model_copy(update={"table_cells": flagged})})


def _names(text: str, amounts: Iterable[str]) -> bool:
    if _YEAR.fullmatch(text):
        return not any(len(amount) == len(text) and amount.isdigit() for amount in amounts)
    return bool(_WORD.search(text)) and text not in amounts
