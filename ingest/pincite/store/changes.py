"""Make a version current, or retire a document: its chunks, their successors and their reviews, in one transaction."""

from collections.abc import Collection

import msgspec

from pincite.record import Record
from pincite.store import keywords, reviews
from pincite.store.catalog import Catalog, Details, Document
from pincite.store.database import as_list


def make_current(catalog: Catalog, run: int, document_id: str, version_no: int | None, details: Details) -> None:
    """With no version, the document is retired."""
    with catalog.db.transaction():
        live, last = catalog.document(document_id), catalog.document(document_id, retired_too=True)
        if live is None or live.version_no != version_no:
            _replace_chunks(catalog, document_id, last, version_no)
        if live and live.details.metadata != details.metadata:
            catalog.queue(_ids(catalog, document_id, current=True))
        catalog.count_change()
        encoded = msgspec.json.encode(details)
        kept_version = version_no or (last and last.version_no)
        catalog.db.execute(
            "INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?)", document_id, kept_version, not version_no, encoded
        )
        catalog.db.execute("INSERT OR REPLACE INTO history VALUES (?, ?, ?, ?)", document_id, run, version_no, encoded)


def _replace_chunks(catalog: Catalog, document_id: str, last: Document | None, version_no: int | None) -> None:
    db = catalog.db
    before = _statuses(catalog, document_id)
    db.execute("UPDATE chunks SET current = 0 WHERE document_id = ? AND current", document_id)
    db.execute(
        """INSERT INTO chunks (chunk_id, document_id, record, current)
           SELECT chunk_id, ?, record, 1 FROM records WHERE version = ? ORDER BY record
           ON CONFLICT (chunk_id) DO UPDATE SET record = excluded.record, current = 1, successors = '[]'""",
        *(document_id, version_no),
    )
    db.execute("DELETE FROM forgotten WHERE chunk_id IN (SELECT chunk_id FROM records WHERE version = ?)", version_no)
    if last:
        _link_successors(catalog, last, catalog.records(version_no) if version_no else [])
    # An id fixes all of its entry but the review status.
    keywords.note_changed(catalog, {chunk_id for chunk_id, _ in before ^ _statuses(catalog, document_id)})


def _link_successors(catalog: Catalog, last: Document, current: list[Record]) -> None:
    """Every retired chunk is compared with the current ones directly: a chain of links would spread at each step."""
    from pincite.compare.successors import find_successors

    retired = catalog.chunks(_ids(catalog, last.document_id, current=False))
    successors = find_successors([chunk.record for chunk in retired.values()], current) if retired and current else {}
    catalog.db.connection.executemany(
        "UPDATE chunks SET successors = ? WHERE chunk_id = ?",
        ((as_list(successors.get(chunk_id, ())), chunk_id) for chunk_id in retired),
    )
    # The others have passed their reviews on already, and their heirs may have been reviewed since.
    reviews.pass_on(catalog, [key for key, c in retired.items() if c.version_no == last.version_no or not c.successors])


def _ids(catalog: Catalog, document_id: str, current: bool) -> list[str]:
    return catalog.db.column("SELECT chunk_id FROM chunks WHERE document_id = ? AND current = ?", document_id, current)


def _statuses(catalog: Catalog, document_id: str) -> set[tuple[str, str]]:
    sql = """SELECT c.chunk_id, coalesce(decision, CAST(body AS TEXT) ->> 'review_status')
             FROM chunks c JOIN records USING (record) WHERE document_id = ? AND current"""
    return set(catalog.db.execute(sql, document_id))


def restrict(catalog: Catalog, document_id: str, readers: Collection[str]) -> bool:
    """With no readers, the restriction is lifted. Returns whether anything changed."""
    if set(readers) == set(catalog.access.readers(document_id)):
        return False
    with catalog.db.transaction():
        catalog.access.save(document_id, readers)
        catalog.queue(_ids(catalog, document_id, current=True))
        catalog.count_change()
    return True
