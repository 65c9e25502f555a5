"""One metric, compared between each arm and the control."""

from dataclasses import dataclass

import numpy as np

from tonedown.experiments.cohort import Cohort
from tonedown.experiments.metrics import Metric
from tonedown.experiments.statistics.estimates import Estimate, adjust_for_history, estimate
from tonedown.experiments.statistics.intervals import (
    Interval,
    anytime_multiplier,
    difference,
    relative_change,
)
from tonedown.experiments.statistics.sample_size import MIN_WRITERS_PER_ARM


@dataclass(frozen=True, slots=True)
class Effect:
    difference: Interval
    relative: Interval | None
    uses_history: bool


@dataclass(frozen=True, slots=True)
class Comparison:
    """By arm: the plain mean, and the effect (None for the control, and while data are few)."""

    metric: Metric
    means: list[float | None]
    effects: list[Effect | None]

    def direction(self, arm: int) -> int:
        """1 where the arm is clearly better than the control, -1 clearly worse, otherwise 0."""
        effect = self.effects[arm]
        if effect is None or not effect.difference.excludes_zero:
            return 0
        return 1 if (effect.difference.value > 0) == self.metric.more_is_better else -1


def compare(metric: Metric, cohort: Cohort, arms: int) -> Comparison:
    needed = ("arm", metric.total, metric.per, metric.history)
    cohort = Cohort({name: cohort[name] for name in needed if name})
    groups = [cohort.where(cohort["arm"] == arm) for arm in range(arms)]
    effects = [_effect(metric, groups[0], group, arms - 1) for group in groups[1:]]
    return Comparison(metric, [_mean(metric, group) for group in groups], [None, *effects])


def estimate_pair(
    metric: Metric, control: Cohort, arm: Cohort
) -> tuple[Estimate | None, Estimate | None]:
    """Both arms' estimates, adjusted for history where the metric has one."""
    totals = np.concatenate([control[metric.total], arm[metric.total]])
    if metric.history:
        history = np.concatenate([control[metric.history], arm[metric.history]])
        totals = adjust_for_history(totals, history)
    return (
        estimate(totals[: len(control)], control[metric.per] if metric.per else None),
        estimate(totals[len(control) :], arm[metric.per] if metric.per else None),
    )


def _mean(metric: Metric, group: Cohort) -> float | None:
    counted = group[metric.per].sum() if metric.per else len(group)
    return float(group[metric.total].sum() / counted) if counted else None


def _effect(metric: Metric, control: Cohort, arm: Cohort, comparisons: int) -> Effect | None:
    if min(len(control), len(arm)) < MIN_WRITERS_PER_ARM:
        return None
    before, after = estimate_pair(metric, control, arm)
    if before is None or after is None:
        return None
    multiplier = anytime_multiplier(len(control) + len(arm), comparisons)
    return Effect(
        difference(before, after, multiplier),
        relative_change(before, after, multiplier),
        uses_history=bool(
            metric.history and (control[metric.history].any() or arm[metric.history].any())
        ),
    )
