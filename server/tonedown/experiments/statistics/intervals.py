"""Intervals for the difference between two arms that stay valid however often one looks."""

from dataclasses import dataclass
from math import log, sqrt

from tonedown.experiments.statistics.estimates import Estimate

ALPHA = 0.05
TUNING_WRITERS = 5_000  # the sample size near which the interval is tightest


@dataclass(frozen=True, slots=True)
class Interval:
    value: float
    low: float
    high: float

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


def anytime_multiplier(writers: int, comparisons: int = 1) -> float:
    """How many standard errors wide a half-interval is: what 1.96 is to a single look.

    This is the asymptotic confidence sequence of Waudby-Smith et al. (arXiv 2103.06476). The
    error rate is split evenly among the arms that are compared with the control (Bonferroni).
    """
    alpha = ALPHA / comparisons
    scaled = writers * (-2 * log(alpha) + log(1 - 2 * log(alpha))) / TUNING_WRITERS
    return sqrt(2 * (scaled + 1) * log(sqrt(scaled + 1) / alpha) / scaled)


def difference(control: Estimate, arm: Estimate, multiplier: float) -> Interval:
    """The arm's mean less the control's."""
    value = arm.mean - control.mean
    margin = multiplier * sqrt(arm.variance + control.variance)
    return Interval(value, value - margin, value + margin)


def relative_change(control: Estimate, arm: Estimate, multiplier: float) -> Interval | None:
    """The difference as a share of the control's mean; None while that mean could be zero.

    Fieller's interval excludes zero exactly when `difference` does, and unlike an interval on the
    logarithm it exists for an arm with no flagged posts at all.
    """
    control_room = control.mean**2 - multiplier**2 * control.variance
    if control.mean <= 0 or control_room <= 0:
        return None
    centre = arm.mean * control.mean
    margin = multiplier * sqrt(arm.variance * control_room + control.variance * arm.mean**2)
    low, ratio, high = (
        max(bound, 0.0)  # no measure here can be negative
        for bound in (
            (centre - margin) / control_room,
            arm.mean / control.mean,
            (centre + margin) / control_room,
        )
    )
    return Interval(ratio - 1, low - 1, high - 1)
