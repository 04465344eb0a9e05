"""Embed the texts that have no vector yet, and bring Chroma level with the catalog."""

from collections.abc import Iterable
from functools import cache

from pincite.embedder import shared_encoder
from pincite.manifest import Metadata
from pincite.record import Record
from pincite.run.writer import Progress, Writer
from pincite.store.database import as_list
from pincite.store.index import Collection
from pincite.store.parts import Parts

# Vectors are saved after each slice, so a stopped run loses little. Cores idle only at a slice's end.
_TEXTS_PER_SLICE = 128
# Chroma is held for one batch at a time, and searches in other processes wait for that long.
CHUNKS_PER_BATCH = 1000

_CURRENT_IDS = "SELECT chunk_id FROM chunks WHERE current"


def embed(writer: Writer, records: Iterable[Record], document_id: str) -> None:
    vectors = writer.parts.vectors(writer.recipe)
    texts = vectors.missing(record.embedding_text for record in records)
    for start in range(0, len(texts), _TEXTS_PER_SLICE):
        writer.on_progress(Progress("embedding", start, len(texts), document_id))
        encoder, some = shared_encoder(writer.recipe.model), texts[start : start + _TEXTS_PER_SLICE]
        vectors.add(some, (vector.tobytes() for vector in encoder.encode(some, "document")))
        writer.manifest.runtime = encoder.runtime
        writer.manifest.embedded += len(some)
    if texts:
        writer.on_progress(Progress("embedding", len(texts), len(texts), document_id))


def unsynced_count(parts: Parts) -> int:
    return parts.db.value("SELECT count(*) FROM unsynced")


def sync(writer: Writer, may_embed: bool) -> None:
    """Apply the queue to Chroma. Without `may_embed`, a chunk that has no vector stays in the queue."""
    parts = writer.parts
    if not parts.index.exists():
        if not may_embed:
            return
        parts.db.execute(f"INSERT OR IGNORE INTO unsynced {_CURRENT_IDS}")
    if _apply_queue(writer, may_embed) and _queue_gaps(writer):
        _apply_queue(writer, may_embed)
    parts.index.close()


def _apply_queue(writer: Writer, may_embed: bool) -> bool:
    """Whether there was anything to apply."""
    parts, last = writer.parts, ""
    next_batch = "SELECT chunk_id FROM unsynced WHERE chunk_id > ? ORDER BY chunk_id LIMIT ?"
    while chunk_ids := parts.db.column(next_batch, last, CHUNKS_PER_BATCH):
        last = chunk_ids[-1]
        records = [chunk.record for chunk in parts.catalog.chunks(chunk_ids).values() if chunk.current]
        if may_embed:
            embed(writer, records, "")
        entries, waiting = _entries(writer, records)
        with parts.index.open(parts.collection_name, writer.recipe.model) as collection:
            collection.remove(chunk_ids)
            if entries:
                collection.add(entries)
        done = as_list(set(chunk_ids) - waiting)
        parts.db.execute("DELETE FROM unsynced WHERE chunk_id IN (SELECT value FROM json_each(?))", done)
    return bool(last)


def _entries(writer: Writer, records: list[Record]) -> tuple[list[tuple[Record, Metadata, bytes]], set[str]]:
    """What Chroma can be given, and the ids that still lack a vector."""
    vectors, document = writer.parts.vectors(writer.recipe), cache(writer.parts.catalog.document)
    entries, waiting = [], set()
    for record in records:
        if (vector := vectors.get(record.embedding_text)) and (owner := document(record.document_id)):
            entries.append((record, owner.metadata, vector))
        else:
            waiting.add(record.chunk_id)
    return entries, waiting


def _queue_gaps(writer: Writer) -> bool:
    """Notice entries that were added or lost behind the catalog's back."""
    parts = writer.parts
    with parts.index.open(parts.collection_name, writer.recipe.model) as collection:
        gaps = _gaps(parts, collection)
    parts.db.execute("INSERT OR IGNORE INTO unsynced SELECT value FROM json_each(?)", as_list(gaps))
    return bool(gaps)


def _gaps(parts: Parts, collection: Collection) -> set[str]:
    synced = f"{_CURRENT_IDS} AND chunk_id NOT IN unsynced"
    if collection.count() == parts.db.value(f"SELECT count(*) FROM ({synced})"):
        return set()
    return set(parts.db.column(synced)) ^ {chunk_id for (chunk_id,) in collection.entries()}
