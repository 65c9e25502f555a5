"""Short ways to set an experiment up and to read it."""

from itertools import count

from tonedown.experiments.control import find_experiment
from tonedown.experiments.design import Arm, Design
from tonedown.experiments.policy import Policy
from tonedown.experiments.results import read_results

INSULT = "You are a pathetic idiot"
ORDINARY = "The train leaves at 14:05."
ARMS = (Arm(name="Control", mode="off"), Arm(name="Rewrite"))


def begin(control, model_version="any", arms=ARMS, coverage=100, **terms):
    """Starts an experiment and returns its trial."""
    control.start(control.create(Design(name="Test", arms=arms, **terms), coverage), model_version)
    return policy(control.store).trial


def policy(store):
    with store.read() as session:
        return Policy.load(session)


def results(store, trial, days_on=0):
    with store.read() as session:
        experiment = find_experiment(session, trial.id)
        return read_results(session, experiment, trial.started_at + days_on * 86_400)


def counts(store, trial, arm):
    """The arm's totals that are not zero."""
    return {name: total for name, total in results(store, trial).totals[arm].items() if total}


def writers_in(trial, arm):
    """Writer ids that fall in the arm, without end."""
    return (name for number in count() if trial.arm_of(name := f"writer-{number}") == arm)
