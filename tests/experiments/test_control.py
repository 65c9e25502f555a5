import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from pydantic import ValidationError

import tonedown.console.tables  # noqa: F401 (its tables are part of the schema)
from tests.experiments.trials import ARMS, begin, policy
from tonedown.errors import Refusal
from tonedown.experiments import audit
from tonedown.experiments.design import Arm, Design, Nudge
from tonedown.store.tables import Base


def logged(store):
    with store.read() as session:
        return [entry.action.split()[0] for entry in reversed(audit.latest(session, 100))]


def test_the_migrations_build_the_tables_that_the_code_expects(store):
    with store.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_an_experiment_runs_its_course_and_every_step_is_logged(control, store):
    arms = (ARMS[0], Arm(name="Ask", mode="prompt", threshold=4, prompt="Sure?"))
    trial = begin(control, "first weights", arms, coverage=10)
    control.ramp(trial.id, 50)
    control.pause(trial.id)
    assert not policy(store).trial.running

    control.start(trial.id, "other weights")
    resumed = policy(store).trial
    assert (resumed.running, resumed.coverage, resumed.salt) == (True, 50, trial.salt)
    assert (resumed.model_version, resumed.started_at) == ("first weights", trial.started_at)

    control.adopt(trial.id, "Ask")
    assert policy(store).trial is None
    assert policy(store).default == Nudge(mode="prompt", threshold=4, prompt="Sure?")
    assert logged(store) == ["Created", "Started", "Ramped", "Paused", "Started", "Made"]


def test_the_off_switch_overrides_everything_and_forgets_nothing(control, store):
    control.set_default(Nudge(mode="underline"))
    begin(control)
    before = policy(store)
    control.switch(on=False)
    assert policy(store).default.mode == "off"
    assert policy(store).trial.arm_of("anyone") is None
    control.switch(on=True)
    assert policy(store) == before


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (lambda control: control.start(2, "any"), "Stop experiment 1 first"),
        (lambda control: control.ramp(1, 40), "Lowering it"),
        (lambda control: control.ramp(1, float("nan")), "Coverage must be"),
        (lambda control: control.discard(1), "is running"),
        (lambda control: control.stop(2), "is not started"),
        (lambda control: control.adopt(1, "Nobody"), "The arms are: Control, Rewrite"),
        (lambda control: control.pause(10**30), "There is no experiment"),
    ],
)
def test_a_refused_step_changes_and_logs_nothing(control, store, step, reason):
    trial = begin(control, coverage=50)
    control.create(trial.design)
    before = policy(store), logged(store)
    with pytest.raises(Refusal, match=reason):
        step(control)
    assert (policy(store), logged(store)) == before


def test_a_stopped_experiment_stays_stopped(control):
    trial = begin(control)
    control.stop(trial.id)
    with pytest.raises(Refusal, match="is stopped"):
        control.start(trial.id, "any")


def test_no_arm_nudges_below_the_measuring_threshold():
    arms = [Arm(name="A", mode="off", threshold=2), Arm(name="B"), Arm(name="C", threshold=4)]
    assert Design(name="Test", arms=arms).measuring_threshold == 4


@pytest.mark.parametrize(
    "arms",
    [
        [{"name": "A"}],
        [{"name": "A"}, {"name": " a"}],
        [{"name": "A"}, {"name": "B", "weight": 0}],
        [{"name": "A"}, {"name": "B", "threshold": "nan"}],
        [{"name": "A"}, {"name": "B\x1b[2J"}],
        [{"name": "A"}, {"name": "B", "mood": "off"}],
    ],
)
def test_bad_arms_are_refused(arms):
    with pytest.raises(ValidationError):
        Design(name="Test", arms=arms)
