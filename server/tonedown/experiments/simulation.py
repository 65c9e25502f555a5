"""Runs the real analysis on made-up writers, to show how often it is right."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from tonedown.experiments.cohort import Cohort
from tonedown.experiments.comparison import compare
from tonedown.experiments.conclusion import conclude
from tonedown.experiments.design import Arm, Design
from tonedown.experiments.metrics import MAIN
from tonedown.experiments.statistics.estimates import Values
from tonedown.experiments.statistics.sample_ratio import sample_ratio_p
from tonedown.experiments.statistics.sample_size import SizeQuestion

LOOKS = 20

# Writers' rates of flagged posts are log-normal: the busiest tenth has about two fifths of them.
MEAN_FLAGGED = 1.5
UNEVENNESS = 1.0
DEVIATION = round(sqrt(MEAN_FLAGGED + MEAN_FLAGGED**2 * np.expm1(UNEVENNESS**2)), 2)
PLAN = SizeQuestion(mean=MEAN_FLAGGED, deviation=DEVIATION, effect=-0.2)


@dataclass(frozen=True, slots=True)
class Simulation:
    effect: float
    runs: int
    looks: int
    arms: int
    writers_per_arm: int
    significant_share: float  # of runs in which any look named a clear difference


def uneven_activity(random: np.random.Generator, writers: int) -> Values:
    """How active each writer is; 1 on average."""
    return random.lognormal(-(UNEVENNESS**2) / 2, UNEVENNESS, writers)


def simulate(
    effect: float, runs: int, seed: int, *, arms: int = 2, writers_per_arm: int | None = None
) -> Simulation:
    """Every arm but the control changes flagged posts by the share `effect`."""
    size = writers_per_arm or PLAN.model_copy(update={"arms": arms}).writers_per_arm()
    design = Design(name="Simulated", arms=tuple(Arm(name=str(arm)) for arm in range(arms)))
    random = np.random.default_rng(seed)
    significant = sum(
        _any_look_decides(design, _draw_cohort(random, arms, size, effect)) for _ in range(runs)
    )
    return Simulation(effect, runs, LOOKS, arms, size, significant / runs)


def _draw_cohort(random: np.random.Generator, arms: int, size: int, effect: float) -> Cohort:
    arm = random.integers(arms, size=arms * size)
    rate = MEAN_FLAGGED * uneven_activity(random, len(arm)) * np.where(arm > 0, 1 + effect, 1)
    return Cohort(
        {
            "arm": arm.astype(float),
            "flagged_posts": random.poisson(rate).astype(float),
            "history_flagged": np.zeros(len(arm)),
        }
    )


def _any_look_decides(design: Design, cohort: Cohort) -> bool:
    arms = len(design.arms)
    for look in range(1, LOOKS + 1):
        seen = cohort.where(slice(len(cohort) * look // LOOKS))
        balance = sample_ratio_p(seen.arm_sizes(arms), design.weights)
        if conclude(design, compare(MAIN, seen, arms), balance).outcome in ("better", "worse"):
            return True
    return False
