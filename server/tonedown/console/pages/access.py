"""Invite links, keys and paired writers."""

from datetime import timedelta

from flask import Blueprint, g, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field

from tonedown.access import tables
from tonedown.access.invites import invite_link
from tonedown.console.forms import done, on_refusal, submitted
from tonedown.errors import parse
from tonedown.experiments import audit
from tonedown.services import services
from tonedown.store.tables import now

blueprint = Blueprint("access", __name__, url_prefix="/access")


class InviteForm(BaseModel):
    invite_name: str
    uses: int = Field(ge=1, le=100_000)
    days: int = Field(ge=1, le=365)


@blueprint.get("")
def show(secrets: dict[str, str | None] | None = None) -> str:
    access = services().access
    return render_template(
        "console/access.html",
        invites={invite.id: invite for invite in reversed(access.invites.list())},
        keys=access.keys.list()[::-1],
        writers=access.pairing.writers(),
        secrets=secrets,
        now=now(),
    )


@blueprint.post("/invites")
@on_refusal(show)
def invite() -> str:
    form = parse(InviteForm, submitted(*InviteForm.model_fields))
    code = services().access.invites.create(
        form.invite_name, uses=form.uses, lifetime=timedelta(days=form.days)
    )
    _log(f"Created the invite “{form.invite_name}”, with {form.uses} uses")
    return show({"Invite link": invite_link(services().settings.url, code)})


@blueprint.post("/keys")
@on_refusal(show)
def create_key() -> str:
    new = services().access.keys.create(request.form["key_name"], request.form["origin"].strip())
    _log(f"Created the key {new.key.id}, “{new.key.name}”")
    kind = "Publishable key, for the page" if new.key.origin else "Secret key"
    return show({kind: new.token, "Signing secret, for the backend": new.signing_secret})


@blueprint.post("/revoke")
def revoke() -> ResponseReturnValue:
    revoked = request.form["id"]
    tables.revoke(services().store, revoked)
    _log(f"Revoked {revoked}")
    return done("Revoked. Its connections are being closed.", ".show")


def _log(action: str) -> None:
    with services().store.write() as session:
        audit.log(session, g.account.name, action)
