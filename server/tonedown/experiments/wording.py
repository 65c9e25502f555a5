"""How results are put into words, on the page and in the terminal."""

from tonedown.experiments.comparison import Effect
from tonedown.experiments.design import Design
from tonedown.experiments.metrics import Metric
from tonedown.experiments.results import Results

COUNTS = {
    "entered": "Writers entered",
    "finished": "Windows closed",
    "erased": "Writers who deleted their data",
    "posts": "Posts",
    "flagged_posts": "Flagged posts",
    "unscored_posts": "Unscored posts",
    "flagged_drafts": "Flagged drafts",
    "sent": "Sent while flagged",
    "disguised": "Sent with a word disguised",
    "revised": "Revised",
    "cancelled": "Cancelled",
    "shown": "Nudge shown",
    "accepted": "Suggestion accepted",
    "dismissed": "Nudge dismissed",
    "edited": "Edited by hand",
}


def amount(mean: float | None, metric: Metric) -> str:
    if mean is None:
        return "–"
    return f"{mean:.1%}" if metric.is_share else f"{mean:.{2 if mean >= 0.1 else 3}f}"


def change(share: float) -> str:
    return _signed(f"{share * 100:+.0f}") + "%"


def effect(effect: Effect, metric: Metric) -> tuple[str, str]:
    """The size and its interval: relative where that is bounded, otherwise in the metric's unit."""
    if relative := effect.relative:
        return change(relative.value), f"{change(relative.low)} to {change(relative.high)}"
    size, low, high = (
        _signed(f"{value * 100:+.1f}") + " pt" if metric.is_share else _signed(f"{value:+.3f}")
        for value in (effect.difference.value, effect.difference.low, effect.difference.high)
    )
    return size, f"{low} to {high}"


def guardrail_warnings(design: Design, results: Results) -> list[str]:
    return [
        f"Guardrail: {arm.name} is clearly worse than {design.arms[0].name} "
        f"on {guardrail.metric.label.lower()}."
        for position, arm in enumerate(design.arms)
        for guardrail in results.guardrails
        if guardrail.direction(position) < 0
    ]


def _signed(number: str) -> str:
    return number[1:] if float(number) == 0 else number.replace("-", "−")
