"""The default nudge and the off switch."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from tonedown.console.forms import MODES, control, done, on_refusal, submitted
from tonedown.errors import parse
from tonedown.experiments.design import Nudge
from tonedown.experiments.tables import Experiment, Switchboard
from tonedown.services import services

blueprint = Blueprint("nudges", __name__)


@blueprint.get("/")
def show() -> str:
    with services().store.read() as session:
        board = session.get_one(Switchboard, 1)
        experiment = board.experiment_id and session.get(Experiment, board.experiment_id)
    return render_template("console/nudges.html", board=board, experiment=experiment, modes=MODES)


@blueprint.post("/")
@on_refusal(show)
def set_default() -> ResponseReturnValue:
    nudge = parse(Nudge, submitted(*Nudge.model_fields))
    control().set_default(nudge)
    return done(f"The default is now: {nudge.describe()}.", ".show")


@blueprint.post("/switch")
def switch() -> ResponseReturnValue:
    control().switch(on=request.form["to"] == "on")
    return done("Connected writers have been told.", ".show")
