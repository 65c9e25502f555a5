"""What an experiment measures. Each metric names the per-writer columns that it is made of."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Metric:
    label: str
    total: str
    per: str | None = None  # the column counted; None for a mean per writer
    history: str | None = None  # the same behaviour before the experiment, for CUPED
    is_share: bool = False
    more_is_better: bool = False


MAIN = Metric("Flagged posts per writer", "flagged_posts", history="history_flagged")

SECONDARY = (
    Metric("Share of posts flagged", "flagged_posts", per="scored_posts", is_share=True),
    Metric("Mean posted intensity", "intensity_sum", per="scored_posts"),
    Metric("Later flagged posts per writer", "later_flagged", history="history_flagged"),
    Metric("Disguise-only edits per writer", "disguised"),
)

GUARDRAILS = (
    Metric("Posts per writer", "posts", history="history_posts", more_is_better=True),
    Metric("Writers who switched off", "switched_off", is_share=True),
    Metric("Writers who vanished", "vanished", is_share=True),
    Metric("Posts that went unscored", "unscored_posts", per="posts", is_share=True),
)
