import re

import numpy as np
import pytest

from tonedown.experiments.cohort import Cohort
from tonedown.experiments.comparison import compare
from tonedown.experiments.conclusion import conclude
from tonedown.experiments.design import Arm, Design
from tonedown.experiments.metrics import MAIN
from tonedown.experiments.simulation import simulate


def conclusion(rates, writers, balance=1.0, ended=False):
    arm = np.repeat(np.arange(len(rates)), writers)
    flagged = np.random.default_rng(0).poisson(np.array(rates)[arm]).astype(float)
    cohort = Cohort({"arm": arm, "flagged_posts": flagged, "history_flagged": np.zeros(len(arm))})
    design = Design(name="Test", arms=[Arm(name=name) for name in "ABC"[: len(rates)]])
    return conclude(design, compare(MAIN, cohort, len(rates)), balance, ended=ended)


def test_a_win_is_stated_with_its_interval():
    found = conclusion([2, 1.6], 3_000)
    pattern = r"B lowers flagged posts by (\d+)%, between (\d+) and (\d+)\."
    size, least, most = map(int, re.fullmatch(pattern, found.sentence).groups())
    assert least < size < most
    assert least < 20 < most
    assert found.winner == 1


@pytest.mark.parametrize(
    ("rates", "writers", "outcome", "winner"),
    [
        ([2, 2], 0, "undecided", None),
        ([5, 0], 99, "undecided", None),
        ([2, 2], 500, "undecided", None),
        ([0, 0], 5_000, "undecided", None),
        ([2, 2], 50_000, "no_difference", None),
        ([2, 0], 200, "better", 1),
        ([2, 1.5, 1], 2_000, "better", 2),
        ([0, 2], 200, "worse", 0),
        ([2, 3, 2], 2_000, "worse", None),
    ],
)
def test_outcomes(rates, writers, outcome, winner):
    found = conclusion(rates, writers)
    assert (found.outcome, found.winner) == (outcome, winner)


def test_an_undecided_experiment_says_whether_waiting_will_help():
    assert conclusion([2, 2], 500).sentence == "Too early to tell."
    assert "stopped" in conclusion([2, 2], 500, ended=True).sentence


def test_lopsided_arms_withhold_the_winner():
    found = conclusion([2, 1], 3_000, balance=0.0005)
    assert (found.outcome, found.winner) == ("untrustworthy", None)


@pytest.mark.parametrize("arms", [2, 4])
def test_twenty_looks_at_no_effect_give_few_false_wins(arms):
    assert simulate(0, runs=300, seed=1, arms=arms).significant_share <= 0.05


def test_a_real_effect_is_found_at_the_promised_power():
    planned = simulate(-0.2, runs=300, seed=1)
    too_small = simulate(-0.2, runs=100, seed=1, writers_per_arm=planned.writers_per_arm // 3)
    assert planned.significant_share >= 0.9 > too_small.significant_share
