"""Health, readiness and metrics."""

import time
from typing import Any

from flask import Blueprint, Response, g, request
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4
from sqlalchemy import select

from tonedown import metrics
from tonedown.access.routes import bearer_token
from tonedown.errors import Refusal
from tonedown.services import services
from tonedown.store.tables import Installation

blueprint = Blueprint("probes", __name__)


@blueprint.get("/healthz")
def health() -> dict[str, str]:
    return {"status": "ok", "model": services().scheduler.engine.version}


@blueprint.get("/readyz")
def readiness() -> tuple[dict[str, Any], int]:
    """Stays 200 without the database or Redis: taking every server out would stop checking."""
    parts = {"database": _database_answers(), "redis": services().limiter.is_shared()}
    if services().draining:
        return {"status": "draining", **parts}, 503
    return {"status": "degraded" if False in parts.values() else "ready", **parts}, 200


@blueprint.get("/metrics")
def scrape() -> Response:
    services().access.secret_key(bearer_token())
    return Response(metrics.exposition(), content_type=CONTENT_TYPE_PLAIN_0_0_4)


@blueprint.before_app_request
def start_timing() -> None:
    g.request_started = time.monotonic()


@blueprint.after_app_request
def record_timing(response: Response) -> Response:
    if "request_started" in g:
        timer = metrics.HTTP_SECONDS.labels(request.endpoint or "none", response.status_code)
        timer.observe(time.monotonic() - g.request_started)
    return response


def _database_answers() -> bool:
    try:
        with services().store.read() as session:
            session.execute(select(Installation.id))
    except Refusal:
        return False
    return True
