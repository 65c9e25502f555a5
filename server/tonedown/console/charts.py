"""The geometry of the results page's charts, in percent of their box, so that they fit a phone."""

from dataclasses import dataclass
from datetime import UTC, datetime

from tonedown.experiments.results import Moment
from tonedown.experiments.tally import BANDS

STEPS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.25, 0.5)
MAX_REACH = 1.0  # early intervals can be vast; past this relative change they run off the chart


@dataclass(frozen=True, slots=True)
class Series:
    """SVG `points` for one arm's estimate, and for the interval around it."""

    arm: int
    line: str
    band: str


@dataclass(frozen=True, slots=True)
class EffectChart:
    series: list[Series]
    ticks: list[tuple[float, float]]  # a relative change, and its distance from the top
    dates: list[datetime]  # at the left, the middle and the right


@dataclass(frozen=True, slots=True)
class Segment:
    name: str
    count: int
    start: float
    width: float


def effect_chart(timeline: list[Moment]) -> EffectChart | None:
    """None until some arm has an interval at two different times."""
    points = [
        (arm, moment.at, effect.relative)
        for moment in timeline
        for arm, effect in enumerate(moment.effects)
        if effect and effect.relative
    ]
    times = sorted({at for _, at, _ in points})
    if len(times) < 2:
        return None
    first, last = times[0], times[-1]
    reach = min(max(max(-change.low, change.high) for _, _, change in points), MAX_REACH)
    step = next(step for step in STEPS if 2 * step >= reach)

    def from_top(change: float) -> float:
        return 50 - 25 * change / step

    def path(places: list[tuple[float, float]]) -> str:
        return " ".join(
            f"{100 * (at - first) / (last - first):.2f},{from_top(change):.2f}"
            for at, change in places
        )

    series = []
    for position in sorted({arm for arm, _, _ in points}):
        own = [(at, change) for arm, at, change in points if arm == position]
        outline = [(at, c.high) for at, c in own] + [(at, c.low) for at, c in reversed(own)]
        series.append(Series(position, path([(at, c.value) for at, c in own]), path(outline)))
    return EffectChart(
        series,
        [(step * level, from_top(step * level)) for level in range(-2, 3)],
        [datetime.fromtimestamp(at, UTC) for at in (first, (first + last) / 2, last)],
    )


def funnel(totals: dict[str, int]) -> list[Segment]:
    """What became of one arm's flagged drafts."""
    fates = {fate: totals[fate] for fate in ("sent", "revised", "cancelled")}
    return _stack(fates | {"unknown": totals["flagged_drafts"] - sum(fates.values())})


def intensities(totals: dict[str, int]) -> list[Segment]:
    """One arm's scored posts, by band."""
    return _stack({name: totals[f"band_{lowest}"] for lowest, name in BANDS.items()})


def _stack(counts: dict[str, int]) -> list[Segment]:
    whole, before, segments = sum(counts.values()) or 1, 0, []
    for name, count in counts.items():
        segments.append(Segment(name, count, 100 * before / whole, 100 * count / whole))
        before += count
    return segments
