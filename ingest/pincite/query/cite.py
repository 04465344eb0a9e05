"""Resolve a chunk id to its record and its place in the retained source."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import msgspec

from pincite.errors import NotFoundError, UsageError
from pincite.record import Record
from pincite.store.parts import Parts

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass
class Citation:
    state: Literal["current", "retired"]
    record: Record
    superseded_by: list[str]
    source: Path = field(repr=False)
    """The retained bytes that the regions refer to."""

    def image(self, page_no: int | None = None, *, password: str | None = None) -> "Image":
        """One of the chunk's pages, the first by default, with its regions highlighted."""
        from pincite.query.highlight import highlighted_page

        record = self.record
        if not record.regions:
            raise UsageError(f"{record.document_id} has no pages to draw")
        return highlighted_page(
            self.source, page_no or record.pages[0], record.regions, record.context_regions, password
        )

    def save_image(
        self, path: str | os.PathLike[str], page_no: int | None = None, *, password: str | None = None
    ) -> None:
        self.image(page_no, password=password).save(Path(path))

    def to_dict(self) -> dict[str, Any]:
        return {"state": self.state, "record": msgspec.to_builtins(self.record), "superseded_by": self.superseded_by}


def cite(parts: Parts, chunk_id: str) -> Citation:
    chunk = parts.catalog.chunks([chunk_id]).get(chunk_id)
    if chunk is None:
        raise NotFoundError(f"{chunk_id}: no such chunk in the store")
    state: Literal["current", "retired"] = "current" if chunk.current else "retired"
    return Citation(state, chunk.record, [], parts.folder.source(chunk.record.source_version))
