"""What experiments store: settings and numbers, never a writer's text."""

from datetime import datetime
from typing import Annotated, Any, Literal

from sqlalchemy import JSON, Double, ForeignKey, String, Text
from sqlalchemy.orm import Mapped, mapped_column

from tonedown.experiments.design import Design, Nudge
from tonedown.store.tables import Base, now

State = Literal["draft", "running", "paused", "stopped"]

Count = Annotated[int, mapped_column(default=0)]
Happened = Annotated[bool, mapped_column(default=False)]
WriterId = Annotated[str, mapped_column(String(64), primary_key=True)]
Seconds = Annotated[float, mapped_column(Double)]  # since 1970: the analysis does sums on them


class Experiment(Base):
    __tablename__ = "experiments"

    id: Mapped[int] = mapped_column(primary_key=True)
    terms: Mapped[dict[str, Any]] = mapped_column(JSON)
    state: Mapped[State] = mapped_column(String(16), default="draft")
    coverage: Mapped[float] = mapped_column(Double)  # percent of writers
    salt: Mapped[str] = mapped_column(String(32))
    model_version: Mapped[str | None] = mapped_column(String(128))
    adopted_arm: Mapped[int | None]
    simulated: Mapped[Happened]
    started_at: Mapped[datetime | None]
    stopped_at: Mapped[datetime | None]

    @property
    def design(self) -> Design:
        return Design.model_validate(self.terms)

    def last_finished_entry(self, now: float) -> float:
        """Writers who entered up to this time have been followed for their whole window."""
        return (self.stopped_at.timestamp() if self.stopped_at else now) - self.design.window


class Switchboard(Base):
    """The one row that says what writers get. Locking it puts operators' changes in order."""

    __tablename__ = "switchboard"

    id: Mapped[int] = mapped_column(primary_key=True)
    enabled: Mapped[bool]
    nudge: Mapped[dict[str, Any]] = mapped_column(JSON)
    experiment_id: Mapped[int | None] = mapped_column(ForeignKey("experiments.id"))

    @property
    def default(self) -> Nudge:
        return Nudge.model_validate(self.nudge)


class DraftRecord(Base):
    """What happened to one draft. An event sets a column, so a repeated event changes nothing."""

    __tablename__ = "draft_records"

    writer_id: Mapped[WriterId]
    id: Mapped[str] = mapped_column(String(32), primary_key=True)
    counted_in: Mapped[int | None] = mapped_column(ForeignKey("experiments.id"))
    source: Mapped[str] = mapped_column(String(8))
    flagged: Mapped[Happened]
    shown: Mapped[Happened]
    accepted: Mapped[Happened]
    dismissed: Mapped[Happened]
    edited: Mapped[Happened]
    ending: Mapped[str | None] = mapped_column(String(16))
    ended_at: Mapped[float | None] = mapped_column(Double)
    intensity: Mapped[float | None] = mapped_column(Double)
    disguised: Mapped[Happened]


class Participant(Base):
    """A writer who entered, with running totals, so that results never read the drafts."""

    __tablename__ = "participants"

    experiment_id: Mapped[int] = mapped_column(ForeignKey("experiments.id"), primary_key=True)
    writer_id: Mapped[WriterId] = mapped_column(index=True)
    arm: Mapped[int]
    entered_at: Mapped[Seconds]
    history_posts: Mapped[Count]
    history_flagged: Mapped[Count]
    posts: Mapped[Count]
    unscored_posts: Mapped[Count]
    flagged_posts: Mapped[Count]
    later_flagged: Mapped[Count]
    intensity_sum: Mapped[float] = mapped_column(Double, default=0)
    band_1: Mapped[Count]
    band_3: Mapped[Count]
    band_5: Mapped[Count]
    band_7: Mapped[Count]
    band_9: Mapped[Count]
    flagged_drafts: Mapped[Count]
    shown: Mapped[Count]
    accepted: Mapped[Count]
    dismissed: Mapped[Count]
    edited: Mapped[Count]
    sent: Mapped[Count]
    revised: Mapped[Count]
    cancelled: Mapped[Count]
    disguised: Mapped[Count]
    late_drafts: Mapped[Count]
    switched_off: Mapped[Count]


class Erasure(Base):
    """All that is left of a participant who deleted their data."""

    __tablename__ = "erasures"

    id: Mapped[int] = mapped_column(primary_key=True)
    experiment_id: Mapped[int] = mapped_column(ForeignKey("experiments.id"))
    arm: Mapped[int]


class OptOut(Base):
    __tablename__ = "opt_outs"

    writer_id: Mapped[WriterId]


class AuditEntry(Base):
    __tablename__ = "audit_log"

    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[datetime] = mapped_column(default=now)
    actor: Mapped[str] = mapped_column(Text)
    action: Mapped[str] = mapped_column(Text)
