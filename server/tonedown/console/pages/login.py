"""Logging in and out, and choosing a password."""

from flask import Blueprint, render_template, request, session
from flask.typing import ResponseReturnValue

from tonedown.access.limits import Rate
from tonedown.console.accounts import MIN_PASSWORD, Accounts, account_name
from tonedown.console.forms import done, on_refusal
from tonedown.console.logins import Logins
from tonedown.services import services

ADDRESS_RATE = Rate(per_second=1 / 30, burst=10)
# Looser, so that one address cannot lock a person out; it stops guesses from many addresses.
NAME_RATE = Rate(per_second=1 / 10, burst=30)

blueprint = Blueprint("login", __name__)


@blueprint.get("/login")
def enter() -> str:
    has_operator = Accounts(services().store).has_operator()
    return render_template("console/login.html", has_operator=has_operator)


@blueprint.post("/login")
@on_refusal(enter)
def check_password() -> ResponseReturnValue:
    name, limiter = account_name(request.form["name"]), services().limiter
    limiter.spend(f"login from:{request.remote_addr}", ADDRESS_RATE)
    limiter.spend(f"login as:{name}", NAME_RATE)
    Logins(services().store).check_password(name, request.form["password"])
    return _log_in(name)


@blueprint.get("/setup")
def setup() -> str:
    link = Accounts(services().store).link(request.args.get("code", ""))
    return render_template("console/setup.html", link=link, min_password=MIN_PASSWORD)


@blueprint.post("/setup")
@on_refusal(setup)
def choose_password() -> ResponseReturnValue:
    code, form = request.args.get("code", ""), request.form
    return _log_in(Accounts(services().store).redeem(code, form["name"], form["password"]))


@blueprint.post("/logout")
def leave() -> ResponseReturnValue:
    Logins(services().store).end(session.get("login", ""))
    session.clear()
    return done("You are logged out.", ".enter")


def _log_in(name: str) -> ResponseReturnValue:
    session.clear()
    session["login"] = Logins(services().store).begin(name)
    return done(f"You are logged in as {name}.", "console.nudges.show")
