"""This store's entries in a Chroma collection, which may hold other data too."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import msgspec

from pincite.errors import UsageError
from pincite.manifest import Metadata
from pincite.record import Record

OWNER_KEY = "pincite_store"
_BATCH = 5000
_OWN_KEYS = {"document_id", "source_version", "headings", "review_status", "pages", "regions", "kinds", "locator"}


class Entry(NamedTuple):
    record: Record
    metadata: Metadata
    vector: bytes


def check_metadata(metadata: Any) -> Metadata:
    """The user's own keys, if Chroma can hold them beside ours."""
    try:
        checked = msgspec.convert(metadata, Metadata)
    except msgspec.ValidationError as error:
        raise UsageError(f"metadata must map names to strings, numbers or booleans: {error}") from error
    for key in checked:
        if not key or key in _OWN_KEYS or key.startswith(("#", "$", "chroma:", "pincite")):
            raise UsageError(f"{key!r} is reserved and cannot be a metadata key")
    return checked


def ids_in(chroma: Any, where: dict[str, Any]) -> list[str]:
    """In one call, since Chroma would evaluate the filter anew for each page."""
    return chroma.get(where=where, include=[])["ids"]


def read_batches(chroma: Any, ids: Sequence[str], *fields: str) -> Iterator[dict[str, Any]]:
    """Those of the ids that it has, under `ids`, with the named ones of `documents`, `metadatas` and `embeddings`."""
    for at in range(0, len(ids), _BATCH):
        found = chroma.get(list(ids[at : at + _BATCH]), include=list(fields))
        yield {field: found[field] for field in ("ids", *fields)}


class Collection:
    def __init__(self, chroma: Any, store_id: str) -> None:
        self._chroma = chroma
        self.own = {OWNER_KEY: store_id}

    def count(self) -> int:
        """Of all entries, whoever owns them."""
        return self._chroma.count()

    def ids(self) -> list[str]:
        """Of our own entries."""
        return ids_in(self._chroma, self.own)

    def read(self, chunk_ids: Sequence[str], *fields: str) -> Iterator[tuple[Any, ...]]:
        """Each id that is there, with its fields."""
        for batch in read_batches(self._chroma, chunk_ids, *fields):
            yield from zip(*batch.values(), strict=True)

    def present(self, chunk_ids: Sequence[str]) -> set[str]:
        """Another store's entry counts too, since one id is one text."""
        return {chunk_id for (chunk_id,) in self.read(chunk_ids)}

    def remove(self, chunk_ids: Sequence[str]) -> None:
        for batch in read_batches(self._chroma, chunk_ids, "metadatas"):
            found = zip(*batch.values(), strict=True)
            if ours := [key for key, metadata in found if self.own.items() <= (metadata or {}).items()]:
                self._chroma.delete(ours)

    def add(self, entries: Sequence[Entry]) -> None:
        """The ids must be absent: Chroma ignores an id that it has, and an upsert would keep metadata that is gone."""
        import numpy as np

        if entries:
            self._chroma.add(
                ids=[entry.record.chunk_id for entry in entries],
                documents=[entry.record.embedding_text for entry in entries],
                metadatas=[self.metadata_of(entry) for entry in entries],
                embeddings=[np.frombuffer(entry.vector, np.float32) for entry in entries],
            )

    def metadata_of(self, entry: Entry) -> dict[str, Any]:
        """Chroma takes no None and no empty list, so those keys are left out."""
        record = entry.record
        optional = {"pages": record.pages, "kinds": record.kinds, "locator": record.locator}
        return {
            **entry.metadata,
            **self.own,
            "document_id": record.document_id,
            "source_version": record.source_version,
            "headings": " > ".join(record.headings),
            "review_status": record.review_status,
            "regions": msgspec.json.encode(record.regions).decode(),
            **{key: value for key, value in optional.items() if value},
        }

    def nearest(self, vector: Any, count: int, where: dict[str, Any] | None = None) -> list[str]:
        """Best first. Between unit vectors, every distance that Chroma offers gives the same order."""
        return self._chroma.query([vector], n_results=count, where=where, include=[])["ids"][0]
