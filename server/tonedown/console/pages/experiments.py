"""Planning, running and reading experiments."""

import time

from flask import Blueprint, Response, abort, render_template, request
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from tonedown.console.charts import effect_chart
from tonedown.console.forms import MODES, control, done, on_refusal, submitted
from tonedown.errors import parse
from tonedown.experiments import wording
from tonedown.experiments.control import find_experiment
from tonedown.experiments.design import MAX_ARMS, Arm, Design
from tonedown.experiments.export import export_csv
from tonedown.experiments.results import read_results
from tonedown.experiments.simulation import PLAN
from tonedown.experiments.statistics.sample_size import MIN_WRITERS_PER_ARM, SizeQuestion
from tonedown.experiments.tables import Experiment, Switchboard
from tonedown.services import services

DONE = {
    "start": "Running. Connected writers have their arm’s nudge.",
    "ramp": "Coverage is raised. Nobody has changed arms.",
    "pause": "Paused. Writers have the default nudge.",
    "stop": "Stopped. Writers have the default nudge.",
    "adopt": "The default is changed.",
}

blueprint = Blueprint("experiments", __name__, url_prefix="/experiments")


@blueprint.get("")
def show() -> str:
    with services().store.read() as session:
        experiments = session.scalars(select(Experiment).order_by(Experiment.id.desc())).all()
    return render_template("console/experiments.html", experiments=experiments)


@blueprint.get("/new")
def new() -> str:
    others = [Arm(name=letter) for letter in "BCDEF"[: _arm_count() - 1]]
    return render_template(
        "console/new_experiment.html",
        arms=[Arm(name="Control", mode="off"), *others],
        modes=[(mode, mode.capitalize()) for mode in MODES],
        max_arms=MAX_ARMS,
    )


@blueprint.post("/new")
@on_refusal(new)
def create() -> ResponseReturnValue:
    if "resize" in request.form:
        return new()
    arms = [submitted(*Arm.model_fields, prefix=f"arms.{arm}.") for arm in range(_arm_count())]
    design = parse(Design, {**submitted("name", "window_days", "post_source"), "arms": arms})
    number = control().create(design, _number("coverage"))
    return done("Created. Check the arms, then start it.", ".results", number=number)


@blueprint.get("/<int:number>")
def results(number: int) -> str:
    with services().store.read() as session:
        experiment = find_experiment(session, number)
        found = read_results(session, experiment, time.time())
        warnings = _why_not_measuring(experiment, session.get_one(Switchboard, 1))
    return render_template(
        "console/results.html",
        experiment=experiment,
        results=found,
        chart=effect_chart(found.timeline),
        warnings=warnings + wording.guardrail_warnings(experiment.design, found),
        counts=wording.COUNTS,
        min_writers=MIN_WRITERS_PER_ARM,
    )


@blueprint.post("/<int:number>/<verb>")
def act(number: int, verb: str) -> ResponseReturnValue:
    match verb:
        case "start":
            control().start(number, services().scheduler.engine.version)
        case "ramp":
            control().ramp(number, _number("coverage"))
        case "pause":
            control().pause(number)
        case "stop":
            control().stop(number)
        case "adopt":
            control().adopt(number, request.form["arm"])
        case "discard":
            control().discard(number)
            return done("Discarded.", ".show")
        case _:
            abort(404)
    return done(DONE[verb], ".results", number=number)


@blueprint.get("/<int:number>/export.csv")
def export(number: int) -> Response:
    with services().store.read() as session:
        experiment = find_experiment(session, number)
    name = f"{'simulated-' if experiment.simulated else ''}experiment-{number}.csv"
    response = Response(export_csv(services().store, experiment, time.time()), mimetype="text/csv")
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response


def _calculator(question: SizeQuestion | None = None) -> str:
    return render_template("console/size.html", question=question, guess=PLAN, max_arms=MAX_ARMS)


@blueprint.get("/size")
@on_refusal(_calculator)
def size() -> str:
    asked = {name: _number(name) for name in SizeQuestion.model_fields if name in request.args}
    shares = {name: asked[name] / 100 for name in ("effect", "power") if name in asked}
    return _calculator(parse(SizeQuestion, PLAN.model_dump() | asked | shares))


def _why_not_measuring(experiment: Experiment, board: Switchboard) -> list[str]:
    if board.experiment_id != experiment.id or experiment.simulated:
        return []
    reasons = [] if board.enabled else ["All nudges are off, so this experiment is waiting."]
    if experiment.model_version != services().scheduler.engine.version:
        reasons.append(
            "The server's model has changed since the start, so nobody enters and posts go "
            "unscored. Restore those weights, or stop this experiment and start another."
        )
    return reasons


def _arm_count() -> int:
    asked = request.form.get("resize", request.form.get("arms", 2, type=int), type=int)
    return min(max(asked, 2), MAX_ARMS)


def _number(name: str) -> float:
    """NaN where it is no number, which every range then refuses."""
    return request.values.get(name, float("nan"), type=float)
