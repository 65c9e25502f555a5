"""Fills a database with a made-up experiment, which is marked as simulated wherever it shows."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

import numpy as np
from sqlalchemy import insert

from tonedown.experiments.assignment import assign
from tonedown.experiments.control import Control, find_experiment
from tonedown.experiments.design import DAY, Arm, Design
from tonedown.experiments.simulation import uneven_activity
from tonedown.experiments.tables import DraftRecord, Participant
from tonedown.experiments.tally import NUDGE_EVENTS, tally
from tonedown.store import Store
from tonedown.store.tables import now

DAYS = 35
BATCH = 2_000
DRAFTS_PER_WRITER = 6
FLAGGED_SHARE = 0.2
SENT_WITHOUT_NUDGE = 0.8

DESIGN = Design(
    name="Rewrites against a prompt",
    arms=(
        Arm(name="Control", mode="off"),
        Arm(name="Rewrite", mode="rewrite"),
        Arm(name="Prompt", mode="prompt"),
    ),
)
SHARE_OF_EFFECT = (0, 1, 0.3)  # by arm

Row = dict[str, Any]
BLANK_DRAFT: Row = dict.fromkeys(("flagged", "disguised", *NUDGE_EVENTS), False)
BLANK_TOTALS: Row = {column.name: 0 for column in Participant.__table__.c}


def fill_demo(store: Store, writers: int, effect: float, seed: int) -> int:
    """Starts an experiment whose best arm changes flagged posts by `effect`; returns its number."""
    control = Control(store, "simulation")
    number = control.create(DESIGN)
    control.start(number, model_version="none (simulated)")
    started, random = now() - timedelta(days=DAYS), np.random.default_rng(seed)
    with store.write() as session:
        experiment = find_experiment(session, number)
        experiment.simulated, experiment.started_at, experiment.salt = True, started, str(seed)
        for first in range(0, writers, BATCH):
            drafts: list[Row] = []
            participants = []
            for index in range(first, min(first + BATCH, writers)):
                writer = f"simulated-{index}"
                arm = assign(experiment.salt, writer, DESIGN.weights, 1) or 0
                totals, own = _live_a_window(random, arm, effect, started.timestamp())
                participants.append(totals | {"experiment_id": number, "writer_id": writer})
                drafts += (row | {"counted_in": number, "writer_id": writer} for row in own)
            session.connection().execute(insert(Participant), participants)
            session.connection().execute(insert(DraftRecord), drafts)
    return number


def _live_a_window(
    random: np.random.Generator, arm: int, effect: float, started: float
) -> tuple[Row, list[Row]]:
    [activity] = uneven_activity(random, 1)
    entered_at = started + random.uniform(0, DAYS * DAY)
    history_posts = int(random.poisson(4 * DRAFTS_PER_WRITER * activity))
    totals = BLANK_TOTALS | {
        "arm": arm,
        "entered_at": entered_at,
        "history_posts": history_posts,
        "history_flagged": int(random.binomial(history_posts, FLAGGED_SHARE * SENT_WITHOUT_NUDGE)),
        "switched_off": int(random.random() < 0.02),
    }
    later = random.uniform(0, DESIGN.window, random.poisson(DRAFTS_PER_WRITER * activity))
    times = [at for at in (entered_at + later).tolist() if at < started + DAYS * DAY]
    drafts = list(_drafts(random, arm, effect, [entered_at, *times]))
    for draft in drafts:
        for name, count in tally(DraftRecord(**draft), DESIGN, entered_at).items():
            totals[name] += count
    return totals, drafts


def _drafts(
    random: np.random.Generator, arm: int, effect: float, times: list[float]
) -> Iterator[Row]:
    sent_share = SENT_WITHOUT_NUDGE * (1 + effect * SHARE_OF_EFFECT[arm])
    nudged = DESIGN.arms[arm].mode != "off"
    for index, at in enumerate(times):
        flagged = index == 0 or random.random() < FLAGGED_SHARE
        sent = flagged and random.random() < sent_share
        posted = sent or random.random() < (0.7 if flagged else 0.9)
        intensity = random.triangular(5, 5, 10) if sent else random.triangular(1, 1, 5)
        row = BLANK_DRAFT | {"id": str(index), "source": "browser", "flagged": flagged}
        row["ending"], row["ended_at"] = "posted" if posted else "abandoned", at
        row["intensity"] = intensity if posted and random.random() > 0.002 else None
        if flagged and nudged:
            row["shown"], row["disguised"] = True, sent and random.random() < 0.02
            if random.random() < 0.5:
                row["dismissed" if sent else "accepted" if posted else "edited"] = True
        yield row
