"""Embed the texts that have no vector yet, and bring Chroma level with the catalog."""

from collections.abc import Iterable

from pincite.build import Built
from pincite.embedder import shared_encoder
from pincite.record import Record
from pincite.run.writer import Progress, Writer
from pincite.store.collection import Collection
from pincite.store.database import as_list
from pincite.store.entries import CHUNKS_PER_BATCH, IDS_FOR_CHROMA, SEARCHABLE_IDS, entries_for, searchable_records
from pincite.store.parts import Parts

# Vectors are saved after each slice, so a stopped run loses little. Cores idle only at a slice's end.
_TEXTS_PER_SLICE = 128


def embed_built(writer: Writer, built: Built, document_id: str) -> None:
    """Keep the vectors that came with the build, and make the rest here."""
    if built.vectors:
        writer.parts.vectors(writer.recipe).add(list(built.vectors), built.vectors.values())
        writer.parts.catalog.count_change()
        writer.manifest.runtime = built.runtime
        writer.manifest.embedded += len(built.vectors)
    embed(writer, built.records, document_id)


def embed(writer: Writer, records: Iterable[Record], document_id: str) -> None:
    vectors = writer.parts.vectors(writer.recipe)
    texts = vectors.missing(record.embedding_text for record in records)
    for start in range(0, len(texts), _TEXTS_PER_SLICE):
        writer.on_progress(Progress("embedding", start, len(texts), document_id))
        encoder, some = shared_encoder(writer.recipe.model), texts[start : start + _TEXTS_PER_SLICE]
        vectors.add(some, (vector.tobytes() for vector in encoder.encode(some, "document")))
        writer.parts.catalog.count_change()
        writer.manifest.runtime = encoder.runtime
        writer.manifest.embedded += len(some)
    if texts:
        writer.on_progress(Progress("embedding", len(texts), len(texts), document_id))


def sync_if_due(writer: Writer) -> None:
    """In the middle of a run, once a batch has gathered."""
    if writer.parts.db.value("SELECT count(*) FROM unsynced") >= CHUNKS_PER_BATCH:
        _apply_queue(writer, may_embed=True)
        writer.parts.embedded.lease.release()


def sync(writer: Writer, may_embed: bool) -> None:
    """Apply the queue, and mend any gap. Without `may_embed`, a chunk that has no vector stays in the queue."""
    parts = writer.parts
    if not parts.is_indexed:
        if not (may_embed and parts.db.value(SEARCHABLE_IDS)):
            return
        parts.catalog.save_setting("indexed", True)
    seen = parts.index.place.is_embedded and parts.embedded.fingerprint()
    if not _apply_queue(writer, may_embed) and seen and seen == parts.catalog.setting("chroma_seen", str):
        return
    with parts.index.open(writer.recipe.model) as collection:
        gaps = _gaps(parts, collection)
    if gaps:
        parts.catalog.queue(gaps)
        _apply_queue(writer, may_embed)
    parts.embedded.lease.release()
    parts.catalog.save_setting("chroma_seen", parts.embedded.fingerprint())


def _apply_queue(writer: Writer, may_embed: bool) -> bool:
    """Whether there was anything to apply."""
    parts, last = writer.parts, ""
    next_batch = "SELECT chunk_id FROM unsynced WHERE chunk_id > ? ORDER BY chunk_id LIMIT ?"
    while chunk_ids := parts.db.column(next_batch, last, CHUNKS_PER_BATCH):
        last, records = chunk_ids[-1], searchable_records(parts, chunk_ids)
        if may_embed:
            embed(writer, records, "")
        entries = entries_for(parts, records, writer.recipe)
        with parts.index.open(writer.recipe.model) as collection:
            collection.remove(chunk_ids)
            collection.add(entries)
        vectors = parts.vectors(writer.recipe)
        waiting = {record.chunk_id for record in records if vectors.get(record.embedding_text) is None}
        done = as_list(set(chunk_ids) - waiting)
        parts.db.execute("DELETE FROM unsynced WHERE chunk_id IN (SELECT value FROM json_each(?))", done)
    return bool(last)


def _gaps(parts: Parts, collection: Collection) -> set[str]:
    """Entries that were added or lost behind the catalog's back."""
    synced = f"{IDS_FOR_CHROMA} AND chunk_id NOT IN unsynced"
    if collection.count() == parts.db.value(f"SELECT count(*) FROM ({synced})"):
        return set()
    expected, ours = set(parts.db.column(synced)), {chunk_id for (chunk_id,) in collection.entries()}
    lacking = list(expected - ours)
    return (ours - expected) | (set(lacking) - collection.present(lacking))
