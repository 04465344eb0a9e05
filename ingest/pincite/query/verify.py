"""Check that a store's files, records, refs and index all agree."""

from collections.abc import Iterator
from functools import cache

import msgspec
import numpy as np

from pincite.record import chunk_id_of
from pincite.retained import RetainedDocument
from pincite.store.catalog import Version
from pincite.store.folder import hash_file
from pincite.store.index import entry_metadata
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
    if not (recipe := parts.saved_recipe()):
        return
    expected = set(
        parts.db.column(
            """SELECT c.chunk_id FROM chunks c JOIN records USING (record) JOIN vectors USING (text_hash)
               WHERE current AND model = ?""",
            recipe.model.identity,
        )
    )
    vectors, document = parts.vectors(recipe), cache(parts.catalog.document)
    extra = differing = 0
    if parts.index.exists():
        with parts.index.open(parts.collection_name, recipe.model) as collection:
            for chunk_id, text, metadata, vector in collection.entries("documents", "metadatas", "embeddings"):
                if chunk_id not in expected:
                    extra += 1
                    continue
                expected.remove(chunk_id)
                record = parts.catalog.chunks([chunk_id])[chunk_id].record
                owner, cached = document(record.document_id), vectors.get(record.embedding_text)
                differing += not (
                    owner
                    and cached
                    and (text, metadata) == (record.embedding_text, entry_metadata(record, owner.metadata))
                    and np.allclose(vector, np.frombuffer(cached, np.float32), atol=_VECTOR_TOLERANCE)
                )
    counts = {"are missing": len(expected), "are not current chunks": extra, "differ from the catalog": differing}
    yield from (f"index: {count} entries {what}" for what, count in counts.items() if count)
