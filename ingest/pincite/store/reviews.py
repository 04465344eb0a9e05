"""A person's decisions on chunks, and how they pass to successors."""

from collections.abc import Iterable, Sequence
from typing import Literal

from pincite.store.catalog import Catalog
from pincite.store.database import as_list
from pincite.store.keywords import note_changed

Decision = Literal["approved", "rejected"]


def decide(catalog: Catalog, chunk_ids: Sequence[str], decision: Decision) -> None:
    with catalog.db.transaction():
        number = (catalog.setting("reviews", int) or 0) + 1
        catalog.save_setting("reviews", number)
        for chunk_id in chunk_ids:
            _record(catalog, chunk_id, decision, number)
        pass_on(catalog, chunk_ids)


def pass_on(catalog: Catalog, chunk_ids: Iterable[str]) -> None:
    """A successor with equal text takes the decision. Any other successor of a rejected chunk is held."""
    decided = catalog.db.execute(
        """SELECT chunk_id, decision, decided FROM chunks
           WHERE decision IS NOT NULL AND chunk_id IN (SELECT value FROM json_each(?)) ORDER BY decision DESC""",
        as_list(chunk_ids),
    ).fetchall()
    for chunk_id, decision, number in decided:
        chunk = catalog.chunks([chunk_id])[chunk_id]
        for heir_id, heir in catalog.chunks(chunk.successors).items():
            if heir.record.chunk_text == chunk.record.chunk_text:
                _record(catalog, heir_id, decision, number)
            elif decision != "approved" and heir.record.review_status != "rejected":
                _record(catalog, heir_id, "held", number)


def _record(catalog: Catalog, chunk_id: str, decision: str, number: int) -> None:
    """A later decision stands. Of one review's, a rejection outranks the hold that it also caused."""
    catalog.db.execute(
        """UPDATE chunks SET decision = ?1, decided = ?2
           WHERE chunk_id = ?3 AND (decided < ?2 OR (decided = ?2 AND ?1 = 'rejected'))""",
        *(decision, number, chunk_id),
    )
    note_changed(catalog, [chunk_id])
