"""A snapshot of the settings, from which any writer's nudge follows without a query."""

from dataclasses import dataclass

from sqlalchemy.orm import Session

from tonedown.experiments.assignment import assign
from tonedown.experiments.design import Design, Nudge
from tonedown.experiments.tables import Experiment, Switchboard


@dataclass(frozen=True, slots=True)
class Trial:
    """The experiment that has started and not yet stopped."""

    id: int
    design: Design
    salt: str
    coverage: float
    model_version: str | None
    started_at: float
    running: bool  # false while it is paused, or all nudges are off

    def covers(self, writer_id: str) -> bool:
        return self._assigned(writer_id) is not None

    def arm_of(self, writer_id: str) -> int | None:
        """Which arm this writer is in now; nobody is in one during a pause."""
        return self._assigned(writer_id) if self.running else None

    def _assigned(self, writer_id: str) -> int | None:
        return assign(self.salt, writer_id, self.design.weights, self.coverage / 100)


@dataclass(frozen=True, slots=True)
class Policy:
    default: Nudge
    trial: Trial | None

    @classmethod
    def load(cls, session: Session) -> "Policy":
        board = session.get_one(Switchboard, 1)
        default = board.default.model_copy(update={} if board.enabled else {"mode": "off"})
        if board.experiment_id is None:
            return cls(default, None)
        experiment = session.get_one(Experiment, board.experiment_id)
        assert experiment.started_at is not None
        trial = Trial(
            experiment.id,
            experiment.design,
            experiment.salt,
            experiment.coverage,
            experiment.model_version,
            experiment.started_at.timestamp(),
            running=board.enabled and experiment.state == "running",
        )
        return cls(default, trial)
