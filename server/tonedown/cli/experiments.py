"""`tonedown experiments`: the console's controls, on the command line."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import get_args

import click

from tonedown.cli import experiment_planning, experiment_reports
from tonedown.cli.state import open_store
from tonedown.errors import Refusal, parse
from tonedown.experiments.audit import command_line_actor
from tonedown.experiments.control import Control
from tonedown.experiments.design import Design, Nudge, PostSource
from tonedown.live.messages import Mode

number = click.argument("number", type=int)


@click.group(commands=[*experiment_reports.COMMANDS, *experiment_planning.COMMANDS])
def experiments() -> None:
    """Set the nudge, and run A/B tests of nudges. A running server follows within a second."""


@contextmanager
def _control(done: str | None = None) -> Iterator[Control]:
    with open_store() as store:
        yield Control(store, command_line_actor())
    if done:
        click.echo(done)


@experiments.command()
@click.option("--mode", type=click.Choice(get_args(Mode)))
@click.option("--threshold", type=float, help="The intensity from which to nudge, 2 to 10.")
@click.option("--prompt", help="The wording of the prompt before posting.")
def default(**options: str | float | None) -> None:
    """Show or change what writers get outside an experiment."""
    changes = {name: value for name, value in options.items() if value is not None}
    with _control() as control:
        nudge = parse(Nudge, control.default().model_dump() | changes)
        if changes:
            control.set_default(nudge)
    click.echo(f"The default is: {nudge.describe()}")


@experiments.command()
def off() -> None:
    """Switch all nudges off, in experiments too."""
    with _control("All nudges are off.") as control:
        control.switch(on=False)


@experiments.command()
def on() -> None:
    """Switch nudges on again."""
    with _control("Nudges are on.") as control:
        control.switch(on=True)


@experiments.command()
@click.argument("name")
@click.option(
    "--arm",
    "arms",
    multiple=True,
    required=True,
    help='As "NAME mode=prompt threshold=5 weight=1 prompt=WORDS", once for each arm. '
    "The first is the control.",
)
@click.option("--coverage", default=100.0, show_default=True, help="The percent of writers.")
@click.option("--window-days", default=7.0, show_default=True, help="How long each is followed.")
@click.option(
    "--post-source", type=click.Choice(get_args(PostSource)), default="browser", show_default=True
)
def create(arms: tuple[str, ...], coverage: float, **terms: str | float) -> None:
    """Create an experiment. Its number is the last word printed."""
    with _control() as control:
        design = parse(Design, {**terms, "arms": [_arm_settings(arm) for arm in arms]})
        click.echo(f"Created experiment {control.create(design, coverage)}")


def _arm_settings(arm: str) -> dict[str, str]:
    try:
        words = shlex.split(arm)
    except ValueError:
        raise Refusal("invalid_request", f"A quotation mark is not closed in: {arm}") from None
    first_setting = next((at for at, word in enumerate(words) if "=" in word), len(words))
    if not all("=" in word for word in words[first_setting:]):
        raise Refusal("invalid_request", f"Put quotation marks around the wording in: {arm}")
    settings = dict(word.split("=", 1) for word in words[first_setting:])
    return {"name": " ".join(words[:first_setting]), **settings}


@experiments.command()
@number
@click.option(
    "--models",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    envvar="TONEDOWN_MODELS",
    help="The server's weights, if they are not the shipped ones.",
)
def start(number: int, models: Path | None) -> None:
    """Start or resume an experiment. Starting freezes the model that judges it."""
    from tonedown_models.engine import Engine
    from tonedown_models.manifest import WeightsError

    try:
        version = Engine(models).version
    except WeightsError as error:
        raise click.ClickException(str(error)) from None
    with _control("Running.") as control:
        control.start(number, version)


@experiments.command()
@number
@click.argument("percent", type=float)
def ramp(number: int, percent: float) -> None:
    """Raise the coverage. Nobody changes arms."""
    with _control(f"It covers {percent:g}% of writers.") as control:
        control.ramp(number, percent)


@experiments.command()
@number
def pause(number: int) -> None:
    """Give everyone the default until the experiment is started again."""
    with _control("Paused.") as control:
        control.pause(number)


@experiments.command()
@number
def stop(number: int) -> None:
    """End an experiment for good."""
    with _control("Stopped.") as control:
        control.stop(number)


@experiments.command()
@number
@click.argument("arm")
def adopt(number: int, arm: str) -> None:
    """Make an arm's nudge the default, and stop the experiment."""
    with _control("The default is changed.") as control:
        control.adopt(number, arm)


@experiments.command()
@number
def discard(number: int) -> None:
    """Delete an experiment that never started."""
    with _control("Discarded.") as control:
        control.discard(number)
