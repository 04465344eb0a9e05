"""Measured sizes scatter around the few that a page was set in, so each is drawn to the commonest one near it."""

import numpy as np

_SAME_SIZE = 0.1
_LOOSE_WHEN_SHORT = 0.5
"""Divided by a line's letters, this widens the tolerance: a few letters give a rough measure."""
_BOLD_STROKE = 1.27


def steady_sizes(sizes: np.ndarray, letters: np.ndarray) -> np.ndarray:
    logs, steady, left = np.log(sizes), sizes.copy(), np.ones(len(sizes), bool)
    tolerance = _SAME_SIZE + _LOOSE_WHEN_SHORT / (letters + 2)
    while left.any():
        candidates = np.unique(logs[left].round(2))
        near = np.abs(logs[left] - candidates[:, None]) <= _SAME_SIZE / 2
        core = near[(near @ letters[left]).argmax()]
        centre = np.average(logs[left][core], weights=letters[left][core])
        same = left & (np.abs(logs - centre) <= tolerance)
        steady[same], left = np.exp(centre), left & ~same
    return steady


def are_bold(strokes: np.ndarray, sizes: np.ndarray, letters: np.ndarray) -> np.ndarray:
    """Against the strokes of most of the page's letters. Blur adds the same to every size, hence the root."""
    weights = strokes / sizes**0.75
    return weights > _BOLD_STROKE * np.quantile(weights, 0.4, weights=letters, method="inverted_cdf")
