"""What searches share for as long as a store does not change."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache, partial
from threading import Lock

import msgspec
import numpy as np
from cachetools import LRUCache, cached

from pincite.query.filters import Condition, SearchOptions, condition_of, of_documents, visible
from pincite.query.graph.referrals import referrals
from pincite.query.ranking.names import Names
from pincite.query.ranking.subset import MOST_COMPARED, Subset
from pincite.store.parts import Parts

_KEPT_DOCUMENTS = 128
_KEPT_FILTERS = 128
_KEPT_TERMS = 50_000
_KEPT_CHUNKS = 100_000


class _Shared:
    """What is the same for every reader, so that its memory does not grow with their number."""

    def __init__(self, parts: Parts) -> None:
        subset = partial(Subset, parts.db, parts.recipe.model.identity)
        self.where: Callable[[Condition], Subset] = cached(LRUCache(_KEPT_CHUNKS, _room), lock=Lock())(subset)
        self.referrals = lru_cache(_KEPT_DOCUMENTS)(partial(referrals, parts))


class View:
    def __init__(self, parts: Parts, change: int) -> None:
        self.catalog, self.db, self.change = parts.catalog, parts.db, change
        self.model = parts.recipe.model
        self.holders = lru_cache(_KEPT_TERMS)(self._holders)
        self._condition = cached(LRUCache(_KEPT_FILTERS), key=repr, lock=Lock())(partial(condition_of, self.catalog))
        self._shared: _Shared = _Shared(parts) if parts is parts.owner else view_of(parts.owner)._shared
        self.where, self.referrals = self._shared.where, self._shared.referrals

    @cached_property
    def size(self) -> int:
        return self.db.value("SELECT count(*) FROM facets") - len(self.hidden)

    @property
    def everything(self) -> Subset:
        return self.where(self._visible)

    @cached_property
    def hidden(self) -> Subset:
        """The chunks that this reader may not see. They count in no statistic either, or scores would betray them."""
        return self.where(of_documents(self.catalog.access.hidden()))

    @cached_property
    def outside_chroma(self) -> list[str]:
        """The restricted documents that this reader may see."""
        return [document_id for document_id, allowed in self.catalog.access.restricted().items() if allowed]

    @cached_property
    def names(self) -> Names:
        return Names(self.catalog.documents())

    @cached_property
    def _visible(self) -> Condition:
        return visible(self.catalog)

    def condition_of(self, options: SearchOptions) -> Condition | None:
        """Without named documents, a filter by metadata would look at them all for each query."""
        return condition_of(self.catalog, options) if options.get("document") else self._condition(options)

    def each_of(self, document_ids: Iterable[str]) -> Iterator[Subset]:
        return (self.where(of_documents([document_id])) for document_id in document_ids)

    def rarity(self, term: str) -> float:
        """BM25's inverse document frequency."""
        holders = self.holders(term)
        return math.log(1 + (max(self.size - holders, 0) + 0.5) / (holders + 0.5))

    def holding(self, term: str, first: int = 0, last: int = 2**62, most: int | None = None) -> np.ndarray:
        """The chunks that have a term, of those with numbers in a range."""
        found = self._postings(term, first, last, most + len(self.hidden) if most else -1)
        return found[~self.hidden.holds(found)][:most] if self.hidden else found

    def _holders(self, term: str) -> int:
        """How many chunks have the term."""
        count = self.db.value("SELECT doc FROM keyword_counts WHERE term = ?", term) or 0
        if count and self.hidden:
            first, last = self.hidden.numbers[[0, -1]].tolist()
            count -= int(self.hidden.holds(self._postings(term, first, last)).sum())
        return count

    def _postings(self, term: str, first: int, last: int, limit: int = -1) -> np.ndarray:
        # As one string, since a row for each chunk would cost more than finding it.
        sql = """SELECT json_group_array(rowid) FROM
                 (SELECT rowid FROM keywords WHERE keywords MATCH ? AND rowid BETWEEN ? AND ? LIMIT ?)"""
        return np.array(msgspec.json.decode(self.db.value(sql, f'"{term}"', first, last, limit)), np.int64)


def _room(subset: Subset) -> int:
    """In vectors. Those of a large subset are not read, unless it is one document."""
    return 1 + min(len(subset), MOST_COMPARED)


def view_of(parts: Parts) -> View:
    view: View | None = parts.search_view
    if view is None or view.change != parts.catalog.changes:
        view = parts.search_view = View(parts, parts.catalog.changes)
    return view
