"""Means over questions, with 95% intervals that are the same on every run."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist, fmean
from typing import get_args

import numpy as np

from pincite.evaluate.results import Estimate, Measure, Outcome

_Z = NormalDist().inv_cdf(0.975)
_RESAMPLES = 10_000
_YES_OR_NO = ("evidence", "recall", "citation")


def measures(outcomes: Sequence[Outcome]) -> dict[Measure, Estimate]:
    return {
        measure: (wilson if measure in _YES_OR_NO else bootstrap)(scores)
        for measure in get_args(Measure)
        if (scores := _scores(outcomes, measure))
    }


def differences(before: Sequence[Outcome], after: Sequence[Outcome]) -> dict[Measure, Estimate]:
    """Paired by question, so that how hard the questions are does not widen the interval."""
    return {
        measure: bootstrap([new - old for old, new in zip(scores, _scores(after, measure), strict=True)])
        for measure in get_args(Measure)
        if (scores := _scores(before, measure))
    }


def wilson(scores: Sequence[float]) -> Estimate:
    n, share = len(scores), fmean(scores)
    centre = (share + _Z**2 / (2 * n)) / (1 + _Z**2 / n)
    reach = _Z * sqrt(share * (1 - share) / n + _Z**2 / (4 * n**2)) / (1 + _Z**2 / n)
    return Estimate(share, centre - reach if share > 0 else 0.0, centre + reach if share < 1 else 1.0, n)


def bootstrap(scores: Sequence[float]) -> Estimate:
    """Scores take few distinct values, so a resample is drawn as a count of each."""
    values, counts = np.unique(scores, return_counts=True)
    n = len(scores)
    means = np.random.default_rng(0).multinomial(n, counts / n, _RESAMPLES) @ values / n
    low, high = np.quantile(means, [0.025, 0.975]).tolist()
    return Estimate(fmean(scores), low, high, n)


def _scores(outcomes: Sequence[Outcome], measure: Measure) -> list[float]:
    return [outcome.scores[measure] for outcome in outcomes if measure in outcome.scores]
