"""Reads an experiment's participants and answers its question."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from tonedown.experiments.cohort import Cohort
from tonedown.experiments.comparison import Comparison, Effect, compare
from tonedown.experiments.conclusion import Conclusion, conclude
from tonedown.experiments.design import Design
from tonedown.experiments.metrics import GUARDRAILS, MAIN, SECONDARY
from tonedown.experiments.statistics.sample_ratio import sample_ratio_p
from tonedown.experiments.tables import Erasure, Experiment, Participant
from tonedown.experiments.tally import BANDS, NUDGE_EVENTS
from tonedown.threads import off_loop

TIMELINE_POINTS = 30

Rows = Sequence[Sequence[float]]

# Reading rows is most of the cost, so the database adds up whatever needs no variance.
PER_WRITER = (
    *("arm", "entered_at", "history_posts", "history_flagged", "posts", "unscored_posts"),
    *("flagged_posts", "later_flagged", "intensity_sum", "disguised", "late_drafts"),
    "switched_off",
)
SUMMED = (
    *("posts", "flagged_posts", "unscored_posts", "flagged_drafts", "sent", "revised"),
    *("cancelled", "disguised", *NUDGE_EVENTS, *(f"band_{band}" for band in BANDS)),
)


@dataclass(frozen=True, slots=True)
class Moment:
    """The main metric's effects, by arm, as they stood at one time."""

    at: float
    effects: list[Effect | None]


@dataclass(frozen=True, slots=True)
class Results:
    """`totals` counts everything so far. The rest uses only writers whose window has closed."""

    conclusion: Conclusion
    totals: list[dict[str, int]]  # by arm: SUMMED, and writers `entered`, `finished` and `erased`
    sample_ratio_p: float
    main: Comparison
    secondary: list[Comparison]
    guardrails: list[Comparison]
    timeline: list[Moment]
    control_deviation: float | None  # of the main metric, for sizing the next experiment


def read_results(session: Session, experiment: Experiment, now: float) -> Results:
    rows = session.connection().execute(
        select(*(Participant.__table__.c[name] for name in PER_WRITER)).where(
            Participant.experiment_id == experiment.id,
            Participant.entered_at <= experiment.last_finished_entry(now),
        )
    )
    finished, totals = rows.all(), _read_totals(session, experiment)
    return off_loop(_analyse, experiment.design, finished, totals, experiment.state == "stopped")


def _read_totals(session: Session, experiment: Experiment) -> list[dict[str, int]]:
    totals = [dict.fromkeys(("entered", "erased", *SUMMED), 0) for _ in experiment.design.arms]
    sums = (func.sum(Participant.__table__.c[name]).label(name) for name in SUMMED)
    for query in (
        select(Participant.arm, func.count().label("entered"), *sums),
        select(Erasure.arm, func.count().label("erased")),
    ):
        by_arm = query.filter_by(experiment_id=experiment.id).group_by("arm")
        for row in session.execute(by_arm).mappings():
            totals[row["arm"]].update({name: n for name, n in row.items() if name != "arm"})
    return totals


def _analyse(design: Design, rows: Rows, totals: list[dict[str, int]], ended: bool) -> Results:
    arms, finished = len(design.arms), _cohort(rows)
    balance = sample_ratio_p([arm["entered"] + arm["erased"] for arm in totals], design.weights)
    main = compare(MAIN, finished, arms)
    control = finished[MAIN.total][finished["arm"] == 0]
    return Results(
        conclude(design, main, balance, ended=ended),
        [arm | {"finished": n} for arm, n in zip(totals, finished.arm_sizes(arms), strict=True)],
        balance,
        main,
        [compare(metric, finished, arms) for metric in SECONDARY],
        [compare(metric, finished, arms) for metric in GUARDRAILS],
        _timeline(finished, arms, design.window),
        float(control.std(ddof=1)) if len(control) > 1 else None,
    )


def _cohort(rows: Rows) -> Cohort:
    """The writers in order of entry."""
    table = np.fromiter(chain.from_iterable(rows), dtype=float).reshape(-1, len(PER_WRITER))
    in_order = table[np.argsort(table[:, PER_WRITER.index("entered_at")])]
    columns = dict(zip(PER_WRITER, in_order.T.copy(), strict=True))
    columns["scored_posts"] = columns["posts"] - columns["unscored_posts"]
    columns["vanished"] = (columns["late_drafts"] == 0).astype(float)
    return Cohort(columns)


def _timeline(finished: Cohort, arms: int, window: float) -> list[Moment]:
    if not len(finished):
        return []
    entries = finished["entered_at"]
    times = np.linspace(entries[0], entries[-1], TIMELINE_POINTS + 1)[1:]
    sizes = np.searchsorted(entries, times, side="right")
    return [
        Moment(float(time) + window, compare(MAIN, finished.where(slice(size)), arms).effects)
        for time, size in zip(times, sizes, strict=True)
    ]
