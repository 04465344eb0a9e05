"""Score candidates by meaning, by terms, by exact identifiers and by the name of their document."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import numpy as np

from pincite.query.ranking.view import View
from pincite.store.database import as_list
from pincite.store.terms import is_identifier

# Each weight is in units of the distance from the nearest chunk to the one at this rank, which suits any model.
SCALE_RANK = 30
KEYWORD_WEIGHT = 0.5
NAME_WEIGHT = 1.5
IDENTIFIER_WEIGHT = 2.0
_SATURATION, _LENGTH_EFFECT = 1.2, 0.75


@dataclass
class Candidate:
    number: int
    chunk_id: str
    document_id: str
    pages: str
    terms: str
    vector: bytes | None
    score: float = 0.0

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(self.terms.split())


def load(view: View, numbers: Collection[int]) -> list[Candidate]:
    rows = view.db.execute(
        """SELECT f.chunk, chunk_id, f.document_id, pages, terms, vector
           FROM facets f CROSS JOIN chunks USING (chunk) CROSS JOIN keywords k ON k.rowid = f.chunk
           LEFT JOIN vectors v ON v.model = ? AND v.text_hash = f.text_hash
           WHERE f.chunk IN (SELECT value FROM json_each(?))""",
        *(view.model.identity, as_list(numbers)),
    )
    return [Candidate(*row) for row in rows]


def score(
    view: View, found: Sequence[Candidate], vector: np.ndarray | None, terms: Sequence[str], named: Mapping[str, float]
) -> None:
    """With no terms, the score is the cosine."""
    if not found:
        return
    total = np.zeros(len(found)) if vector is None else _cosines(found, vector)
    if terms:
        keyword_weight = 1.0 if vector is None else KEYWORD_WEIGHT
        total = _scaled(total) + keyword_weight * _keyword_scores(view, found, set(terms))
        total += IDENTIFIER_WEIGHT * _identifier_scores(view, found, set(terms))
        total += NAME_WEIGHT * np.array([named.get(candidate.document_id, 0.0) for candidate in found])
    for candidate, value in zip(found, total.tolist(), strict=True):
        candidate.score = value


def _cosines(found: Sequence[Candidate], vector: np.ndarray) -> np.ndarray:
    """A chunk that awaits its vector is as far as the farthest."""
    cosines = np.array([np.frombuffer(c.vector, np.float32) @ vector if c.vector else np.nan for c in found], float)
    return np.nan_to_num(cosines, nan=np.nanmin([*cosines, 1.0]))


def _scaled(cosines: np.ndarray) -> np.ndarray:
    ranked = np.sort(cosines)[::-1][:SCALE_RANK]
    return (cosines - ranked[-1]) / max(ranked[0] - ranked[-1], 1e-6)


def _keyword_scores(view: View, found: Sequence[Candidate], terms: set[str]) -> np.ndarray:
    """BM25, as a share of the best candidate's."""
    usual_length = fmean(len(candidate.terms) for candidate in found) or 1
    rarity = {term: view.rarity(term) for term in terms}

    def bm25(candidate: Candidate) -> float:
        half = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * len(candidate.terms) / usual_length)
        counts = candidate.counts
        return sum(rarity[term] * counts[term] / (counts[term] + half) for term in sorted(terms & counts.keys()))

    scores = np.array([bm25(candidate) for candidate in found])
    return scores / (scores.max() or 1)


def _identifier_scores(view: View, found: Sequence[Candidate], terms: set[str]) -> np.ndarray:
    """The share of the query's weight that is in identifiers which the chunk has. Vectors blur those."""
    present = {term: view.rarity(term) ** 2 for term in terms if view.holders(term)}
    identifiers = {term: weight / sum(present.values()) for term, weight in present.items() if is_identifier(term)}
    return np.array([sum(share for term, share in identifiers.items() if term in c.counts) for c in found])
