"""An arm's mean and its variance. Writers are what is randomised, so each value is one writer's."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Estimate:
    mean: float
    variance: float  # of the mean
    writers: int


def estimate(totals: Values, counts: Values | None = None) -> Estimate | None:
    """The mean of `totals` per writer, or per thing counted; None without enough data.

    One writer's posts resemble each other, so a mean per post takes its variance from the
    writers' sums (the delta method).
    """
    writers = len(totals)
    counts = np.ones(writers) if counts is None else counts
    counted = float(counts.sum())
    if writers < 2 or counted == 0:
        return None
    mean = float(totals.sum()) / counted
    variance = float(np.var(totals - mean * counts, ddof=1)) * writers / counted**2
    # An arm where nothing has varied yet is not certain: allow for one observation that differs.
    return Estimate(mean, max(variance, 1 / counted**2), writers)


def adjust_for_history(outcomes: Values, history: Values) -> Values:
    """CUPED: the outcomes less the part that behaviour before the experiment predicts.

    Pass both arms together, so that they share one slope and one centre.
    """
    if len(history) < 2 or np.ptp(history) == 0:
        return outcomes
    centred: Values = history - history.mean()
    slope = float(np.sum(centred * outcomes) / np.sum(centred**2))
    return outcomes - slope * centred
