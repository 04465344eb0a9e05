"""A retained DoclingDocument's JSON, read without Docling: the few fields that refs and citations need."""

from typing import Any

import msgspec
from msgspec import Struct


class Cell(Struct, gc=False):
    text: str
    start_row_offset_idx: int
    end_row_offset_idx: int
    start_col_offset_idx: int
    end_col_offset_idx: int
    bbox: dict[str, Any] | None = None
    column_header: bool = False
    row_section: bool = False


class Grid(Struct):
    table_cells: list[Cell] = []
    num_rows: int = 0
    num_cols: int = 0


class Item(Struct):
    self_ref: str
    label: str
    text: str = ""
    orig: str = ""
    prov: list[dict[str, Any]] = []
    data: Grid | None = None

    @property
    def content(self) -> str:
        """What a span's `chars` index."""
        return self.text or self.orig


class _Sections(Struct):
    groups: list[Item] = []
    texts: list[Item] = []
    tables: list[Item] = []
    pictures: list[Item] = []
    key_value_items: list[Item] = []
    form_items: list[Item] = []
    field_regions: list[Item] = []
    field_items: list[Item] = []


class RetainedDocument:
    def __init__(self, document_json: bytes) -> None:
        sections = msgspec.json.decode(document_json, type=_Sections)
        self.items = {item.self_ref: item for items in msgspec.structs.astuple(sections) for item in items}
