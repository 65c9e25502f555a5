"""A measured figure with its confidence interval, and the statistics behind the figures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Column = NDArray[Any]
_RESAMPLES = 300


@dataclass(frozen=True)
class Figure:
    """`low` and `high` bound a 95% bootstrap interval over rows."""

    measure: str
    system: str
    value: float
    low: float
    high: float
    rows: int


def measured(
    measure: str, system: str, statistic: Callable[..., Any], *columns: Sequence[Any] | Column
) -> list[Figure]:
    """The statistic of the columns, or nothing when there are too few rows to have one."""
    arrays = [np.asarray(column) for column in columns]
    count = len(arrays[0])
    if count < 2:
        return []
    picks = np.random.default_rng(0).integers(count, size=(_RESAMPLES, count))
    with np.errstate(all="ignore"):
        value = float(statistic(*arrays))
        resampled = [statistic(*(array[rows] for array in arrays)) for rows in picks]
    if not np.isfinite(value):
        return []
    low, high = np.nanpercentile(resampled, [2.5, 97.5])
    return [Figure(measure, system, value, float(low), float(high), count)]


def pearson(a: Column, b: Column) -> float:
    return float(np.corrcoef(a, b)[0, 1])


def macro_f1(truth: Column, predicted: Column) -> float:
    sides = ((truth == label, predicted == label) for label in np.unique(truth))
    return float(np.mean([2 * (t & p).sum() / (t.sum() + p.sum()) for t, p in sides]))


def character_f1(truth: list[tuple[int, int]], predicted: list[tuple[int, int]]) -> float:
    """SemEval's score for one post. Empty against empty scores 1."""
    a, b = ({i for start, end in spans for i in range(start, end)} for spans in (truth, predicted))
    return 2 * len(a & b) / (len(a) + len(b)) if a or b else 1.0


def calibration_error(truth: Column, chances: Column) -> float:
    """The mean gap between predicted and observed rates, over ten equal bins."""
    bins = np.minimum((chances * 10).astype(int), 9)
    return float(np.abs(np.bincount(bins, weights=chances - truth)).sum() / len(truth))


def auc(truth: Column, chances: Column) -> float:
    yes, no = chances[truth > 0.5], np.sort(chances[truth <= 0.5])
    below = np.searchsorted(no, yes, "left") + np.searchsorted(no, yes, "right")
    return float(below.sum() / np.float64(2 * len(yes) * len(no)))
