"""Writes what happened to a draft, and keeps its writer's totals in step.

Events may arrive twice or out of order. Each one updates the draft's record, and the totals move
by the difference that this makes to the draft's tally, so neither can miscount.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from tonedown.experiments.design import DAY, PostSource
from tonedown.experiments.events import record_id
from tonedown.experiments.policy import Trial
from tonedown.experiments.tables import DraftRecord, Erasure, Participant
from tonedown.experiments.tally import tally

HISTORY = 28 * DAY  # before an experiment starts


@dataclass(frozen=True, slots=True)
class Happening:
    """An event, or `flagged`: the server's own finding that a draft reached the threshold."""

    type: str
    draft: str
    at: float
    source: PostSource = "browser"
    intensity: float | None = None
    disguised: bool = False


def enter_happening(
    session: Session, trial: Trial | None, writer_id: str, happening: Happening
) -> None:
    participant = _participant(session, trial, writer_id)
    key = record_id(happening.source, happening.draft)
    draft = session.get(DraftRecord, (writer_id, key), with_for_update=True)
    if draft is None:
        draft = DraftRecord(writer_id=writer_id, id=key, source=happening.source)
        session.add(draft)
        session.flush()
    if trial is None or happening.at < trial.started_at:
        _apply(draft, happening, threshold=None)  # history for a later experiment
        return

    counted = {}
    if participant and draft.counted_in == trial.id:
        counted = dict(tally(draft, trial.design, participant.entered_at))
    _apply(draft, happening, trial.design.measuring_threshold)
    if participant is None and draft.flagged and draft.counted_in is None:
        participant = _admit(session, trial, writer_id, happening.at)
        if participant:
            _count_early_arrivals(session, trial, participant, but=draft)
    if participant and _in_window(trial, participant, draft, happening.at):
        _count(trial, participant, draft, counted)


def _count(
    trial: Trial, participant: Participant, draft: DraftRecord, counted: Mapping[str, float]
) -> None:
    draft.counted_in = trial.id
    counts = tally(draft, trial.design, participant.entered_at)
    for name in {*counts, *counted}:
        setattr(participant, name, getattr(participant, name) + counts[name] - counted.get(name, 0))


def _count_early_arrivals(
    session: Session, trial: Trial, participant: Participant, but: DraftRecord
) -> None:
    """After a disconnection, later posts may be reported before the one that made the entry."""
    entry = participant.entered_at
    later = select(DraftRecord).where(
        DraftRecord.writer_id == participant.writer_id,
        DraftRecord.id != but.id,
        DraftRecord.ended_at.between(entry, entry + trial.design.window),
    )
    for draft in session.scalars(later).all():
        _count(trial, participant, draft, {})


def _apply(draft: DraftRecord, happening: Happening, threshold: float | None) -> None:
    if happening.type not in ("posted", "abandoned"):
        setattr(draft, happening.type, True)
    elif draft.intensity is None and (draft.ending is None or happening.type == "posted"):
        # A scored post is final. An unscored one may yet be sent again with its text.
        draft.ending, draft.ended_at = happening.type, happening.at
        draft.intensity, draft.disguised = happening.intensity, happening.disguised
        if threshold is not None and (draft.intensity or 0) >= threshold:
            draft.flagged = True


def note_switching_off(session: Session, trial: Trial | None, writer_id: str, at: float) -> None:
    participant = _participant(session, trial, writer_id)
    if trial and participant and 0 <= at - participant.entered_at <= trial.design.window:
        participant.switched_off = 1


def erase(session: Session, writer_id: str) -> None:
    """Deletes a writer's numbers. Each arm keeps a nameless count, as a guardrail."""
    for participant in session.scalars(select(Participant).filter_by(writer_id=writer_id)).all():
        session.add(Erasure(experiment_id=participant.experiment_id, arm=participant.arm))
        session.delete(participant)
    session.execute(delete(DraftRecord).filter_by(writer_id=writer_id))


def _participant(session: Session, trial: Trial | None, writer_id: str) -> Participant | None:
    if trial is None:
        return None
    return session.get(Participant, (trial.id, writer_id), with_for_update=True)


def _admit(session: Session, trial: Trial, writer_id: str, at: float) -> Participant | None:
    if (arm := trial.arm_of(writer_id)) is None:
        return None
    flagged = DraftRecord.intensity >= trial.design.measuring_threshold
    history_posts, history_flagged = session.execute(
        select(func.count(), func.count().filter(flagged)).where(
            DraftRecord.writer_id == writer_id,
            DraftRecord.ending == "posted",
            DraftRecord.ended_at >= trial.started_at - HISTORY,
            DraftRecord.ended_at < trial.started_at,
        )
    ).one()
    participant = Participant(
        experiment_id=trial.id,
        writer_id=writer_id,
        arm=arm,
        entered_at=at,
        history_posts=history_posts,
        history_flagged=history_flagged,
    )
    session.add(participant)
    session.flush()
    return participant


def _in_window(trial: Trial, participant: Participant, draft: DraftRecord, at: float) -> bool:
    # A quick post can beat the verdict on its own draft, and so seem to precede the entry.
    has_entered = at >= participant.entered_at or draft.flagged
    return has_entered and at <= participant.entered_at + trial.design.window
