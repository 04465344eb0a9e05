"""What a reader returns: a DoclingDocument, and beside it the facts that the format has no place for."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from msgspec import Struct

from pincite.geometry import Box

if TYPE_CHECKING:
    from docling_core.types.doc import DoclingDocument


class WordBox(Struct, array_like=True, gc=False):
    """Where `text[start:end]` of an item or cell is printed. A word broken over two lines has two of these."""

    start: int
    end: int
    page_no: int
    line: int
    """Counts the printed lines of the item or cell from 0."""
    box: Box


class PageFacts(Struct, omit_defaults=True):
    label: str | None = None
    """The page number as printed, such as "iv"."""
    left_out: dict[str, int] = {}
    """Words that reached no item, counted by reason."""


class Layout(Struct, omit_defaults=True):
    """Kept beside each retained document."""

    parsing_method: str
    words: dict[str, list[WordBox]] = {}
    """In text order, under an item's `self_ref` or a `cell_key`. Empty when the reader has no word geometry."""
    pages: dict[int, PageFacts] = {}
    boxes_in_points: bool = True
    """False where `prov` counts in other units (slides, sheets), so that it gives no regions."""


@dataclass
class Reading:
    document: "DoclingDocument"
    layout: Layout = field(default_factory=lambda: Layout("supplied"))


def cell_key(table_ref: str, row: int, column: int) -> str:
    """Names a cell by the first row and column that it covers."""
    return f"{table_ref}/{row}/{column}"
