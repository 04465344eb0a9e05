"""Forget a document: first in the catalog, in one transaction, and then on the disk."""

import msgspec

from pincite.errors import StoreError
from pincite.manifest import Manifest
from pincite.store import keywords
from pincite.store.parts import Parts
from pincite.store.patches import PatchTable
from pincite.store.rebuild import rebuild_embedded

_ERASING = "erasing"


def forget(parts: Parts, document_id: str) -> int:
    """Returns how many ids were forgotten. `finish_erasing` must follow, in this run or the next."""
    db, catalog = parts.db, parts.catalog
    with db.transaction():
        chunk_ids = db.column("SELECT chunk_id FROM chunks WHERE document_id = ?", document_id)
        keywords.withdraw(catalog, chunk_ids)
        kept_name = document_id if catalog.access.readers(document_id) else ""
        db.execute("INSERT INTO forgotten SELECT chunk_id, ? FROM chunks WHERE document_id = ?", kept_name, document_id)
        db.execute(
            "DELETE FROM records WHERE version IN (SELECT version FROM versions WHERE document_id = ?)", document_id
        )
        for table in ("chunks", "history", "documents", "versions", "forced"):
            db.execute(f"DELETE FROM {table} WHERE document_id = ?", document_id)
        catalog.save_setting(_ERASING, [*(catalog.setting(_ERASING, list[str]) or []), document_id])
    return len(chunk_ids)


def finish_erasing(parts: Parts) -> None:
    """Every step can be done twice, and the mark goes last."""
    document_ids = parts.catalog.setting(_ERASING, set[str])
    if document_ids is None:
        return
    parts.db.execute("DELETE FROM vectors WHERE text_hash NOT IN (SELECT text_hash FROM records)")
    keywords.erase_deleted_terms(parts.catalog)
    sweep(parts)
    _strike_from_manifests(parts, document_ids)
    if parts.embedded.exists():
        rebuild_embedded(parts)
    if parts.visual_model:
        PatchTable(parts).drop_unknown_sources()
    # The mark stays, without the names, until the file is clean.
    parts.catalog.save_setting(_ERASING, [])
    parts.db.execute("VACUUM")
    if parts.db.value("PRAGMA wal_checkpoint(TRUNCATE)"):
        raise StoreError("a reader kept the catalog's log from being erased; run `pincite verify --repair` to finish")
    parts.catalog.save_setting(_ERASING, None)


def sweep(parts: Parts) -> None:
    parts.folder.sweep({path for version in parts.catalog.versions().values() for path in parts.files_of(version)})


def _strike_from_manifests(parts: Parts, document_ids: set[str]) -> None:
    for path in (parts.folder.path / "manifests").glob("*.json"):
        manifest = msgspec.json.decode(path.read_bytes(), type=Manifest)
        if any(result.document_id in document_ids for result in manifest.inputs):
            manifest.inputs = [result for result in manifest.inputs if result.document_id not in document_ids]
            parts.folder.write(path, manifest.to_json())
