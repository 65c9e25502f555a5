import json

import pytest
from click.testing import CliRunner

from tests.experiments.trials import policy
from tonedown.cli import main
from tonedown.experiments.demo import fill_demo
from tonedown.experiments.design import Nudge


@pytest.fixture
def run(settings):
    def run(*arguments, fails=False):
        runner = CliRunner(env={"TONEDOWN_HOME": str(settings.home)})
        outcome = runner.invoke(main, ["experiments", *arguments], catch_exceptions=False)
        assert (outcome.exit_code != 0) == fails, outcome.output
        return outcome.output

    return run


def test_the_default_changes_only_in_what_is_named(run, store):
    run("default", "--mode", "prompt", "--prompt", "Sure?")
    run("default", "--threshold", "6")
    assert policy(store).default == Nudge(mode="prompt", threshold=6, prompt="Sure?")
    run("off")
    assert "Nudges are off" in run("list")
    run("on")
    assert policy(store).default.mode == "prompt"


def test_an_experiment_from_creation_to_adoption(run, store, engine):
    arms = ["--arm", "Control mode=off", "--arm", 'Ask first mode=prompt prompt="Isn\'t it harsh?"']
    number = run("create", "Prompts", *arms, "--coverage", "10").split()[-1]
    run("start", number)
    run("ramp", number, "50")
    assert (policy(store).trial.coverage, policy(store).trial.model_version) == (50, engine.version)
    assert run("results", number).startswith("Too early to tell.")
    run("pause", number)
    run("stop", number)
    run("adopt", number, "Ask first")
    assert policy(store).default.prompt == "Isn't it harsh?"
    assert len(run("log").splitlines()) == 6


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["create", "X", "--arm", "A"], "at least 2"),
        (["create", "X", "--arm", "A", "--arm", "B prompt=Are you sure"], "quotation marks"),
        (["create", "X", "--arm", "A", "--arm", "B prompt=Don't"], "not closed"),
        (["default", "--threshold", "11"], "threshold"),
        (["results", "7"], "no experiment 7"),
        (["size", "--effect", "0"], "effect"),
        (["simulate", "--effect", "nan"], "--effect"),
    ],
)
def test_mistakes_are_named(run, arguments, reason):
    assert reason in run(*arguments, fails=True)


def test_simulate_is_repeatable_and_sized_by_the_calculator(run):
    arguments = ["simulate", "--effect", "-0.1", "--runs", "20", "--seed", "3", "--json"]
    found = json.loads(run(*arguments))
    assert found == json.loads(run(*arguments))
    assert 0 < found["significant_share"] < 1
    assert found["writers_per_arm"] == json.loads(run("size", "--json"))["writers_per_arm"]


def test_simulated_results_say_so_in_every_form(run, store):
    number = str(fill_demo(store, writers=900, effect=-0.8, seed=0))
    assert run("results", number).startswith("Simulated: Rewrite lowers flagged posts")
    assert json.loads(run("results", number, "--json"))["simulated"]
    heading, *rows = (line.split(",") for line in run("export", number).splitlines())
    assert [row[heading.index("simulated")] for row in rows] == ["1"] * 900
