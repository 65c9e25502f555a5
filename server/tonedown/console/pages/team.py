"""The people who may use the console."""

from flask import Blueprint, g, render_template, request
from flask.typing import ResponseReturnValue

from tonedown.console.accounts import Accounts
from tonedown.console.forms import done, on_refusal
from tonedown.console.tables import Role
from tonedown.services import services

blueprint = Blueprint("team", __name__, url_prefix="/team")


@blueprint.get("")
def show(link: str | None = None) -> str:
    accounts = Accounts(services().store)
    return render_template(
        "console/team.html", accounts=accounts.all(), invited=accounts.invited(), link=link
    )


@blueprint.post("")
@on_refusal(show)
def invite() -> str:
    role: Role = "operator" if request.form["role"] == "operator" else "moderator"
    path = Accounts(services().store).invite(g.account.name, request.form["name"], role)
    return show(services().settings.url + path)


@blueprint.post("/remove")
@on_refusal(show)
def remove() -> ResponseReturnValue:
    Accounts(services().store).remove(g.account.name, request.form["account"])
    return done("Removed.", ".show")
