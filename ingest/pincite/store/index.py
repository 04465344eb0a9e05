"""The Chroma collection. It holds current chunks only, and can always be made again from the catalog."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from pincite.embed.model import ModelSpec
from pincite.errors import StoreError, UsageError
from pincite.manifest import Metadata
from pincite.record import Record
from pincite.store.lease import Lease

DEFAULT_COLLECTION = "pincite"
_OWN_KEYS = {"document_id", "source_version", "headings", "review_status", "pages", "regions", "kinds", "locator"}
_PAGE = 5000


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


def entry_metadata(record: Record, metadata: Metadata) -> dict[str, Any]:
    """Chroma takes no None and no empty list, so those keys are left out."""
    optional = {"pages": record.pages, "kinds": record.kinds, "locator": record.locator}
    return {
        **metadata,
        "document_id": record.document_id,
        "source_version": record.source_version,
        "headings": " > ".join(record.headings),
        "review_status": record.review_status,
        "regions": msgspec.json.encode(record.regions).decode(),
        **{key: value for key, value in optional.items() if value},
    }


def import_chroma() -> Any:
    # Set here, not in our client's settings: a plain client in this process must have equal settings to share a folder.
    os.environ.setdefault("ANONYMIZED_TELEMETRY", "False")
    import chromadb

    import pincite.chroma  # noqa: F401  (registers the embedding function)

    return chromadb


class Index:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lease = Lease(folder, lambda: import_chroma().PersistentClient(folder), lambda client: client.close())

    def exists(self) -> bool:
        return (self._folder / "chroma.sqlite3").exists()

    @contextmanager
    def open(self, name: str, model: ModelSpec) -> Iterator["Collection"]:
        import_chroma()  # Before the lease: other processes need not wait for an import.
        with self._lease.use() as client:
            yield Collection(client, name, model)

    def close(self) -> None:
        self._lease.release()


class Collection:
    def __init__(self, client: Any, name: str, model: ModelSpec) -> None:
        from pincite.chroma import PinciteEmbedding

        self._chroma = client.get_or_create_collection(
            name, embedding_function=PinciteEmbedding(model), metadata={"pincite_model": model.identity}
        )
        found = (self._chroma.metadata or {}).get("pincite_model")
        if found != model.identity:
            raise StoreError(f"the collection {name} holds vectors of {found}, not of {model.identity}")

    def count(self) -> int:
        return self._chroma.count()

    def entries(self, *fields: str) -> Iterator[tuple[Any, ...]]:
        """Each id, with the named ones of `documents`, `metadatas` and `embeddings`."""
        for offset in range(0, self.count(), _PAGE):
            page = self._chroma.get(include=list(fields), limit=_PAGE, offset=offset)
            yield from zip(page["ids"], *(page[field] for field in fields), strict=True)

    def remove(self, chunk_ids: Sequence[str]) -> None:
        if present := self._chroma.get(list(chunk_ids), include=[])["ids"]:
            self._chroma.delete(present)

    def add(self, entries: Sequence[tuple[Record, Metadata, bytes]]) -> None:
        """The ids must be absent: Chroma ignores an id that it has, and an upsert would keep metadata that is gone."""
        import numpy as np

        self._chroma.add(
            ids=[record.chunk_id for record, _, _ in entries],
            documents=[record.embedding_text for record, _, _ in entries],
            metadatas=[entry_metadata(record, metadata) for record, metadata, _ in entries],
            embeddings=[np.frombuffer(vector, np.float32) for _, _, vector in entries],
        )

    def nearest(self, vector: Any, count: int, where: dict[str, Any] | None = None) -> dict[str, float]:
        """Ids with their cosine similarity, best first."""
        found = self._chroma.query([vector], n_results=count, where=where, include=["distances"])
        return {key: 1 - distance for key, distance in zip(found["ids"][0], found["distances"][0], strict=True)}
