"""The `tonedown experiments` commands that only read."""

import json
import time
from dataclasses import asdict
from typing import BinaryIO

import click
from rich.console import Console
from rich.table import Table
from sqlalchemy import select

from tonedown.cli.state import open_store
from tonedown.experiments import audit, wording
from tonedown.experiments.comparison import Comparison
from tonedown.experiments.control import find_experiment
from tonedown.experiments.export import export_csv
from tonedown.experiments.results import read_results
from tonedown.experiments.tables import Experiment, Switchboard


@click.command("list")
def list_experiments() -> None:
    """Show the default nudge and every experiment."""
    with open_store() as store, store.read() as session:
        board = session.get_one(Switchboard, 1)
        experiments = session.scalars(select(Experiment).order_by(Experiment.id)).all()
    click.echo(
        f"Nudges are {'on' if board.enabled else 'off'}. Default: {board.default.describe()}"
    )
    for one in experiments:
        click.echo(f"{one.id:>3}  {one.state:<8}{one.coverage:>4g}%  {one.design.name}")


@click.command()
@click.argument("number", type=int)
@click.option("--json", "as_json", is_flag=True, help="Print every figure as JSON.")
def results(number: int, as_json: bool) -> None:
    """Say what an experiment has found so far."""
    with open_store() as store, store.read() as session:
        experiment = find_experiment(session, number)
        found = read_results(session, experiment, time.time())
    design = experiment.design
    if as_json:
        about = {"design": experiment.terms, "simulated": experiment.simulated}
        click.echo(json.dumps(about | asdict(found)))
        return
    table = Table("", *(arm.name for arm in design.arms), box=None)
    for comparison in (found.main, *found.secondary, *found.guardrails):
        table.add_row(comparison.metric.label, *_cells(comparison))
    for name, label in wording.COUNTS.items():
        table.add_row(label, *(f"{totals[name]:,}" for totals in found.totals))
    click.echo(("Simulated: " if experiment.simulated else "") + found.conclusion.sentence)
    for warning in wording.guardrail_warnings(design, found):
        click.echo(warning)
    Console(markup=False, emoji=False, highlight=False).print(table)
    click.echo(f"Tonedown's own model is the judge, from intensity {design.measuring_threshold:g}.")


def _cells(comparison: Comparison) -> list[str]:
    metric = comparison.metric
    return [
        wording.amount(mean, metric)
        + (" {} ({})".format(*wording.effect(effect, metric)) if effect else "")
        for mean, effect in zip(comparison.means, comparison.effects, strict=True)
    ]


@click.command()
@click.argument("number", type=int)
@click.option("--output", type=click.File("wb", lazy=True), default="-", help="[default: stdout]")
def export(number: int, output: BinaryIO) -> None:
    """Write CSV with one row for each writer who entered."""
    with open_store() as store:
        with store.read() as session:
            experiment = find_experiment(session, number)
        for piece in export_csv(store, experiment, time.time()):
            output.write(piece.encode())


@click.command()
@click.option("--last", default=50, type=click.IntRange(1, 1_000_000), show_default=True)
def log(last: int) -> None:
    """Show the audit log."""
    with open_store() as store, store.read() as session:
        for entry in reversed(audit.latest(session, last)):
            click.echo(f"{entry.at:%Y-%m-%d %H:%M:%S} UTC  {entry.actor}: {entry.action}")


COMMANDS = [list_experiments, results, export, log]
