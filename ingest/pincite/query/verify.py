"""Check that a store's files, records, refs and index all agree."""

from collections import Counter
from collections.abc import Iterator

import msgspec
import numpy as np

from pincite.errors import StoreError
from pincite.record import chunk_id_of
from pincite.retained import RetainedDocument
from pincite.store.access import UNRESTRICTED
from pincite.store.catalog import Version
from pincite.store.entries import entries_for, searchable_records
from pincite.store.folder import hash_file
from pincite.store.parts import Parts
from pincite.validate import record_faults

# Chroma normalises what it stores, which moves the last bits.
_VECTOR_TOLERANCE = 1e-4


def verify(parts: Parts) -> list[str]:
    """One line for each fault."""
    faults = [f"catalog: {line}" for line in parts.db.column("PRAGMA integrity_check") if line != "ok"]
    if faults:
        return faults
    for version_no, version in parts.catalog.versions().items():
        faults += (f"{version.document_id}: {fault}" for fault in _version_faults(parts, version_no, version))
    return faults + list(_index_faults(parts))


def _version_faults(parts: Parts, version_no: int, version: Version) -> Iterator[str]:
    for path, content_hash in parts.files_of(version).items():
        if not path.exists() or hash_file(path) != content_hash:
            yield f"{path.relative_to(parts.folder.path)} is {'altered' if path.exists() else 'missing'}"
            return
    try:
        records = parts.catalog.records(version_no)
    except msgspec.DecodeError as error:
        yield f"a record is damaged: {error}"
        return
    if len(records) != version.chunks:
        yield f"{len(records)} records are stored, of {version.chunks}"
    yield from (f"chunk {r.chunk_id} does not match its id" for r in records if chunk_id_of(r) != r.chunk_id)
    yield from record_faults(records, RetainedDocument(parts.folder.document(version.document_hash).read_bytes()))


def _index_faults(parts: Parts) -> Iterator[str]:
    """Chunks that were ingested without an index, and so have no vector, are not expected in it."""
    if not parts.is_indexed:
        return
    if parts.index.place.is_embedded and not parts.embedded.exists():
        yield "index: the Chroma folder is missing"
        return
    try:
        counts = _index_differences(parts)
    except StoreError as error:
        yield f"index: {error}"
    else:
        yield from (f"index: {count} entries {what}" for what, count in counts.items() if count)


def _index_differences(parts: Parts) -> Counter[str]:
    recipe, counts = parts.recipe, Counter[str]()
    with_vectors = f"""SELECT c.chunk_id FROM chunks c JOIN records USING (record) JOIN vectors USING (text_hash)
                      WHERE searchable AND model = ? AND {UNRESTRICTED}"""
    unseen = set(parts.db.column(with_vectors, recipe.model.identity))
    with parts.index.open(recipe.model) as collection:
        for chunk_id, text, metadata, vector in collection.entries("documents", "metadatas", "embeddings"):
            if chunk_id not in unseen:
                counts["are not searchable chunks"] += 1
                continue
            unseen.remove(chunk_id)
            (entry,) = entries_for(parts, searchable_records(parts, [chunk_id]), recipe)
            same = (text, metadata) == (entry.record.embedding_text, collection.metadata_of(entry))
            if not (same and np.allclose(vector, np.frombuffer(entry.vector, np.float32), atol=_VECTOR_TOLERANCE)):
                counts["differ from the catalog"] += 1
        counts["are missing"] = len(unseen - collection.present(list(unseen)))
    return counts
