"""The columns and dtypes of each frame, which do not depend on the document."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

import pandas as pd
import pyarrow as pa

Row = dict[str, Any]

_TEXT, _INT, _FLOAT, _BOOL = "string", "Int64", "Float64", "boolean"
# Objects, since pandas cannot read a Parquet file whose metadata names an Arrow list dtype.
_LIST = "object"
_BYTES = pd.ArrowDtype(pa.large_binary())
_ROWS_AT_ONCE = 20_000  # As dicts, rows take several times the memory that they do in a frame.

_PLACE = {
    "self_ref": _TEXT,
    "page_no": _INT,
    **dict.fromkeys(("left", "top", "right", "bottom"), _FLOAT),
    "parsing_method": _TEXT,
    "chunk_ids": _LIST,
}
_CHARS = {"row": _INT, "column": _INT, "start": _INT, "end": _INT, "text": _TEXT}
_LINE = {**_PLACE, "label": _TEXT, "line": _INT, **_CHARS, "precision": _TEXT}
_COUNTS = ("pages", "lines", "tables", "figures", "captions", "headings", "references", "resolved_references", "chunks")

COLUMNS: dict[str, dict[str, Any]] = {
    "pages": {
        "page_no": _INT,
        "label": _TEXT,
        "width": _FLOAT,
        "height": _FLOAT,
        "kind": _TEXT,
        "parsing_method": _TEXT,
        "chunk_ids": _LIST,
    },
    "lines": _LINE,
    "spans": {**_LINE, "font": _TEXT, "size": _FLOAT, "weight": _TEXT, "italic": _BOOL},
    "cells": {
        **_PLACE,
        **dict.fromkeys(("row", "column", "row_span", "column_span"), _INT),
        "text": _TEXT,
        "is_header": _BOOL,
    },
    "images": {**_PLACE, "text": _TEXT, "png": _BYTES},
    "outline": {**_PLACE, "level": _INT, "text": _TEXT, "parent_ref": _TEXT},
    "objects": {**_PLACE, **dict.fromkeys(("kind", "number", "caption", "caption_ref", "continued_by"), _TEXT)},
    "references": {**_PLACE, **_CHARS, "kind": _TEXT, "number": _TEXT, "target_ref": _TEXT, "target_page_no": _INT},
    "summary": {
        **dict.fromkeys(("source_version", "document_hash", "title", "parsing_method"), _TEXT),
        **dict.fromkeys(_COUNTS, _INT),
    },
}


def rows_to_frame(name: str, document_id: str, rows: Iterable[Row]) -> pd.DataFrame:
    """What a row leaves out is null."""
    remaining = iter(rows)
    batches: list[pd.DataFrame] = []
    while (batch := list(islice(remaining, _ROWS_AT_ONCE))) or not batches:
        columns = {key: pd.Series([row.get(key) for row in batch], dtype=kind) for key, kind in COLUMNS[name].items()}
        batches.append(pd.DataFrame({"document_id": pd.Series([document_id] * len(batch), dtype=_TEXT), **columns}))
    return pd.concat(batches, ignore_index=True)
