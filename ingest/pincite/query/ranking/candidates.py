"""Gather the chunks worth scoring: those nearest in meaning, and those with the query's rarest terms."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from pincite.query.ranking.view import View
from pincite.store.database import as_list
from pincite.store.parts import Parts

Allowed = Mapping[int, str] | None
"""The chunks that the filters let through, with their documents. None is all."""

# Chroma's own filters take ten times as long as a search, so a narrow choice is compared here, vector by vector.
_MOST_COMPARED = 20_000
_LEAST_SHARE_FOR_CHROMA = 0.1
# Reading a term's chunks costs time, and the commonest terms say least.
_MOST_POSTINGS = 4000


def nearest(parts: Parts, view: View, vector: np.ndarray, count: int, allowed: Allowed) -> list[int]:
    if allowed is not None and len(allowed) < max(_MOST_COMPARED, _LEAST_SHARE_FOR_CHROMA * view.size):
        return nearest_in(view, set(allowed.values()), vector, count, allowed)
    wanted = count if allowed is None else count * view.size // len(allowed)
    with parts.index.open(view.model) as collection:
        chunk_ids = collection.nearest(vector, wanted)
        numbers = _numbers(view, chunk_ids)
        if len(numbers) < len(chunk_ids):  # The collection holds other data too, or is a batch behind the catalog.
            numbers += _numbers(view, collection.nearest(vector, wanted, collection.own))
    found = [number for number in numbers if number not in view.hidden and (allowed is None or number in allowed)]
    found += nearest_in(view, view.outside_chroma, vector, count, allowed)
    if allowed is not None and len(found) < count // 2:
        return nearest_in(view, set(allowed.values()), vector, count, allowed)
    return found


def nearest_in(view: View, document_ids: Iterable[str], vector: np.ndarray, count: int, allowed: Allowed) -> list[int]:
    """Exactly, from the catalog's vectors."""
    scored = [(numbers, matrix @ vector) for numbers, matrix in map(view.vectors_of, document_ids) if len(numbers)]
    if not scored:
        return []
    numbers, scores = (np.concatenate(column) for column in zip(*scored, strict=True))
    best_first = numbers[np.argsort(-scores)].tolist()
    return [number for number in best_first if allowed is None or number in allowed][:count]


def with_terms(view: View, terms: Sequence[str], count: int, among: Collection[int] | None) -> list[int]:
    """The chunks whose terms from the query are rarest together, of all or among some."""
    if among is not None and not among:
        return []
    first, last = (0, 2**62) if among is None else (min(among), max(among))
    holders: list[int] = []
    weights: list[float] = []
    for term in sorted(filter(view.holders, set(terms)), key=lambda term: (view.holders(term), term)):
        if len(holders) > _MOST_POSTINGS or (holders and view.holders(term) > view.size / 2):
            break
        found = view.holding(term, first, last, None if among else _MOST_POSTINGS)
        holders += filter(among.__contains__, found) if among else found
        weights += [view.rarity(term)] * (len(holders) - len(weights))
    numbers, of_number = np.unique(np.array(holders, np.int64), return_inverse=True)
    return numbers[np.argsort(-np.bincount(of_number, weights), kind="stable")[:count]].tolist()


def _numbers(view: View, chunk_ids: Sequence[str]) -> list[int]:
    sql = "SELECT chunk FROM chunks WHERE searchable AND chunk_id IN (SELECT value FROM json_each(?))"
    return view.db.column(sql, as_list(chunk_ids))
