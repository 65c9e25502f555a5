"""Everything that an operator can do to nudges, for the console and the command line alike."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlalchemy.orm import Session

from tonedown.errors import Refusal
from tonedown.experiments import audit
from tonedown.experiments.design import Design, Nudge
from tonedown.experiments.tables import Experiment, State, Switchboard
from tonedown.live.nudges import CONFIG
from tonedown.store import Store
from tonedown.store.changes import announce
from tonedown.store.tables import now


def find_experiment(session: Session, number: int, *states: State) -> Experiment:
    """The experiment, which must be in one of the states if any are given."""
    experiment = session.get(Experiment, number) if 0 < number < 2**31 else None
    if experiment is None:
        raise Refusal("not_found", f"There is no experiment {number}.")
    if states and experiment.state not in states:
        state = "not started" if experiment.state == "draft" else experiment.state
        raise Refusal("conflict", f"That cannot be done while experiment {number} is {state}.")
    return experiment


@dataclass(frozen=True, slots=True)
class Control:
    """Each change is logged under `actor`, and reaches connected writers at once."""

    store: Store
    actor: str

    def default(self) -> Nudge:
        with self.store.read() as session:
            return session.get_one(Switchboard, 1).default

    def set_default(self, nudge: Nudge) -> None:
        with self._change(f"Set the default to {nudge.describe()}") as (_, board):
            board.nudge = nudge.model_dump()

    def switch(self, *, on: bool) -> None:
        """Off overrides the default and any experiment, which waits as if paused."""
        with self._change(f"Switched all nudges {'on' if on else 'off'}") as (_, board):
            board.enabled = on

    def create(self, design: Design, coverage: float = 100) -> int:
        _check_coverage(coverage, above=0)
        with self.store.write() as session:
            experiment = Experiment(
                terms=design.model_dump(mode="json"), coverage=coverage, salt=secrets.token_hex(16)
            )
            session.add(experiment)
            session.flush()
            audit.log(session, self.actor, f"Created experiment {experiment.id}, “{design.name}”")
            return experiment.id

    def discard(self, number: int) -> None:
        with self._change(f"Discarded experiment {number}") as (session, _):
            session.delete(find_experiment(session, number, "draft"))

    def start(self, number: int, model_version: str) -> None:
        """Starts or resumes. The first start freezes the model that will judge every post."""
        with self._change(f"Started experiment {number}") as (session, board):
            experiment = find_experiment(session, number, "draft", "paused")
            if board.experiment_id not in (None, number):
                raise Refusal(
                    "conflict",
                    f"Stop experiment {board.experiment_id} first: a writer has only one nudge.",
                )
            if experiment.state == "draft":
                experiment.started_at, experiment.model_version = now(), model_version
            experiment.state, board.experiment_id = "running", number

    def ramp(self, number: int, coverage: float) -> None:
        with self._change(f"Ramped experiment {number} up to {coverage:g}%") as (session, _):
            experiment = find_experiment(session, number, "draft", "running", "paused")
            _check_coverage(coverage, above=experiment.coverage)
            experiment.coverage = coverage

    def pause(self, number: int) -> None:
        with self._change(f"Paused experiment {number}") as (session, _):
            find_experiment(session, number, "running").state = "paused"

    def stop(self, number: int) -> None:
        with self._change(f"Stopped experiment {number}") as (session, board):
            _stop(find_experiment(session, number, "running", "paused"), board)

    def adopt(self, number: int, arm_name: str) -> None:
        """Makes an arm's nudge the default, and stops the experiment."""
        action = f"Made “{arm_name}” of experiment {number} the default"
        with self._change(action) as (session, board):
            experiment = find_experiment(session, number, "running", "paused", "stopped")
            names = [arm.name for arm in experiment.design.arms]
            if arm_name not in names:
                raise Refusal("invalid_request", f"The arms are: {', '.join(names)}.")
            if experiment.state != "stopped":
                _stop(experiment, board)
            experiment.adopted_arm = names.index(arm_name)
            board.nudge = experiment.design.arms[experiment.adopted_arm].nudge.model_dump()

    @contextmanager
    def _change(self, action: str) -> Iterator[tuple[Session, Switchboard]]:
        with self.store.write() as session:
            yield session, session.get_one(Switchboard, 1, with_for_update=True)
            audit.log(session, self.actor, action)
            announce(session, CONFIG)


def _stop(experiment: Experiment, board: Switchboard) -> None:
    experiment.state, experiment.stopped_at, board.experiment_id = "stopped", now(), None


def _check_coverage(coverage: float, above: float) -> None:
    if not above < coverage <= 100:
        reason = " Lowering it would take writers out of their arms." if above else ""
        raise Refusal(
            "invalid_request", f"Coverage must be above {above:g}% and at most 100%.{reason}"
        )
