"""What searches share for as long as a store does not change."""

import math
from functools import cached_property, lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from pincite.query.ranking.names import Names
from pincite.store.parts import Parts

_KEPT_DOCUMENTS = 128
_KEPT_TERMS = 50_000

_views: "WeakKeyDictionary[Parts, View]" = WeakKeyDictionary()


class View:
    def __init__(self, parts: Parts, change: int) -> None:
        self.catalog, self.db, self.change = parts.catalog, parts.db, change
        self.model = parts.recipe.model
        self.holders = lru_cache(_KEPT_TERMS)(self._holders)
        self.vectors_of = lru_cache(_KEPT_DOCUMENTS)(self._vectors_of)

    @cached_property
    def size(self) -> int:
        return self.db.value("SELECT count(*) FROM facets")

    @cached_property
    def names(self) -> Names:
        return Names(self.catalog.documents())

    def rarity(self, term: str) -> float:
        """BM25's inverse document frequency."""
        holders = self.holders(term)
        return math.log(1 + (max(self.size - holders, 0) + 0.5) / (holders + 0.5))

    def _holders(self, term: str) -> int:
        """How many chunks have the term."""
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
    view = _views.get(parts)
    if view is None or view.change != parts.catalog.changes:
        view = _views[parts] = View(parts, parts.catalog.changes)
    return view
