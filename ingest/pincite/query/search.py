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
    if not parts.index.exists():
        raise StoreError(f"{parts.folder.path} has no index yet; ingest without --no-index to make one")
    (vector,) = shared_encoder(model).encode([query], "query")
    with parts.index.open(parts.collection_name, model) as collection:
        scores = collection.nearest(vector, k, where)
    # The catalog decides what is current: Chroma may be a batch behind it.
    chunks = parts.catalog.chunks(scores)
    return [
        Hit(**msgspec.structs.asdict(chunks[chunk_id].record), score=score)
        for chunk_id, score in scores.items()
        if chunk_id in chunks and chunks[chunk_id].current
    ]
