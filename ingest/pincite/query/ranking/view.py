"""What searches share for as long as a store does not change."""

import math
from functools import cached_property, lru_cache, partial
from itertools import filterfalse

import msgspec
import numpy as np

from pincite.query.graph.referrals import referrals
from pincite.query.ranking.names import Names
from pincite.store.database import as_list
from pincite.store.parts import Parts

_KEPT_DOCUMENTS = 128
_KEPT_TERMS = 50_000


class View:
    def __init__(self, parts: Parts, change: int) -> None:
        self.catalog, self.db, self.change = parts.catalog, parts.db, change
        self.model = parts.recipe.model
        self.holders = lru_cache(_KEPT_TERMS)(self._holders)
        self.vectors_of = lru_cache(_KEPT_DOCUMENTS)(self._vectors_of)
        self.referrals = lru_cache(_KEPT_DOCUMENTS)(partial(referrals, parts))

    @cached_property
    def size(self) -> int:
        return self.db.value("SELECT count(*) FROM facets") - len(self.hidden)

    @cached_property
    def hidden(self) -> frozenset[int]:
        """The chunks that this reader may not see. They count in no statistic either, or scores would betray them."""
        sql = "SELECT chunk FROM facets WHERE document_id IN (SELECT value FROM json_each(?))"
        return frozenset(self.db.column(sql, as_list(self.catalog.access.hidden())))

    @cached_property
    def outside_chroma(self) -> list[str]:
        """The restricted documents that this reader may see."""
        return [document_id for document_id, allowed in self.catalog.access.restricted().items() if allowed]

    @cached_property
    def names(self) -> Names:
        return Names(self.catalog.documents())

    def rarity(self, term: str) -> float:
        """BM25's inverse document frequency."""
        holders = self.holders(term)
        return math.log(1 + (max(self.size - holders, 0) + 0.5) / (holders + 0.5))

    def holding(self, term: str, first: int = 0, last: int = 2**62, most: int | None = None) -> list[int]:
        """The chunks that have a term, of those with numbers in a range."""
        # As one string, since a row for each chunk would cost more than finding it.
        sql = """SELECT json_group_array(rowid) FROM
                 (SELECT rowid FROM keywords WHERE keywords MATCH ? AND rowid BETWEEN ? AND ? LIMIT ?)"""
        limit = most + len(self.hidden) if most else -1
        found = msgspec.json.decode(self.db.value(sql, f'"{term}"', first, last, limit))
        return list(filterfalse(self.hidden.__contains__, found))[:most] if self.hidden else found

    def _holders(self, term: str) -> int:
        """How many chunks have the term."""
        if self.hidden:
            return len(self.holding(term))
        return self.db.value("SELECT doc FROM keyword_counts WHERE term = ?", term) or 0

    def _vectors_of(self, document_id: str) -> tuple[np.ndarray, np.ndarray]:
        """The numbers of a document's searchable chunks, and their vectors as rows."""
        rows = self.db.execute(
            "SELECT chunk, vector FROM facets CROSS JOIN vectors USING (text_hash) WHERE document_id = ? AND model = ?",
            *(document_id, self.model.identity),
        ).fetchall()
        matrix = np.frombuffer(b"".join(vector for _, vector in rows), np.float32)
        return np.array([number for number, _ in rows], np.int64), matrix.reshape(len(rows), -1 if rows else 0)


def view_of(parts: Parts) -> View:
    view: View | None = parts.search_view
    if view is None or view.change != parts.catalog.changes:
        view = parts.search_view = View(parts, parts.catalog.changes)
    return view
