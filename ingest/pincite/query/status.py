"""What a store holds."""

from msgspec import Struct

from pincite.manifest import Metadata
from pincite.recipe import Recipe
from pincite.store.parts import Parts


class DocumentStatus(Struct):
    document_id: str
    source_version: str
    pages: int
    chunks: int
    indexed: bool
    metadata: Metadata


class Status(Struct):
    store: str
    settings: Recipe
    collection: str
    documents: list[DocumentStatus]
    retired_chunks: int
    runs: list[str]


def status(parts: Parts) -> Status:
    db = parts.db
    with db.transaction():
        waiting = set(db.column("SELECT DISTINCT document_id FROM unsynced JOIN chunks USING (chunk_id) WHERE current"))
        has_index = parts.index.exists()
        documents = [
            DocumentStatus(
                document.document_id,
                document.version.source_version,
                document.version.pages,
                document.version.chunks,
                has_index and document.document_id not in waiting,
                document.metadata,
            )
            for document in parts.catalog.documents()
        ]
        retired = db.value("SELECT count(*) FROM chunks WHERE NOT current")
        runs = db.column("SELECT run_id FROM runs ORDER BY run")
        return Status(str(parts.folder.path), parts.recipe, parts.collection_name, documents, retired, runs)
