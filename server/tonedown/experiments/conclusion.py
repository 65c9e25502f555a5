"""The sentence that a results page leads with."""

from dataclasses import dataclass
from typing import Literal

from tonedown.experiments.comparison import Comparison, Effect
from tonedown.experiments.design import Design
from tonedown.experiments.statistics.sample_ratio import ALARM_BELOW

NEGLIGIBLE = 0.05  # a relative change that no operator would act on

Outcome = Literal["untrustworthy", "better", "worse", "no_difference", "undecided"]


@dataclass(frozen=True, slots=True)
class Conclusion:
    outcome: Outcome
    sentence: str
    winner: int | None = None  # the position of the arm to adopt


def conclude(
    design: Design, main: Comparison, sample_ratio_p: float, *, ended: bool = False
) -> Conclusion:
    if sample_ratio_p < ALARM_BELOW:
        return Conclusion(
            "untrustworthy", "Do not trust these results: the arms’ sizes do not fit their weights."
        )
    effects = {arm: effect for arm, effect in enumerate(main.effects) if effect}
    clear = sorted(
        (arm for arm in effects if main.direction(arm)),
        key=lambda arm: effects[arm].difference.value,
    )
    sentence = " ".join(_describe(design.arms[arm].name, effects[arm]) for arm in clear)
    if clear and main.direction(clear[0]) > 0:
        return Conclusion("better", sentence, winner=clear[0])
    if clear:
        every_arm_lost = len(clear) == len(design.arms) - 1
        return Conclusion("worse", sentence, winner=0 if every_arm_lost else None)
    if all(_is_negligible(effect) for effect in main.effects[1:]):
        return Conclusion(
            "no_difference", f"No arm changes flagged posts by as much as {NEGLIGIBLE:.0%}."
        )
    return Conclusion(
        "undecided", "It was stopped before it could tell." if ended else "Too early to tell."
    )


def _is_negligible(effect: Effect | None) -> bool:
    change = effect.relative if effect else None
    return change is not None and max(-change.low, change.high) < NEGLIGIBLE


def _describe(name: str, effect: Effect) -> str:
    verb = "lowers" if effect.difference.value < 0 else "raises"
    if (change := effect.relative) is None:
        least, most = sorted([abs(effect.difference.low), abs(effect.difference.high)])
        size = f"{abs(effect.difference.value):.2g} a writer, between {least:.2g} and {most:.2g}"
    else:
        least, most = sorted([abs(change.low) * 100, abs(change.high) * 100])
        size = f"{_round(abs(change.value) * 100)}%, between {_round(least)} and {_round(most)}"
    return f"{name} {verb} flagged posts by {size}."


def _round(percent: float) -> str:
    """A bound that clears zero never reads as zero."""
    return f"{percent:.0f}" if percent >= 1 else f"{percent:.1g}"
