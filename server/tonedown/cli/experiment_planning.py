"""The `tonedown experiments` commands that need no real writers."""

import json
import signal
import threading
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tonedown.cli.state import refusals_as_errors
from tonedown.errors import parse
from tonedown.experiments import simulation
from tonedown.experiments.design import MAX_ARMS
from tonedown.experiments.simulation import PLAN
from tonedown.experiments.statistics.sample_size import SizeQuestion

DEMO_WRITERS = 9_000

effect_option = click.option(
    "--effect",
    default=PLAN.effect,
    show_default=True,
    help="The relative change in flagged posts: -0.2 is a fifth fewer.",
)
arms_option = click.option("--arms", default=2, type=click.IntRange(2, MAX_ARMS), show_default=True)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.command()
@click.option("--mean", default=PLAN.mean, show_default=True, help="Flagged posts per writer.")
@click.option("--deviation", default=PLAN.deviation, show_default=True, help="Between writers.")
@click.option("--power", default=PLAN.power, show_default=True)
@effect_option
@arms_option
@json_option
def size(as_json: bool, **assumptions: float) -> None:
    """Work out how many writers must enter each arm, allowing for peeking."""
    with refusals_as_errors():
        question = parse(SizeQuestion, assumptions)
    writers, one_look = question.writers_per_arm(), question.writers_for_one_look()
    if as_json:
        click.echo(json.dumps({"writers_per_arm": writers, "for_one_look": one_look}))
    else:
        click.echo(f"{writers:,} writers per arm. A single look would need {one_look:,}.")


@click.command()
@effect_option
@arms_option
@click.option("--runs", default=500, type=click.IntRange(1, 100_000), show_default=True)
@click.option("--seed", default=0, type=click.IntRange(0, 2**64), show_default=True)
@click.option(
    "--writers-per-arm",
    type=click.IntRange(1, 1_000_000),
    help="[default: the size for 90% power on an effect of -0.2]",
)
@click.option("--demo", is_flag=True, help="Show a three-arm run in a scratch console instead.")
@json_option
def simulate(
    effect: float,
    arms: int,
    runs: int,
    seed: int,
    writers_per_arm: int | None,
    demo: bool,
    as_json: bool,
) -> None:
    """Run the real analysis on simulated writers, looking 20 times in each run."""
    if not -1 <= effect <= 10:
        raise click.BadParameter("must be from -1 to 10.", param_hint="--effect")
    if demo:
        _serve_demo(3 * writers_per_arm if writers_per_arm else DEMO_WRITERS, effect, seed)
        return
    found = simulation.simulate(effect, runs, seed, arms=arms, writers_per_arm=writers_per_arm)
    click.echo(
        json.dumps(asdict(found))
        if as_json
        else f"{found.significant_share:.1%} of {runs:,} runs named a clear difference, with "
        f"{found.writers_per_arm:,} writers per arm and {found.looks} looks."
    )


def _serve_demo(writers: int, effect: float, seed: int) -> None:
    from tonedown.console.accounts import Accounts
    from tonedown.experiments.demo import fill_demo
    from tonedown.serving.scratch import ScratchServer

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # either way, clean up
    with (
        suppress(KeyboardInterrupt),
        TemporaryDirectory(prefix="tonedown-demo-") as home,
        ScratchServer(Path(home)) as server,
    ):
        fill_demo(server.store, writers, effect, seed)
        link = f"{server.url}{Accounts(server.store).first_operator_path()}"
        click.echo(f"A scratch console with simulated writers, until you press Ctrl+C: {link}")
        threading.Event().wait()


COMMANDS = [size, simulate]
