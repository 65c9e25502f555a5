"""Who changed what."""

from flask import Blueprint, render_template, request

from tonedown.experiments import audit
from tonedown.services import services

PAGE = 100
LAST_ID = 2**31 - 1

blueprint = Blueprint("audit", __name__, url_prefix="/audit")


@blueprint.get("")
def show() -> str:
    before = min(max(request.args.get("before", LAST_ID, type=int), 0), LAST_ID)
    with services().store.read() as session:
        entries = audit.latest(session, PAGE + 1, before)
    return render_template(
        "console/audit.html", entries=entries[:PAGE], has_older=len(entries) > PAGE
    )
