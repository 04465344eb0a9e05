"""Keep near-duplicates, and more of one page, from filling the top."""

from collections.abc import Sequence

from pincite.query.ranking.scoring import Candidate

SAME_PAGE_COST = 0.3
DUPLICATE_COST = 1.0
_DUPLICATE_SHARE = 0.85
_VARIED = 20
"""Only the top needs variety, and each hit there is compared with every candidate."""


def varied(found: Sequence[Candidate], k: int) -> list[Candidate]:
    """Takes the best, and marks down whatever repeats it, k times. Nothing is dropped."""
    waiting, chosen = list(found), []
    costs = dict.fromkeys((candidate.number for candidate in found), 0.0)
    while waiting and len(chosen) < k:
        best = max(waiting, key=lambda candidate: candidate.score - costs[candidate.number])
        waiting = [candidate for candidate in waiting if candidate is not best]
        best.score -= costs[best.number]
        chosen.append(best)
        if len(chosen) < _VARIED:
            for other in waiting:
                costs[other.number] = max(costs[other.number], _cost(best, other))
    return chosen


def _cost(chosen: Candidate, other: Candidate) -> float:
    ours, theirs = chosen.counts.keys(), other.counts.keys()
    larger = max(len(ours), len(theirs))
    if min(len(ours), len(theirs)) >= _DUPLICATE_SHARE * larger and len(ours & theirs) >= _DUPLICATE_SHARE * larger:
        return DUPLICATE_COST
    same_page = (chosen.document_id, chosen.pages) == (other.document_id, other.pages) and other.pages != "[]"
    return SAME_PAGE_COST if same_page else 0.0
