"""Find the chunks nearest to a query."""

import msgspec

from pincite.embedder import shared_encoder
from pincite.errors import StoreError, UsageError
from pincite.record import Record
from pincite.store.parts import Parts


class Hit(Record, kw_only=True):
    score: float


def search(parts: Parts, query: str, k: int, document: str | None) -> list[Hit]:
    if not query.strip() or k < 1:
        raise UsageError("k must be at least 1" if query.strip() else "the query is empty")
    model = parts.recipe.model
    where = {"document_id": parts.catalog.find_document(document).document_id} if document else None
    if not parts.is_indexed:
        raise StoreError(f"{parts.folder.path} has no index yet; ingest without --no-index to make one")
    if parts.index.place.is_embedded and not parts.embedded.exists():
        raise StoreError(f"{parts.folder.chroma} is missing; `pincite verify --repair` makes it again")
    (vector,) = shared_encoder(model).encode([query], "query")
    with parts.index.open(model) as collection:
        scores = collection.nearest(vector, k, where)
        if len(parts.catalog.chunks(scores)) < len(scores):  # The collection holds other data too.
            scores |= collection.nearest(vector, k, {"$and": [where, collection.own]} if where else collection.own)
    # The catalog decides what can be found: Chroma may be a batch behind it.
    found = [chunk.record for chunk in parts.catalog.chunks(scores).values() if chunk.searchable]
    hits = [Hit(**msgspec.structs.asdict(record), score=scores[record.chunk_id]) for record in found]
    return sorted(hits, key=lambda hit: -hit.score)[:k]
