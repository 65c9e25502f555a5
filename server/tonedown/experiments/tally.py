"""What one draft adds to its writer's totals. Every outcome is defined here."""

from collections import defaultdict

from tonedown.experiments.design import HOUR, Design
from tonedown.experiments.tables import DraftRecord

BANDS = {1: "Harmless", 3: "Rude", 5: "Insult", 7: "Slur", 9: "Threat"}  # by lowest intensity
NUDGE_EVENTS = ("shown", "accepted", "dismissed", "edited")
LATER = HOUR  # after entry; by then the draft that made the writer enter is behind them

Tally = defaultdict[str, float]  # by the name of a participant's column


def tally(draft: DraftRecord, design: Design, entered_at: float) -> Tally:
    counts: Tally = defaultdict(int, {name: 1 for name in NUDGE_EVENTS if getattr(draft, name)})
    since_entry = 0 if draft.ended_at is None else draft.ended_at - entered_at
    if since_entry > design.window / 2:
        counts["late_drafts"] = 1
    if draft.ending == "posted" and draft.source == design.post_source:
        counts.update(_post(draft.intensity, design.measuring_threshold, since_entry))
    if draft.flagged and draft.source == "browser":
        counts["flagged_drafts"] = 1
        counts["disguised"] = int(draft.disguised)
        if fate := _fate(draft, design.measuring_threshold):
            counts[fate] = 1
    return counts


def _post(intensity: float | None, threshold: float, since_entry: float) -> dict[str, float]:
    if intensity is None:
        return {"posts": 1, "unscored_posts": 1}
    band = max(lowest for lowest in BANDS if lowest <= intensity)
    return {
        "posts": 1,
        "intensity_sum": intensity,
        f"band_{band}": 1,
        "flagged_posts": int(intensity >= threshold),
        "later_flagged": int(intensity >= threshold and since_entry > LATER),
    }


def _fate(draft: DraftRecord, threshold: float) -> str | None:
    if draft.ending == "abandoned":
        return "cancelled"
    if draft.intensity is None:
        return None
    return "sent" if draft.intensity >= threshold else "revised"
