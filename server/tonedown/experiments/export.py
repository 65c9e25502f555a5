"""An experiment as CSV: one row a writer, for an analysis of one's own."""

import csv
import io
from collections.abc import Iterator
from datetime import UTC, datetime
from hashlib import sha256

from sqlalchemy import select

from tonedown.experiments.tables import Experiment, Participant
from tonedown.files.output.text import inert
from tonedown.store import Store

BATCH = 2_000
DESCRIBED = ("experiment_id", "writer_id", "arm", "entered_at")
COUNTS = [column for column in Participant.__table__.c if column.name not in DESCRIBED]


def export_csv(store: Store, experiment: Experiment, now: float) -> Iterator[str]:
    """Pieces of the file. No transaction stays open while a slow reader takes them."""
    names = [inert(arm.name) for arm in experiment.design.arms]
    last_finished = experiment.last_finished_entry(now)
    heading = ["writer", "arm", "entered_at", "window_closed", "simulated"]
    yield _lines([[*heading, *(column.name for column in COUNTS)]])

    query = (
        select(Participant.writer_id, Participant.arm, Participant.entered_at, *COUNTS)
        .filter_by(experiment_id=experiment.id)
        .order_by(Participant.writer_id)
        .limit(BATCH)
    )
    after = ""
    while True:
        with store.read() as session:
            rows = session.execute(query.where(Participant.writer_id > after)).all()
        if not rows:
            return
        after = rows[-1].writer_id
        yield _lines(
            [
                [
                    # A name for this file alone: it matches no other export, nor a writer's id.
                    "w" + sha256(f"export:{experiment.salt}:{writer}".encode()).hexdigest()[:16],
                    names[arm],
                    datetime.fromtimestamp(entered_at, UTC).isoformat(timespec="seconds"),
                    int(entered_at <= last_finished),
                    int(experiment.simulated),
                    *(round(count, 4) for count in counts),
                ]
                for writer, arm, entered_at, *counts in rows
            ]
        )


def _lines(rows: list[list[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
