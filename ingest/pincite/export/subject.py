"""What every writer is given, whether the document was retained or has just been read."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from docling_core.types.doc import DoclingDocument

from pincite.errors import InputError
from pincite.export.formats import PageRange
from pincite.reading import Layout
from pincite.record import Record


@dataclass
class Subject:
    document: DoclingDocument
    """The writer's own, which it may change."""
    layout: Layout
    records: Callable[[], list[Record]]
    pages: PageRange | None = None
    source: Path | None = None
    """The PDF or image that crops are cut from."""
    password: str | None = None

    def __post_init__(self) -> None:
        if self.pages and not self.document.pages:
            raise InputError("it has no pages to pick from")
        if self.pages and not any(map(self.shows, self.document.pages)):
            raise InputError(f"it has no page {self.pages[0]}: its last is {max(self.document.pages)}")

    def shows(self, page_no: int | None) -> bool:
        """What is on no known page is in every range, so that it is not lost."""
        return self.pages is None or page_no is None or self.pages[0] <= page_no <= self.pages[1]
